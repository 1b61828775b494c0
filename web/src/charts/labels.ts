// Names of points and areas, placed so that none covers another.
import type * as Plot from "@observablehq/plot";
import { svg } from "../page/dom";
import { selectedCluster } from "../page/selection";
import { INK } from "./colours";
import { shortened, textWidth } from "./text";

export interface Label {
  text: string;
  x: number;
  y: number;
  /** How far its area reaches, in the units of x. The label stands on an area that it cannot hide, or else beside it. */
  reach?: number;
}

interface Box {
  x: number;
  y: number;
  halfWidth: number;
}

const LINE = 14;
const LOOK = { fill: INK, stroke: "white", "stroke-width": 3, "stroke-linejoin": "round", "paint-order": "stroke" };

/** The directions in which to look for room. */
// prettier-ignore
const AROUND = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]] as const;

function collide(a: Box, b: Box) {
  return Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < LINE - 2;
}

/** A mark for `labels`, the most important first; one for which there is no room is left out. */
export function labelMark(labels: Label[], { bold = false, followsSelection = false } = {}): Plot.RenderFunction {
  return (_index, scales, _values, { width, height, marginLeft, marginBottom }) => {
    const spots = labels.map(({ text, x, y, reach = 0 }) => {
      const left = scales.x?.(x) as number;
      const halfWidth = Math.max(4, (scales.x?.(x + reach) as number) - left);
      return { text, x: left, y: scales.y?.(y) as number, halfWidth, isRoomy: halfWidth > 10 };
    });
    const taken: Box[] = spots.filter((spot) => !spot.isRoomy);
    const isInside = ({ x, y, halfWidth }: Box) =>
      x - halfWidth >= marginLeft - 6 && x + halfWidth <= width && y >= LINE / 2 && y <= height - marginBottom;

    const selected = followsSelection ? selectedCluster() : null;
    const group = svg("g", { ...LOOK, class: "labels", "text-anchor": "middle", "font-weight": bold ? 600 : 400 });
    for (const spot of spots.sort((a, b) => Number(b.text === selected) - Number(a.text === selected))) {
      const text = shortened(spot.text, width / 4);
      const halfWidth = textWidth(text) / 2 + 1;
      const aside = spot.isRoomy ? Math.min(halfWidth, 14) : spot.halfWidth + halfWidth + 2;
      const box = (spot.isRoomy ? [[0, 0] as const, ...AROUND] : AROUND)
        .map(([dx, dy]) => ({ x: spot.x + dx * aside, y: spot.y + dy * (LINE - 1), halfWidth }))
        .find((place) => isInside(place) && !taken.some((other) => collide(place, other)));
      if (!box) continue;
      taken.push(box);
      const opacity = selected === null || selected === spot.text ? undefined : 0.45;
      group.append(svg("text", { x: box.x.toFixed(1), y: (box.y + 4).toFixed(1), opacity }, text));
    }
    return group;
  };
}
