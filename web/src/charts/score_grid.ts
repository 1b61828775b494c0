// A grid of scores, each in figures and as a shade.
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
  /** The scores that get the palest and the darkest shade. */
  palest: number;
  darkest: number;
  /** The legend's words for those two. */
  keys: [string, string];
  rowsAreClusters?: boolean;
  spell?: (score: number) => string;
  colours?: string[];
  columnLabel?: string;
}

export function scoreGrid(width: number, scores: Score[], options: GridOptions) {
  const {
    rows,
    palest,
    darkest,
    keys,
    rowsAreClusters,
    columnLabel,
    spell = twoPlaces,
    colours = INSTABILITY,
  } = options;
  const columns = [...new Set(scores.map((each) => each.column))];
  const depth = (each: Score) => (each.score - palest) / (darkest - palest || 1);
  const columnWidth = (width - widest(rows, width / 3) - 32) / columns.length;
  const place = { y: "row", x: "column", ...(rowsAreClusters && linked(scores, (each) => each.row)) };
  return [
    ramp(width, colours, ...keys),
    rowPlot(width, rows, {
      rowHeight: rows.length > 12 ? 19 : 32,
      x: { type: "band", domain: columns, axis: null, grid: false, padding: 0.04 },
      y: { label: rowsAreClusters ? "Cluster" : null, padding: 0.08 },
      color: shades(colours, 0, 1),
      marks: [
        Plot.axisX({
          label: columnLabel ?? null,
          labelOffset: 36,
          labelAnchor: "center",
          tickSize: 0,
          lineWidth: columnWidth / 13,
        }),
        Plot.cell(scores, { ...place, fill: depth, rx: 2, ...tip((each: Score) => each.words) }),
        columnWidth > 28
          ? Plot.text(scores, {
              ...place,
              text: (each: Score) => spell(each.score),
              fill: (each: Score) => (depth(each) > 0.55 ? "white" : INK),
            })
          : null,
      ],
    }),
  ];
}
