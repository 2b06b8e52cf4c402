// Bundles src/ into the scripts that the Python package ships. The same input gives the same bytes.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const FOLDER = "../src/pellucid/render/static";
const shared = { bundle: true, minify: true, write: false, target: ["chrome100", "firefox100", "safari16"] };

async function styleSheet(entry) {
  return JSON.stringify((await build({ ...shared, entryPoints: [entry] })).outputFiles[0].text);
}

// Every report carries the libraries, so their notices travel inside the script itself.
function notices(script) {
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

async function bundle(entry, name, define) {
  const options = { format: "iife", globalName: "pellucid", legalComments: "none", metafile: true };
  const script = await build({ ...shared, ...options, entryPoints: [entry], define });
  const banner = [
    "pellucid, MIT licence. Built from web/ by `npm run build`. It includes:",
    ...notices(script),
  ];
  const text = `/*! ${banner.join("\n\n---\n")}\n*/\n${script.outputFiles[0].text}`;
  if (/<\/script|<!--/i.test(text)) throw new Error(`${name} could not be placed inside a script element.`);
  writeFileSync(`${FOLDER}/${name}`, text);
}

const STYLE_SHEET = await styleSheet("src/css/index.css");
await bundle("src/index.js", "pellucid.js", {
  STYLE_SHEET,
  NOTEBOOK_STYLE_SHEET: await styleSheet("src/css/notebook.css"),
});
await bundle("src/app/index.js", "app.js", {
  STYLE_SHEET,
  APP_STYLE_SHEET: await styleSheet("src/app/style.css"),
});
