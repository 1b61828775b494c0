// Saves a figure as a file.
import { html, svg } from "../page/dom";
import { picture } from "./plot";

const MARGIN = 12;
/** Pixels a CSS pixel: about 300 to the inch. */
const PNG_DENSITY = 3;

/** The page's font, for which the texts were measured. */
function fontStyle() {
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  return svg("style", {}, rules.find((rule) => rule instanceof CSSFontFaceRule)?.cssText);
}

/** One picture of `parts`, each below the last, on white. */
export function stack(parts: SVGSVGElement[]) {
  let bottom = MARGIN;
  const placed = parts.map((part) => {
    const group = svg("g", { transform: `translate(${MARGIN},${bottom})` }, part);
    bottom += part.viewBox.baseVal.height;
    return group;
  });
  const width = Math.max(...parts.map((part) => part.viewBox.baseVal.width)) + 2 * MARGIN;
  const height = bottom + MARGIN;
  return picture(width, height, fontStyle(), svg("rect", { width, height, fill: "white" }), ...placed);
}

function svgFile(drawing: SVGSVGElement) {
  // XML forbids control characters, which a name may hold.
  const text = new XMLSerializer().serializeToString(drawing).replace(/[^\P{Cc}\t\n\r]/gu, "\ufffd");
  return new Blob([text], { type: "image/svg+xml" });
}

function download(file: Blob, name: string) {
  const href = URL.createObjectURL(file);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveSvg(drawing: SVGSVGElement, name: string) {
  download(svgFile(drawing), `${name}.svg`);
}

export async function savePng(drawing: SVGSVGElement, name: string) {
  const image = html("img", { src: URL.createObjectURL(svgFile(drawing)) });
  await image.decode();
  const canvas = html("canvas", { width: image.width * PNG_DENSITY, height: image.height * PNG_DENSITY });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((file) => {
    if (file) download(file, `${name}.png`);
  });
}
