"""What a result should say, counted the plain way from its labels.tsv.gz and its column of consensus clusters."""

from collections import Counter
from functools import cached_property
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special, stats


def ari_of(table):
    pairs = [special.comb(counts, 2).sum() for counts in (table, table.sum(0), table.sum(1), table.sum())]
    chance = pairs[1] * pairs[2] / pairs[3]
    return (pairs[0] - chance) / ((pairs[1] + pairs[2]) / 2 - chance)


def overlaps(first, second):
    return pd.DataFrame({"a": np.asarray(first), "b": np.asarray(second)}).value_counts().unstack(fill_value=0)


def jaccards(table):
    return table / (table.sum(axis=1).to_numpy()[:, None] + table.sum(axis=0).to_numpy() - table)


def best_matching(table):
    return table[optimize.linear_sum_assignment(table, maximize=True)].sum()


def fate_in(table, group, whole_clusters):
    """(fate, partner), from the table of groups against one run. Of tied partners, any may be named."""
    own, sizes, others = table.loc[group], table.sum(axis=0), table.drop(group)
    pieces = own.index[2 * own > sizes]
    match = pieces if whole_clusters else [jaccards(table).loc[group].idxmax()]
    both, size, matched = own[match].sum(), own.sum(), sizes[match].sum()
    membership = np.array([[both, size - both], [matched - both, sizes.sum() - size - matched + both]])
    if 2 * both > max(size, matched) and ari_of(membership) > 0.9:
        return "recovery", set()
    main = others[own.idxmax()]
    tenants = main[2 * main > others.sum(axis=1)]
    if 2 * own.max() > size and len(tenants) and tenants.max() > size - own.max():
        return "merged", set(tenants.index[tenants == tenants.max()])
    exchanged = size + sizes[pieces].sum() - 2 * own[pieces].sum()
    if not whole_clusters and len(pieces) and own[pieces].sum() - own[pieces].max() > exchanged:
        return "split", set()
    strays, partners = own[own > 0].drop(match), set()
    for owners in product(*(table.index[table[cluster] == table[cluster].max()] for cluster in strays.index)):
        lost = strays.groupby(pd.Series(owners, strays.index)).sum()
        traded = others[match].sum(axis=1).add(lost, fill_value=0).drop(group, errors="ignore")
        partners |= set(traded.index[(traded == traded.max()) & (traded > 0)]) or {None}
    return "scattered", set() if partners == {None} else partners


class Fates:
    """What the runs do with one group."""

    def __init__(self, tables, group, whole_clusters=False):
        self.each = [fate_in(table, group, whole_clusters) for table in tables]

    def share(self, fate):
        return np.mean([own == fate for own, _ in self.each])

    def share_with(self, fate, partner):
        """The least and the most that it can be, however ties are broken."""
        found = [partners for own, partners in self.each if own == fate and partner in partners]
        return sum(len(partners) == 1 for partners in found) / len(self.each), len(found) / len(self.each)

    def most_with_one(self, fate):
        counts = Counter(
            partner for own, partners in self.each if own == fate and len(partners) == 1 for partner in partners
        )
        return max(counts.values(), default=0) / len(self.each)


class Naive:
    def __init__(self, output):
        self.output = output
        self.runs = output.labels.astype(str)
        self.cells = output.table("cells").set_index("cell").loc[self.runs.index]
        self.consensus = self.cells["consensus"]
        self.sizes = self.consensus.value_counts()
        self.tables = {name: overlaps(self.consensus, run) for name, run in self.runs.items()}
        self.fates = {cluster: Fates(self.tables.values(), cluster) for cluster in self.sizes.index}

    @cached_property
    def pairs(self):
        codes = [pd.factorize(run)[0] for _, run in self.runs.items()]
        tables = (stats.contingency.crosstab(a, b).count for a, b in combinations(codes, 2))
        rows = [(ari_of(table), 1 - best_matching(table) / table.sum()) for table in tables]
        return pd.DataFrame(rows, columns=["ari", "changed"])

    @cached_property
    def aligned(self):
        """The runs under the result's alignment, which must be as good as SciPy's."""
        names = self.output.table("alignment").astype({"label": str}).set_index(["run", "label"])["cluster"]
        aligned = self.runs.apply(lambda run: run.map(names[run.name]))
        for name, run in aligned.items():
            assert (run == self.consensus).sum() == best_matching(self.tables[name].to_numpy())
        return aligned

    @cached_property
    def cis(self):
        votes = self.aligned.stack().groupby(level=0).value_counts().groupby(level=0).max()
        return (self.runs.shape[1] - votes[self.runs.index]) / self.runs.shape[1]

    def verdict(self, cluster):
        cis, recovery = self.cis[self.consensus == cluster], self.fates[cluster].share("recovery")
        if (cis > 0.3).mean() > 0.3 or recovery < 0.6:
            return "unstable"
        return "stable" if (cis < 0.1).mean() > 0.9 and recovery >= 0.9 else "intermediate"

    def same_clusters(self, run):
        """For each consensus cluster that the run has, its label there."""
        scores = jaccards(self.tables[run])
        return scores.idxmax(axis=1)[scores.max(axis=1) > 0.5].to_dict()


class MarkerLists:
    """Seurat 4's top 50 positive markers, from cells x genes counts per 10,000."""

    def __init__(self, levels, tested_genes):
        self.levels = sparse.csc_array(levels, dtype=float)
        self.tested_genes = tested_genes
        self.ranks = self.levels.copy()  # Above the midrank of the zeros.
        self.zeros = levels.shape[0] - np.diff(self.levels.indptr).astype(float)
        self.ties = self.zeros**3 - self.zeros
        for gene, (begin, end) in enumerate(zip(self.levels.indptr, self.levels.indptr[1:], strict=False)):
            _, places, tied = np.unique(self.levels.data[begin:end], return_inverse=True, return_counts=True)
            self.ranks.data[begin:end] = (tied.cumsum() - (tied - 1) / 2)[places] + (self.zeros[gene] - 1) / 2
            self.ties[gene] += (tied**3.0 - tied).sum()
        self.detected = self.levels.sign()

    def of(self, labels):
        """For each label, the positions of its markers, best first."""
        codes, names = pd.factorize(labels)
        members = sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
        cells, inside = len(codes), np.bincount(codes)[:, None]
        sums, seen, ranks = ((members @ each).toarray() for each in (self.levels, self.detected, self.ranks))
        outside = cells - inside
        fold = np.log2(sums / inside + 1) - np.log2((sums.sum(0) - sums) / outside + 1)
        common = np.maximum(seen / inside, (seen.sum(0) - seen) / outside).round(3) >= 0.1
        excess = ranks + inside * (self.zeros + 1) / 2 - inside * (cells + 1) / 2
        spread = np.sqrt(inside * outside / 12 * (cells + 1 - self.ties / cells / (cells - 1)))
        p = 2 * stats.norm.sf((np.abs(excess) - 0.5) / np.maximum(spread, 1e-9))
        passing = common & (fold >= 0.25) & (p * self.tested_genes < 0.05)
        order = np.lexsort((-fold, p))
        return {name: list(order[row][passing[row][order[row]]][:50]) for row, name in enumerate(names)}
