"""How much of a single-cell clustering is the data, and how much is chance.

result = reseed.audit(adata)  # the clustering that adata holds, under 100 seeds
sc.pl.umap(adata, color="reseed_cis")
"""

from ._commands import audit, compare, perturb, run, simulate, study, sweep
from ._core import InputError
from ._core import version as _version
from ._result import Result, load

__version__ = _version()
__all__ = ["InputError", "Result", "audit", "compare", "load", "perturb", "run", "simulate", "study", "sweep"]
