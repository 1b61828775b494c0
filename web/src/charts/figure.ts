// The frame around every chart: a title, a line on how to read it, and buttons to save it.
import { button, html, type Child } from "../page/dom";
import { onSelection, showSelection } from "../page/selection";
import { paintCloud, traceCloud, type Cloud } from "./cloud";
import { savePng, saveSvg, stack } from "./save";

export type Part = SVGSVGElement | Cloud;

export interface FigureOptions {
  /** The element's id, and the name of a saved file. */
  name: string;
  title: string;
  reading: Child;
  /** Shown one below the other. */
  draw: (width: number) => Part[];
  /** Takes the page's whole width. */
  wide?: boolean;
  /** Draws anew when the selection changes, for a figure that does more than fade the other clusters. */
  followsSelection?: boolean;
  /** Controls beside the title. */
  tools?: Child;
  above?: Child;
  below?: Child;
}

export class Figure {
  private static readonly all: Figure[] = [];

  /** Draws each figure whose room has changed. */
  static fitAll() {
    const widths = Figure.all.map((figure) => figure.body.clientWidth);
    Figure.all.forEach((figure, position) => {
      if (figure.width === widths[position]) return;
      figure.width = widths[position] ?? 0;
      figure.redraw();
    });
  }

  readonly element: HTMLElement;
  private readonly body: HTMLElement;
  private width = 0;

  constructor(private readonly options: FigureOptions) {
    const { name, title, reading, wide, tools, above, below } = options;
    const saveButton = (format: string, save: (drawing: SVGSVGElement, name: string) => unknown) =>
      button(format, () => save(this.drawing(), name), { "aria-label": `Save as ${format}: ${title}` });
    const buttons = html("div", { class: "save" }, saveButton("SVG", saveSvg), saveButton("PNG", savePng));
    this.body = html("div", { class: "chart", role: "img", "aria-label": title });
    this.element = html(
      "figure",
      { id: name, class: wide ? "wide" : undefined },
      html("figcaption", {}, html("h3", {}, title), tools, buttons, html("p", { class: "reading" }, reading)),
      above,
      this.body,
      below,
    );
    if (options.followsSelection) onSelection(() => this.redraw());
    Figure.all.push(this);
  }

  redraw() {
    if (this.width === 0) return;
    const parts = this.options.draw(this.width);
    this.body.replaceChildren(...parts.map((part) => ("layers" in part ? paintCloud(part) : part)));
    showSelection(this.body);
  }

  private drawing() {
    const drawing = stack(this.options.draw(this.width).map((part) => ("layers" in part ? traceCloud(part) : part)));
    showSelection(drawing);
    return drawing;
  }
}

export function figure(options: FigureOptions) {
  return new Figure(options).element;
}
