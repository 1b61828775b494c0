// Results at the edges: odd names, and very few or very many of everything.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import { assertTidy, islands, noise, Reports, runColumns, save } from "./reports.js";

const reports = new Reports();
after(() => reports.close());

const cell = (row) => `c${row}`;

/** Compares `runs` runs of `cells` cells, with coordinates if they have `groupOf`. */
function compare(name, { cells, runs, labelOf, groupOf }) {
  reports.writeTable(`${name}.tsv`, cells, { cell, ...runColumns(runs, labelOf) });
  if (groupOf) reports.writeTable(`${name}_places.tsv`, cells, { cell, ...islands(groupOf) });
  reports.reseed("compare", `${name}.tsv`, "-o", name, ...(groupOf ? ["--embedding", `${name}_places.tsv`] : []));
}

test("names that hold HTML appear as text", async () => {
  const names = ["<b id=planted>T</b>", "<!--RESULT--></script>", "B &amp; 'NK' $& {0}", "__proto__", "Zelle ü 細胞"];
  const group = (row) => row % names.length;
  const [embedding, metadata] = ["<i>places.tsv", "names.tsv"];
  reports.writeTable(embedding, 150, { cell, ...islands(group) });
  reports.writeTable(metadata, 150, {
    cell,
    "<u>type": (row) => names[group(row)],
    sample: (row) => `<img id=planted>${row % 4}`,
    condition: (row) => (row % 2 ? "<b>ill</b>" : "<b>well</b>"),
  });
  const columns = ["--key", "<u>type", "--annotation", "<u>type", "--sample", "sample", "--condition", "condition"];
  reports.reseed(
    "audit",
    "--embedding",
    embedding,
    "--metadata",
    metadata,
    ...columns,
    "--seeds",
    "3",
    "-o",
    "<b>names",
  );
  await reports.open("<b>names", async (page) => {
    assert.deepEqual((await page.locator("#clusters .name").allTextContents()).sort(), [...names].sort());
    await page.locator("#clusters .name", { hasText: names[0] }).click();
    assert.ok((await page.textContent("#clusters .detail")).includes(names[0]));
    assert.ok((await page.textContent("#composition-samples")).includes("<b>ill</b>"));
    assert.equal(await page.locator("#planted, main b, main u, main img, main script").count(), 0);
    assert.ok((await save(page, "cluster-fates", "SVG")).includes("&lt;b id=planted&gt;"));
    await assertTidy(page);
  });
  reports.reseed("study", "<b>names", "-o", "studied");
  await reports.open("studied", async (page) => assert.equal(await page.textContent("#dataset-list td"), "<b>names"));
});

test("one cluster is not presented as stable", async () => {
  compare("one", { cells: 60, runs: 3, labelOf: () => 0, groupOf: () => 0 });
  await reports.open("one", async (page) => {
    assert.match(await page.textContent(".overview"), /No verdict.*says nothing about stability/);
    await assertTidy(page);
  });
});

test("two runs have no interval, and labels alone no map", async () => {
  compare("two", { cells: 60, runs: 2, labelOf: (row, run) => (row + run * (row < 5)) % 3 });
  await reports.open("two", async (page) => {
    assert.doesNotMatch(await page.textContent(".tiles"), /interval/);
    assert.match(await page.textContent(".left-out"), /UMAP.*no coordinates/);
    await assertTidy(page);
  });
});

test("45 clusters and 300 runs stay readable", async () => {
  const groupOf = (row) => row % 45;
  const labelOf = (row, run) => (noise(groupOf(row), run) < groupOf(row) / 200 ? groupOf(row) - 1 : groupOf(row));
  compare("many", { cells: 900, runs: 300, labelOf, groupOf });
  for (const width of [1366, 390]) {
    await reports.open(
      "many",
      async (page) => {
        assert.equal(await page.locator("#clusters tbody tr").count(), 45);
        assert.ok((await page.locator("#umap .labels text").count()) >= 40);
        assert.match(await page.textContent("#ari-heat-map"), /first 100 of 300 runs/);
        await assertTidy(page);
      },
      width,
    );
  }
});

test("a cluster for each cell is cut short, and says so", async () => {
  compare("alone", { cells: 1500, runs: 3, labelOf: (row) => row });
  await reports.open("alone", async (page) => {
    assert.match(await page.textContent("#clusters"), /weakest 300/);
    assert.match(await page.textContent("#cluster-fates"), /weakest 60 of 1,500/);
  });
});

/** Changes the text of the payload's element in a report. */
function alter(result, change) {
  const path = join(reports.folder, result, "report.html");
  writeFileSync(path, readFileSync(path, "utf8").replace(/(?<=<script id="payload"[^>]*>)[^<]*/, change));
}

// It takes over 100,000 cells to make the binary thin them, which its own tests do.
test("the page says when it draws only some of the cells", async () => {
  compare("thinned", { cells: 60, runs: 2, labelOf: (row) => row % 3, groupOf: (row) => row % 3 });
  alter("thinned", (text) => {
    const payload = JSON.parse(gunzipSync(Buffer.from(text, "base64")));
    return gzipSync(JSON.stringify({ ...payload, thinning: { cells: 287_269, complete: true } })).toString("base64");
  });
  await reports.open("thinned", async (page) => {
    for (const figure of ["#umap", "#cis-by-distance"]) {
      assert.match(await page.textContent(figure), /Of 287,269 cells, 60 are drawn: all those of rare clusters/);
    }
  });
});

test("a damaged report fails openly", async () => {
  compare("damaged", { cells: 60, runs: 2, labelOf: (row) => row % 3 });
  alter("damaged", (text) => text.slice(0, 400));
  await assert.rejects(
    reports.open("damaged", () => {}),
    /This report could not be drawn/,
  );
});
