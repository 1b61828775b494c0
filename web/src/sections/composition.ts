// Whether a cluster's shift between two conditions survives another seed, and another choice of samples.
import * as Plot from "@observablehq/plot";
import { AMBER, BLUE, INK, MUTED, PALE_BLUE, RED } from "../charts/colours";
import { figure } from "../charts/figure";
import { legend, linked, logShare, rowPlot, stripes, tip } from "../charts/plot";
import { shortened } from "../charts/text";
import { counted, percent, twoPlaces } from "../page/format";
import type { Section } from "../page/section";
import type { Result, Row } from "../result";
import type { Composition } from "../summary";

const SHIFT = {
  cluster: "text",
  log2_ratio: "number",
  p_val_adj: "number",
  same_sign: "number",
  seed_low: "number",
  seed_high: "number",
  sample_low: "number",
  sample_high: "number",
} as const;
type Shift = Row<typeof SHIFT>;

const ROW_HEIGHT = 22;
const MOST_SHIFTS = 60;

function sampleShares(result: Result, order: string[], { condition_a, condition_b }: Composition) {
  const dots = result
    .rows("composition_samples", {
      cluster: "text",
      sample: "text",
      condition: "text",
      cells: "number",
      share: "number",
    })
    .filter((dot) => order.includes(dot.cluster));
  type Dot = (typeof dots)[0];
  const words = tip(
    (dot: Dot) => `${dot.sample} (${dot.condition})\n${counted(dot.cells, "cell")} in cluster ${dot.cluster}`,
  );
  const conditions = [
    { label: condition_a, colour: AMBER, symbol: "triangle", dy: -4 },
    { label: condition_b, colour: BLUE, symbol: "circle", dy: 4 },
  ] as const;
  const marks = () =>
    conditions.map(({ label, colour, symbol, dy }) => {
      const own = dots.filter((dot) => dot.condition === label);
      return Plot.dot(own, {
        y: "cluster",
        x: "share",
        dy,
        symbol,
        r: 3,
        stroke: colour,
        strokeWidth: 1,
        fill: (dot: Dot) => (dot.cells > 0 ? colour : "white"),
        fillOpacity: 0.8,
        ...linked(own, (dot) => dot.cluster),
      });
    });
  return figure({
    name: "composition-samples",
    title: "Each sample’s share",
    reading:
      "Each mark is a sample. A shift is convincing when the conditions stand apart, and not when a single sample makes it. A hollow mark has no cell in the cluster, and stands at half a cell.",
    draw: (width) => [
      legend(width, [...conditions]),
      rowPlot(width, order, {
        rowHeight: ROW_HEIGHT,
        x: {
          ...logShare(
            dots.map((dot) => dot.share),
            1,
            width,
          ),
          label: "The cluster’s share of the sample (log scale)",
        },
        y: { label: "Cluster" },
        marks: [
          stripes(order),
          marks(),
          Plot.tip(dots, Plot.pointer({ y: "cluster", x: "share", title: words.title, ...words.tip })),
        ],
      }),
    ],
  });
}

function shifts(rows: Shift[], { condition_a, condition_b, tested, significant }: Composition, note: string) {
  const words = tip((row: Shift) => {
    const test = tested ? `, adjusted p ${row.p_val_adj.toPrecision(2)}` : "";
    return `Cluster ${row.cluster}: log2 ratio ${twoPlaces(row.log2_ratio)}${test}\nSame direction in ${percent(row.same_sign)} of runs`;
  });
  const link = linked(rows, (row) => row.cluster);
  const keys = [
    { label: "Range over runs", colour: PALE_BLUE },
    ...(tested
      ? ([
          { label: "95% interval over samples", colour: MUTED, symbol: "line" },
          { label: "Significant", colour: RED, symbol: "diamond" },
        ] as const)
      : []),
  ];
  const stands = (row: Shift) => significant.includes(row.cluster);
  return figure({
    name: "composition-shifts",
    title: "Does each shift hold?",
    reading: `Right of 0, a cluster is more common in “${condition_a}”; left of it, in “${condition_b}”. A bar across 0 means that the seed can reverse the shift${tested ? "; a line across 0, that other samples could" : ""}.${note}`,
    draw: (width) => [
      legend(width, keys),
      rowPlot(
        width,
        rows.map((row) => row.cluster),
        {
          rowHeight: ROW_HEIGHT,
          x: {
            label: `log2 of ${shortened(condition_a, width / 4)} over ${shortened(condition_b, width / 4)}`,
            inset: 8,
          },
          y: { label: "Cluster" },
          marks: [
            stripes(rows.map((row) => row.cluster)),
            Plot.ruleX([0], { stroke: INK }),
            Plot.ruleY(rows, {
              y: "cluster",
              x1: "seed_low",
              x2: "seed_high",
              stroke: PALE_BLUE,
              strokeWidth: 12,
              ...link,
            }),
            Plot.ruleY(rows, { y: "cluster", x1: "sample_low", x2: "sample_high", stroke: MUTED, ...link }),
            Plot.dot(rows, {
              y: "cluster",
              x: "log2_ratio",
              r: (row: Shift) => (stands(row) ? 4.5 : 3),
              fill: (row: Shift) => (stands(row) ? RED : INK),
              symbol: (row: Shift) => (stands(row) ? "diamond" : "circle"),
              ...words,
              ...link,
            }),
          ],
          r: { type: "identity" },
        },
      ),
    ],
  });
}

export function compositionSection(result: Result): Section {
  const section = { id: "composition", title: "Composition", topics: ["composition_test"], content: [] };
  const summary = result.summary.composition;
  if (!summary) return section;
  const all = result.rows("composition", SHIFT).filter((row) => !Number.isNaN(row.log2_ratio));
  const rows = all
    .sort((a, b) => Math.abs(b.log2_ratio) - Math.abs(a.log2_ratio))
    .slice(0, MOST_SHIFTS)
    .sort((a, b) => b.log2_ratio - a.log2_ratio);
  const note = rows.length < all.length ? ` These are the ${rows.length} largest shifts.` : "";
  return {
    ...section,
    content: [
      sampleShares(
        result,
        rows.map((row) => row.cluster),
        summary,
      ),
      shifts(rows, summary, note),
    ],
  };
}
