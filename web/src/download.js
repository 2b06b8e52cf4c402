import { h } from "./dom.js";

const NUMBER = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;

export function download(name, blob) {
  const address = URL.createObjectURL(blob);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}

export function downloadCsv(name, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // The byte order mark makes Excel read the file as UTF-8.
  download(`${name}.csv`, new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
}

/** A cell that a spreadsheet would run as a formula gets an apostrophe, which keeps it text. */
function csvCell(text) {
  const safe = FORMULA.test(text) && !NUMBER.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
