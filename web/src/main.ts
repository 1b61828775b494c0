import { Figure } from "./charts/figure";
import { FONT, FONT_SIZE } from "./charts/text";
import { layOut } from "./layout";
import { listenForSelection } from "./page/selection";
import { readResult } from "./result";
import { inputNames } from "./sections/overview";

async function show(main: HTMLElement) {
  const [result] = await Promise.all([readResult(), document.fonts.load(`${FONT_SIZE}px ${FONT}`)]);
  document.title = `reseed ${result.summary.command} ${inputNames(result.summary)}`;
  main.replaceChildren(...layOut(result));
  Figure.fitAll();
  listenForSelection();
  addEventListener("resize", () => Figure.fitAll());

  // Charts are drawn for a width in pixels, so the page takes the paper's width before it is printed.
  const fitPaper = (printing: boolean) => () => {
    main.classList.toggle("printing", printing);
    Figure.fitAll();
  };
  addEventListener("beforeprint", fitPaper(true));
  addEventListener("afterprint", fitPaper(false));
}

const main = document.querySelector("main");
if (main) {
  show(main)
    .catch((error: unknown) => {
      console.error(error);
      main.replaceChildren(
        `This report could not be drawn; the file may be damaged, or the browser too old. ${String(error)}`,
      );
    })
    .finally(() => main.setAttribute("aria-busy", "false"));
}
