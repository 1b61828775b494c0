// On labels whose every move is known: four islands of 50 cells, of which run 1 merges two and run 2 lacks one.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertTidy, drawnFigures, islands, Reports, runColumns, save } from "./reports.js";

const reports = new Reports();
after(() => reports.close());

const island = (cell) => Math.floor(cell / 50);
const cell = (row) => `c${row}`;

function label(row, run) {
  if (run === 2 && island(row) === 0) return "";
  const group = run === 1 && island(row) === 3 ? 2 : island(row);
  return `${(group + run) % 4}`; // Each run names the clusters differently.
}

reports.writeTable("labels.tsv", 200, { cell, ...runColumns(4, label) });
reports.writeTable("places.tsv", 200, { cell, ...islands(island) });
reports.reseed("compare", "labels.tsv", "--embedding", "places.tsv", "-o", "out");
const weakest = reports.summary("out").clusters.weakest;

const pixels = (page) => page.$eval("#umap canvas", (canvas) => canvas.toDataURL());

/** The number of cells of each colour in the saved map, descending. */
async function cellsByColour(page) {
  const counts = new Map();
  for (const [, path, colour] of (await save(page, "umap", "SVG"))
    .toString()
    .matchAll(/<path d="(M[^"]*h0)" stroke="([^"]*)"/g)) {
    counts.set(colour, (counts.get(colour) ?? 0) + path.split("M").length - 1);
  }
  return [...counts.values()].sort((a, b) => b - a);
}

test("stepping through the runs keeps the colours aligned", () =>
  reports.open("out", async (page) => {
    const consensus = await pixels(page);
    const next = () => page.getByLabel("Next run").click();
    await next();
    assert.equal(await page.textContent("#umap output"), "run_0 · 4 clusters");
    assert.equal(await pixels(page), consensus);
    await next();
    assert.deepEqual(await cellsByColour(page), [100, 50, 50]);
    await next();
    assert.equal(await page.locator("#umap .labels text").count(), 3);
    await next();
    assert.equal(await pixels(page), consensus);
    await next();
    assert.equal(await page.textContent("#umap output"), "Consensus · 4 clusters");
  }));

test("the runs play until another view is chosen", () =>
  reports.open("out", async (page) => {
    await page.getByRole("button", { name: "Play" }).click();
    await page.waitForSelector("#umap output >> text=run_1");
    await page.getByRole("button", { name: "Instability", exact: true }).click();
    assert.equal(await page.textContent(".play"), "Play");
    assert.deepEqual(await cellsByColour(page), [150, 50]);
  }));

test("a cluster selected anywhere is highlighted everywhere", () =>
  reports.open("out", async (page) => {
    const unselected = await pixels(page);
    const highlighted = () =>
      page.$$eval(".selected", (all) => [...new Set(all.map((each) => each.closest("[id]").id))]);
    const selectors = [
      () => page.click("#clusters tbody tr"),
      () => page.press("#clusters tbody button", "Enter"),
      () => page.click(`#cluster-fates [data-cluster="${weakest}"]`),
    ];
    for (const select of selectors) {
      await select();
      assert.deepEqual(await highlighted(), ["clusters", "trades", "cluster-fates", "recovery-by-size"]);
      assert.equal(await page.getAttribute("#recovery-by-size .selected", "data-cluster"), weakest);
      assert.match(await page.textContent("#clusters .detail"), /50 cells.*merged/);
      assert.notEqual(await pixels(page), unselected);
      await page.keyboard.press("Escape");
      assert.deepEqual(await highlighted(), []);
      assert.equal(await pixels(page), unselected);
    }
  }));

test("a click on the map selects the cluster under it", () =>
  reports.open("out", async (page) => {
    const [, x, y] = /<path d="M([\d.]+) ([\d.]+)h0/.exec((await save(page, "umap", "SVG")).toString());
    await page.click("#umap .cloud svg", { position: { x: Number(x), y: Number(y) } });
    assert.deepEqual(await cellsByColour(page), [150, 50]);
    await page.getByRole("button", { name: "Show all" }).click();
    assert.ok(await page.isHidden("#selection"));
  }));

test("figures save as SVG and as PNG", () =>
  reports.open("out", async (page) => {
    for (const figure of await drawnFigures(page)) {
      const text = (await save(page, figure, "SVG")).toString();
      const root = await page.evaluate(
        (text) => new DOMParser().parseFromString(text, "image/svg+xml").querySelector("parsererror, text")?.tagName,
        text,
      );
      assert.equal(root, "text", figure);
    }
    const png = await save(page, "cis-histogram", "PNG");
    assert.equal(png.toString("latin1", 1, 4), "PNG");
    assert.ok(png.readUInt32BE(16) > 1500);
  }));

test("the methods paragraph is copied as the summary has it", () =>
  reports.open("out", async (page) => {
    await page.getByRole("button", { name: "Copy the paragraph" }).click();
    await page.waitForSelector("text=Copied.");
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), reports.summary("out").methods);
  }));

test("a phone prints the page at the paper's width, and goes back to its own", () =>
  reports.open(
    "out",
    async (page) => {
      await page.evaluate(() =>
        addEventListener("beforeprint", () => (window.printed = document.querySelector("main").offsetWidth)),
      );
      await page.pdf();
      assert.equal(await page.evaluate(() => window.printed), 960);
      await assertTidy(page);
    },
    390,
  ));
