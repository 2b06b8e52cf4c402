// Bundles src/ into the one script that the Python package ships. The same input gives the same bytes.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const OUTPUT = "../src/pellucid/render/static/pellucid.js";
const shared = { bundle: true, minify: true, write: false, target: ["chrome100", "firefox100", "safari16"] };

const css = await build({ ...shared, entryPoints: ["src/css/index.css"] });
const script = await build({
  ...shared,
  entryPoints: ["src/index.js"],
  format: "iife",
  globalName: "pellucid",
  define: { STYLE_SHEET: JSON.stringify(css.outputFiles[0].text) },
  legalComments: "none",
  metafile: true,
});

// Every report carries the libraries, so their notices travel inside the script itself.
function notices() {
  const paths = Object.entries(Object.values(script.metafile.outputs)[0].inputs)
    .filter(([, input]) => input.bytesInOutput > 0)
    .map(([path]) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0]);
  const namesByLicence = new Map();
  for (const folder of [...new Set(paths)].filter(Boolean).sort()) {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    const licence = readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim();
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    namesByLicence.set(licence, [...(namesByLicence.get(licence) ?? []), `${name} ${version}`]);
  }
  return [...namesByLicence].map(([licence, names]) => `${names.join(", ")}\n\n${licence}`);
}

const banner = ["pellucid, MIT licence. Built from web/ by `npm run build`. It includes:", ...notices()];
const bundle = `/*! ${banner.join("\n\n---\n")}\n*/\n${script.outputFiles[0].text}`;
if (/<\/script|<!--/i.test(bundle))
  throw new Error("The bundle could not be placed inside a script element.");
writeFileSync(OUTPUT, bundle);
