// What all charts share: the look, legends, and the link to the selected cluster.
import * as Plot from "@observablehq/plot";
import { svg } from "../page/dom";
import { count } from "../page/format";
import { INK, MUTED, VERDICTS } from "./colours";
import { FONT, FONT_SIZE, shortened, textWidth, widest } from "./text";

export function plot(width: number, options: Plot.PlotOptions) {
  return Plot.plot({
    width,
    height: 270,
    marginTop: 28,
    marginRight: 18,
    marginBottom: 42,
    marginLeft: 52,
    style: { fontFamily: FONT, fontSize: `${FONT_SIZE}px`, color: MUTED, overflow: "visible" },
    ...options,
    x: { labelAnchor: "center", labelArrow: false, labelOffset: 36, tickSpacing: 70, tickSize: 4, ...options.x },
    y: { labelArrow: false, tickSpacing: 45, tickSize: 0, tickPadding: 6, grid: true, ...options.y },
  }) as SVGSVGElement & Plot.Plot;
}

/** A chart with a row for each of `names`, as tall as they need. */
export function rowPlot(
  width: number,
  names: string[],
  { rowHeight = 20, ...options }: Plot.PlotOptions & { rowHeight?: number },
) {
  const marginTop = options.y?.label ? 20 : 8;
  const room = widest(names, width / 3);
  return plot(width, {
    height: names.length * rowHeight + marginTop + 42,
    marginTop,
    marginLeft: room + 16,
    ...options,
    x: { grid: true, ...options.x },
    y: {
      type: "band",
      domain: names,
      label: null,
      labelAnchor: "top",
      grid: false,
      padding: 0.25,
      round: false,
      tickPadding: 9,
      tickFormat: (name: string) => shortened(name, room),
      ...options.y,
    },
  });
}

/** Shades every other row of a `rowPlot` whose rows have several marks. */
export function stripes(names: string[]) {
  const shaded = names.filter((_, row) => row % 2 === 0);
  return Plot.cell(shaded, { y: Plot.identity, fill: INK, fillOpacity: 0.04, insetTop: -2.5, insetBottom: -2.5 });
}

export const SHARE = { domain: [0, 1], tickFormat: "%" } satisfies Plot.ScaleOptions;

/** A log scale for shares, from a little under the least of `shares` to `most`. */
export function logShare(shares: number[], most: number, width: number): Plot.ScaleOptions {
  const least = shares.reduce((low, share) => (share > 0 ? Math.min(low, share) : low), most / 10) / 1.5;
  const steps = width / Math.log10(most / least) > 110 ? [1, 3] : [1];
  const ticks = [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1].flatMap((power) => steps.map((step) => step * power));
  const tickFormat = (share: number) => `${Number((100 * share).toPrecision(1))}%`;
  return {
    type: "log",
    domain: [least, most],
    ticks: ticks.filter((tick) => tick >= least && tick <= most),
    tickFormat,
  };
}

/** A scale from 0 that has a length even if all `values` are 0. */
export function fromZero(values: number[]): Plot.ScaleOptions {
  const known = values.filter((value) => !Number.isNaN(value));
  return { domain: [Math.min(0, ...known), Math.max(0.01, ...known)], nice: true };
}

/** A tick format for counts. */
export function wholeNumber(value: number) {
  return Number.isInteger(value) ? count(value) : "";
}

/** A dot at `x` on a line from `x1` to `x2`, for each row. */
export function intervalMarks(
  rows: object[],
  { y, x, x1, x2, colour, dy = 0 }: { y: string; x: string; x1: string; x2: string; colour: string; dy?: number },
  dotOptions: Plot.DotOptions = {},
) {
  return [
    Plot.ruleY(rows, { y, x1, x2, dy, stroke: colour, strokeWidth: 2, strokeLinecap: "round" }),
    Plot.dot(rows, { y, x, dy, fill: colour, r: 4.5, ...dotOptions }),
  ];
}

/** Mark options that show `text` for the row under the pointer. */
export function tip<Row>(text: (row: Row) => string) {
  return { title: text, tip: { fontSize: FONT_SIZE, lineHeight: 1.3, stroke: "#b8c0c8" } };
}

/** Mark options that tie each element to the cluster of its row, and perhaps to a second cluster. */
export function linked<Row extends object>(
  rows: Row[],
  cluster: (row: Row) => string | undefined,
  partner?: (row: Row) => string,
) {
  const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
    const group = next?.(index, scales, values, dimensions, context) ?? null;
    index.forEach((position, order) => {
      const row = rows[position];
      const element = group?.children[order];
      const name = row && cluster(row);
      if (!row || !name || !element) return;
      element.setAttribute("data-cluster", name);
      if (partner) element.setAttribute("data-partner", partner(row));
    });
    return group;
  };
  return { render };
}

export interface Key {
  label: string;
  colour: string;
  symbol?: keyof typeof SYMBOLS;
}

const SYMBOLS = {
  circle: "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  diamond: "M0-6 4.5 0 0 6-4.5 0Z",
  triangle: "M0-5.5 5.5 4.5H-5.5Z",
  square: "M-5-5H5V5H-5Z",
  line: "M-6-1H6V1H-6Z",
};

export const VERDICT_KEYS: Key[] = Object.entries(VERDICTS).map(([label, look]) => ({ label, ...look }));

/** Scales that give a verdict its colour and shape. */
export const VERDICT_SCALES = {
  color: { domain: Object.keys(VERDICTS), range: VERDICT_KEYS.map((key) => key.colour) },
  symbol: { domain: Object.keys(VERDICTS), range: VERDICT_KEYS.map((key) => key.symbol) },
} satisfies Plot.PlotOptions;

export function picture(width: number, height: number, ...children: SVGElement[]) {
  const look = { "font-family": FONT, "font-size": FONT_SIZE, fill: MUTED };
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...look }, ...children);
}

/** A legend's symbol, to stand in running text. */
export function symbol(shape: keyof typeof SYMBOLS, fill: string) {
  return svg("svg", { width: 12, height: 12, viewBox: "-6 -6 12 12" }, svg("path", { d: SYMBOLS[shape], fill }));
}

export function legend(width: number, keys: Key[]) {
  let [left, line] = [0, 0];
  const items = keys.map(({ label, colour, symbol: shape = "square" }) => {
    const text = shortened(label, width - 20);
    if (left > 0 && left + 18 + textWidth(text) > width) [left, line] = [0, line + 1];
    const transform = `translate(${left + 6},${10 + 20 * line})`;
    left += textWidth(text) + 34;
    return svg(
      "g",
      { transform },
      svg("path", { d: SYMBOLS[shape], fill: colour }),
      svg("text", { x: 12, y: 4 }, text),
    );
  });
  return picture(width, 20 * line + 22, ...items);
}

/** A continuous scale through evenly spaced `colours`. */
export function shades(colours: string[], low: number, high: number): Plot.ScaleOptions {
  const domain = colours.map((_, stop) => low + ((high - low) * stop) / (colours.length - 1));
  return { type: "linear", domain, range: colours, interpolate: "lab", clamp: true };
}

/** The legend of `shades(colours, …)`, with words at its ends. */
export function ramp(width: number, colours: string[], low: string, high: string) {
  const steps = 24;
  const scale = Plot.scale({ color: shades(colours, 0, steps - 1) });
  const left = textWidth(low) + 8;
  const step = Math.max(1, Math.min(5, Math.floor((width - left - textWidth(high) - 8) / steps)));
  const bars = Array.from({ length: steps }, (_, at) =>
    svg("rect", { x: left + at * step, y: 5, width: step + 0.5, height: 10, fill: scale.apply(at) as string }),
  );
  const words = [svg("text", { y: 14 }, low), svg("text", { x: left + steps * step + 8, y: 14 }, high)];
  return picture(width, 22, ...bars, ...words);
}
