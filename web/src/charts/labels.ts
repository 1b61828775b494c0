// Names beside points, placed so that none covers another.
import type * as Plot from "@observablehq/plot";
import { svg } from "../page/dom";
import { INK } from "./colours";
import { shortened, textWidth } from "./text";

export interface Label {
  text: string;
  x: number;
  y: number;
}

interface Box {
  x: number;
  y: number;
  halfWidth: number;
}

const LINE = 14;

/** Places to try, nearest first, as multiples of the way that clears the point. */
// prettier-ignore
const AROUND = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]] as const;

/**
 * A mark for `labels`, the most important first; one for which there is no room is left out.
 * They stand `on` their points, which are areas, or `beside` them, and then keep clear of them all.
 */
export function labelMark(labels: Label[], where: "on" | "beside"): Plot.RenderFunction {
  return (_index, scales, _values, { width, height, marginLeft, marginBottom }) => {
    const points = labels.map(({ text, x, y }) => ({ text, x: scales.x?.(x) as number, y: scales.y?.(y) as number, halfWidth: 4 }));
    const taken: Box[] = where === "beside" ? [...points] : [];
    const isFree = ({ x, y, halfWidth }: Box) =>
      x - halfWidth >= marginLeft - 6 && x + halfWidth <= width && y >= LINE / 2 && y <= height - marginBottom &&
      taken.every((box) => Math.abs(box.x - x) >= box.halfWidth + halfWidth || Math.abs(box.y - y) >= LINE - 2);

    const look = { fill: INK, stroke: "white", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };
    const group = svg("g", { ...look, class: "labels", "text-anchor": "middle", "font-weight": where === "on" ? 600 : 400 });
    for (const point of points) {
      const text = shortened(point.text, width / 4);
      const halfWidth = textWidth(text) / 2 + 2;
      const reach = where === "on" ? Math.min(halfWidth, 14) : halfWidth + 5;
      const tries = where === "on" ? [[0, 0] as const, ...AROUND] : AROUND;
      const box = tries.map(([dx, dy]) => ({ x: point.x + dx * reach, y: point.y + dy * (LINE - 1), halfWidth })).find(isFree);
      if (!box) continue;
      taken.push(box);
      group.append(svg("text", { x: box.x.toFixed(1), y: (box.y + 4).toFixed(1) }, text));
    }
    return group;
  };
}
