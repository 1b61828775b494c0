// Makes reports with the binary, and opens them in the Chromium on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = resolve(ROOT, process.env.RESEED_BINARY ?? "build/bin/reseed");

/** A scratch folder and a browser. */
export class Reports {
  folder = mkdtempSync(join(tmpdir(), "reseed-report-"));
  #browser;

  reseed(...args) {
    execFileSync(BINARY, args, { cwd: this.folder, stdio: "pipe" });
  }

  /** Writes a table with `count` rows; `columns` has a function from row to value for each column. */
  writeTable(name, count, columns) {
    const lines = Array.from({ length: count }, (_, row) =>
      Object.values(columns)
        .map((value) => value(row))
        .join("\t"),
    );
    writeFileSync(join(this.folder, name), [Object.keys(columns).join("\t"), ...lines, ""].join("\n"));
  }

  readTable(name) {
    const [names, ...rows] = readFileSync(join(this.folder, name), "utf8")
      .replace(/\n$/, "")
      .split("\n")
      .map((line) => line.split("\t"));
    return rows.map((row) => Object.fromEntries(names.map((column, at) => [column, row[at]])));
  }

  summary(result) {
    return JSON.parse(readFileSync(join(this.folder, result, "summary.json"), "utf8"));
  }

  /** Hands the drawn page to `use`. Fails if it logs anything, asks for another file, or shows a broken value. */
  async open(result, use, width = 1366) {
    this.#browser ??= chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
    });
    const page = await (
      await this.#browser
    ).newPage({ viewport: { width, height: 900 }, offline: true, permissions: ["clipboard-read", "clipboard-write"] });
    const address = pathToFileURL(join(this.folder, result, "report.html")).href;
    const faults = [];
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      if (request.url() !== address && !/^(data|blob):/.test(request.url())) faults.push(request.url());
    });
    try {
      await page.goto(address);
      await page.waitForSelector("main[aria-busy=false]");
      assert.equal(faults.length, 0, `${faults.join("\n")}\n${(await page.textContent("main")).slice(0, 200)}`);
      assert.equal(
        /.{0,60}(\bNaN\b|undefined|\bnull\b|Infinity|\[object).{0,60}/.exec(await page.innerHTML("main"))?.[0],
        undefined,
      );
      await use(page);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  }

  async close() {
    await (await this.#browser)?.close();
    rmSync(this.folder, { recursive: true });
  }
}

/** The ids of the figures in which something is drawn. */
export function drawnFigures(page) {
  return page.$$eval("figure:has(.chart svg g > *)", (figures) => figures.map((figure) => figure.id));
}

/** Fails if the page scrolls sideways, or two texts of a figure cover each other. */
export async function assertTidy(page) {
  const faults = await page.evaluate(() => {
    const found = document.documentElement.scrollWidth > innerWidth ? ["The page is wider than the window"] : [];
    for (const figure of document.querySelectorAll("figure")) {
      const texts = [...figure.querySelectorAll("text")].map((text) => ({
        text: text.textContent,
        box: text.getBoundingClientRect(),
      }));
      texts.forEach((a, at) => {
        for (const b of texts.slice(0, at)) {
          const across = Math.min(a.box.right, b.box.right) - Math.max(a.box.left, b.box.left);
          const down = Math.min(a.box.bottom, b.box.bottom) - Math.max(a.box.top, b.box.top);
          // A text's box is taller than its letters.
          if (across > 0.5 && down > 4) found.push(`${figure.id}: "${a.text}" covers "${b.text}"`);
        }
      });
    }
    return found;
  });
  assert.deepEqual(faults, []);
}

/** Clicks a figure's button to save it, and gives the file's bytes. */
export async function save(page, figure, format) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.click(`#${figure} .save >> text=${format}`),
  ]);
  assert.equal(download.suggestedFilename(), `${figure}.${format.toLowerCase()}`);
  return readFileSync(await download.path());
}

/** A number in [0, 1) that depends only on the whole numbers `a` and `b`. */
export function noise(a, b) {
  return Math.abs(Math.sin(12.9898 * a + 78.233 * b) * 43758.5453) % 1;
}

/** Coordinates that put each cell near the others of its group. */
export function islands(groupOf) {
  return {
    x: (cell) => (10 * (groupOf(cell) % 7) + 4 * noise(cell, 1)).toFixed(3),
    y: (cell) => (10 * Math.floor(groupOf(cell) / 7) + 4 * noise(cell, 2)).toFixed(3),
  };
}

/** The columns run_0, run_1, …, with the labels `labelOf(cell, run)`. */
export function runColumns(runs, labelOf) {
  return Object.fromEntries(Array.from({ length: runs }, (_, run) => [`run_${run}`, (cell) => labelOf(cell, run)]));
}
