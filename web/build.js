// Bundles the page into the workbench crate. With --check, it only fails if the files there are stale.

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const root = import.meta.dirname;
const target = join(root, "../crates/apps/workbench/page");

/** The licence of each package that has code in the bundle. @param {string[]} inputs */
function licences(inputs) {
  const folders = new Set(inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  const notices = [...folders].sort().map((folder) => {
    const file = readdirSync(join(root, folder)).find((name) => /^licen[cs]e/i.test(name));
    if (!file) throw new Error(`${folder} has no licence file`);
    return `== ${folder.replace(/.*node_modules\//, "")} ==\n\n${readFileSync(join(root, folder, file), "utf8").trim()}\n`;
  });
  return ["The workbench's script includes these libraries.\n", ...notices].join("\n");
}

const bundle = await build({
  absWorkingDir: root,
  entryPoints: { app: "src/main.tsx" },
  outdir: target,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: "// Built from web/src. The bundled libraries' notices are in licences.txt." },
  metafile: true,
  write: false,
});

const files = new Map([
  ...bundle.outputFiles.map((file) => /** @type {const} */ ([basename(file.path), file.text])),
  ["licences.txt", licences(Object.keys(bundle.metafile.inputs))],
]);
for (const name of readdirSync(join(root, "static"))) files.set(name, readFileSync(join(root, "static", name), "utf8"));

for (const [name, content] of files) {
  if (!process.argv.includes("--check")) {
    writeFileSync(join(target, name), content);
  } else if (readFileSync(join(target, name), "utf8") !== content) {
    console.error(`crates/apps/workbench/page/${name} is stale: run \`npm run build\` in web/ and commit the result`);
    process.exitCode = 1;
  }
}
