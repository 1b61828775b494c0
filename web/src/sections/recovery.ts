// How often runs find each cluster or annotated type again, and what happens to it when they do not.
import * as Plot from "@observablehq/plot";
import { AMBER, BLUE, FAINT, MUTED, RED } from "../charts/colours";
import { figure } from "../charts/figure";
import { labelMark } from "../charts/labels";
import { legend, linked, plot, rowPlot, SHARE, tip, VERDICT_KEYS, VERDICT_SCALES } from "../charts/plot";
import type { Cluster, Clusters } from "../clusters";
import { count, counted, percent } from "../page/format";
import type { Section } from "../page/section";
import { meter, panel, table } from "../page/table";
import type { Result } from "../result";

const RARE_SHARE = 0.02;
const MOST_TYPES = 60;

/** Axes for recovery against the share of cells, among which are `shares`. */
export function recoveryAxes(shares: number[]) {
  const smallest = shares.reduce((least, share) => Math.min(least, share), RARE_SHARE) / 1.5;
  const ticks = [1e-6, 1e-5, 1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 0.3, 1].filter((tick) => tick >= smallest);
  const tickFormat = (share: number) => `${Number((100 * share).toPrecision(1))}%`;
  return {
    x: { type: "log", label: "Share of all cells (log scale)", domain: [smallest, 1], ticks, tickFormat },
    y: { ...SHARE, label: "Runs that recover it", inset: 6 },
  } satisfies Plot.PlotOptions;
}

export const rareLine = () => Plot.ruleX([RARE_SHARE], { stroke: MUTED, strokeDasharray: "3 3" });

function recoveryBySize(clusters: Clusters) {
  const rows = clusters.worstFirst.filter((row) => row.share > 0 && row.recovery >= 0);
  if (rows.length < 2) return null;
  const words = tip((row: Cluster) => `Cluster ${row.cluster}, ${counted(row.size, "cell")}\nRecovered in ${percent(row.recovery)} of runs`);
  const labels = rows.slice(0, 200).map((row) => ({ text: row.cluster, x: row.share, y: row.recovery }));
  return figure({
    name: "recovery-by-size",
    title: "Are small clusters lost?",
    reading: "Each mark is a cluster. Those left of the dashed line are rare, with under 2% of the cells; the lower a mark, the fewer runs find it.",
    draw: (width) => [
      legend(width, VERDICT_KEYS),
      plot(width, {
        height: 300,
        ...VERDICT_SCALES,
        ...recoveryAxes(rows.map((row) => row.share)),
        marks: [
          rareLine(),
          Plot.dot(rows, { x: "share", y: "recovery", fill: "verdict", symbol: "verdict", r: 5, stroke: "white", strokeWidth: 0.75, ...words, ...linked(rows, (row) => row.cluster) }),
          labelMark(labels, "beside"),
        ],
      }),
    ],
  });
}

const FATES = [
  { column: "recovery", label: "Recovered", colour: BLUE },
  { column: "merged", label: "Merged", colour: RED },
  { column: "split", label: "Split", colour: AMBER },
  { column: "scattered", label: "Mixed with neighbours", colour: FAINT },
] as const;

type Fates = Record<(typeof FATES)[number]["column"], number> & { name: string; merges_with: string };

function drawFates(width: number, rows: Fates[], areClusters: boolean) {
  const bars = rows.flatMap((row) => FATES.map((fate) => ({ ...row, ...fate, share: row[fate.column] }))).filter((bar) => bar.share > 0);
  const words = tip((bar: (typeof bars)[0]) => {
    const partner = bar.column === "merged" ? `, most often with ${bar.merges_with}` : "";
    return `${bar.name}\n${bar.label} in ${percent(bar.share)} of runs${partner}`;
  });
  return [
    legend(width, [...FATES]),
    rowPlot(width, rows.map((row) => row.name), {
      x: { ...SHARE, label: "Share of runs" },
      marks: [Plot.barX(bars, { y: "name", x: "share", fill: "colour", ...words, ...(areClusters && linked(bars, (bar) => bar.name)) })],
    }, rows.length > 16 ? 16 : 24),
  ];
}

function clusterFates(clusters: Clusters) {
  const rows = clusters.worstFirst.slice(0, clusters.charted.length).map((row) => ({ ...row, name: row.cluster }));
  if (rows.length < 2) return null;
  return figure({
    name: "cluster-fates",
    title: "What becomes of each cluster",
    reading: `Where a run does not find a cluster again, it has merged it with another, split it, or mixed part of it with its neighbours.${clusters.chartedNote}`,
    draw: (width) => drawFates(width, rows, true),
  });
}

function typeFates(result: Result) {
  const types = result
    .rows("annotation", { type: "text", recovery: "number", merged: "number", split: "number", scattered: "number", merges_with: "text" })
    .map((row) => ({ ...row, name: row.type }))
    .sort((a, b) => a.recovery - b.recovery);
  if (types.length === 0) return null;
  const part = types.length > MOST_TYPES ? ` These are the ${MOST_TYPES} least recovered of ${count(types.length)}.` : "";
  return figure({
    name: "type-fates",
    title: "What becomes of your cell types",
    reading: `A type is recovered when the clusters in which it is the majority hold nearly all its cells, and few others.${part}`,
    draw: (width) => drawFates(width, types.slice(0, MOST_TYPES), false),
  });
}

function transientClusters(result: Result) {
  const rows = result.rows("transient", { cluster: "text", run_share: "number", size: "number", source: "text", source_share: "number" });
  if (rows.length === 0) return null;
  const list = table(
    rows.slice(0, MOST_TYPES),
    [
      { title: "Cluster", cell: (row) => row.cluster },
      { title: "In runs", cell: (row) => meter(row.run_share) },
      { title: "Cells", class: "number", cell: (row) => count(row.size) },
      { title: "Comes from", cell: (row) => row.source && `${row.source} (${percent(row.source_share)})` },
    ],
    (row) => ({ "data-cluster": row.source }),
  );
  const element = panel("transient", "Clusters that only some runs find", "One run with an unlucky seed would report these as populations of their own.", list);
  element.classList.remove("wide");
  return element;
}

export function recoverySection(result: Result, clusters: Clusters): Section {
  return {
    id: "recovery",
    title: "Clusters found again",
    topics: ["recovery", "annotation", "flags", "sample_flags"],
    content: [clusterFates(clusters), recoveryBySize(clusters), typeFates(result), transientClusters(result)],
  };
}
