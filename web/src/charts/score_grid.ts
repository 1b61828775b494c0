// A grid of scores, each in figures and shaded the darker the worse it is.
import * as Plot from "@observablehq/plot";
import { twoPlaces } from "../page/format";
import { INK, INSTABILITY } from "./colours";
import { linked, ramp, rowPlot, shades, tip } from "./plot";
import { widest } from "./text";

export interface Score {
  row: string;
  column: string;
  score: number;
  /** Shown on pointing at it. */
  words: string;
}

export interface GridOptions {
  rows: string[];
  best: number;
  worst: number;
  /** The legend's words for the best and the worst. */
  keys: [string, string];
  rowsAreClusters?: boolean;
  columnLabel?: string;
}

export function scoreGrid(width: number, scores: Score[], { rows, best, worst, keys, rowsAreClusters, columnLabel }: GridOptions) {
  const columns = [...new Set(scores.map((each) => each.column))];
  const badness = (each: Score) => (each.score - best) / (worst - best);
  const columnWidth = (width - widest(rows, width / 3) - 32) / columns.length;
  const place = { y: "row", x: "column", ...(rowsAreClusters && linked(scores, (each) => each.row)) };
  return [
    ramp(width, INSTABILITY, ...keys),
    rowPlot(width, rows, {
      x: { type: "band", domain: columns, axis: null, grid: false, padding: 0.04 },
      y: { padding: 0.08 },
      color: shades(INSTABILITY, 0, 1),
      marks: [
        Plot.axisX({ label: columnLabel ?? null, labelOffset: 36, labelAnchor: "center", tickSize: 0, lineWidth: columnWidth / 13 }),
        Plot.cell(scores, { ...place, fill: badness, rx: 2, ...tip((each: Score) => each.words) }),
        columnWidth > 30 ? Plot.text(scores, { ...place, text: (each: Score) => twoPlaces(each.score), fill: (each: Score) => (badness(each) > 0.55 ? "white" : INK) }) : null,
      ],
    }, rows.length > 12 ? 19 : 32),
  ];
}
