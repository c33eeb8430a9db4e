// The download: a CSV table like the CSV sheet, without the items' text.

/** A cell that a spreadsheet would run. It gets an apostrophe in front, which `collect` takes off. */
const FORMULA = /^(?![-+]?[\d.]+$)'*\s*[-+=@]/;

function writeCsv(rows) {
  const cell = (text) => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  return `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
}

/** A Map for each row, from column to text. */
function readCsv(text) {
  const rows = [[]];
  for (const [, quoted, bare, end] of text.matchAll(/(?:"([^"]*(?:""[^"]*)*)"|([^,\r\n]*))(,|\r?\n|$)/gy)) {
    const cell = quoted?.replaceAll('""', '"') ?? bare;
    rows.at(-1).push(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (end !== ",") rows.push([]);
  }
  const [header, ...body] = rows.filter((row) => row.some(Boolean));
  return body.map((row) => new Map(row.map((cell, index) => [header[index], cell])));
}

function saveFile(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = name;
  link.click();
}
