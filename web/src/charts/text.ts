// Measures text, so that margins and legends fit the names in them.

export const FONT = "Inter, Helvetica, Arial, sans-serif";
export const FONT_SIZE = 12;

const ruler = document.createElement("canvas").getContext("2d");

export function textWidth(text: string) {
  if (!ruler) return 0;
  ruler.font = `${FONT_SIZE}px ${FONT}`;
  return ruler.measureText(text).width;
}

export function shortened(text: string, width: number) {
  if (textWidth(text) <= width) return text;
  let kept = text.slice(0, width / 2);
  while (kept && textWidth(`${kept}…`) > width) kept = kept.slice(0, -1);
  return `${kept}…`;
}

/** The room that the longest of `names` takes, up to `most`. */
export function widest(names: string[], most: number) {
  return Math.ceil(Math.min(most, Math.max(0, ...names.map(textWidth))));
}
