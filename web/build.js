// node build.js [FILE]: bundles the page, with its styles, font and licences, into one file that has no result yet.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build } from "esbuild";

/** The licence of each package that the bundle draws on, as an HTML comment. */
function licences(metafile) {
  const inputs = Object.keys(metafile.inputs);
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const users = new Map();
  for (const folder of [...packages].sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const text = readFileSync(join(folder, file), "utf8").replace(/-{2,}/g, "-").trim();
    users.set(text, [...(users.get(text) ?? []), folder.split("node_modules/").at(-1)]);
  }
  const notices = [...users].map(([text, names]) => `${names.join(", ")}\n\n${text}`);
  return `<!-- This page includes the following libraries.\n\n${notices.join("\n\n\n")}\n-->`;
}

const { outputFiles, metafile } = await build({
  entryPoints: ["src/main.ts", "src/styles/main.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "iife",
  target: "es2022",
  loader: { ".woff2": "dataurl" },
  metafile: true,
  write: false,
});
const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension)).text;

const parts = {
  style: output(".css"),
  script: output(".js"),
  scriptHash: createHash("sha256").update(output(".js")).digest("base64"),
  licences: licences(metafile),
};
const page = readFileSync("src/page.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);

const target = process.argv[2] ?? "dist/page.html";
mkdirSync(dirname(target), { recursive: true });
writeFileSync(target, page);
