/** One line of a record, as people type it or a spreadsheet saves it. The twin of `reading.py`. */

import { checkNames, nameKey, plain, unquoted } from "./typing.js";

/** @typedef {{ number: number, text: string }} Line */

const EDGES = /^[\s,;]+|(?<![\s,;])[\s,;]+$/g;
const EMPTY_CELLS = /(?<![^,;\t])""(?![^,;\t])/g;
const LABEL_ENDS = /[:：,;\t]/g;
const NAMES = /(?<=^|[,;，、،])(?!$)(\s*["“„][^"“”]*["“”]\s*(?=$|[,;，、،])|[^,;，、،]*)/g;
const JOINERS = /(["“„][^"“”]*["“”])|,?\s(?:and|&|vs\.?)\s|(?<=[^\s,;])\t+/gi;

/** Those that say something. A comment at the end of one is still there. @param {string} record */
export function linesOf(record) {
  return record
    .split(/\r\n|[\n\r\u2028\u2029]/)
    .map((line, place) => ({ number: place + 1, text: cell(line) }))
    .filter(({ text }) => plain(uncommented(text)));
}

/** Without a spreadsheet's empty columns, or the quotes that it puts round a whole cell.
 * @param {string} text */
function cell(text) {
  const trimmed = text.replace(EMPTY_CELLS, "").replace(EDGES, "");
  return /^"((?:[^"]|"")*)"$/.exec(trimmed)?.[1].replaceAll('""', '"').trim() ?? trimmed;
}

/** @param {string} text */
export function uncommented(text) {
  return (/^(?:["“„][^"“”]*["“”]|[^#])*/.exec(text)?.[0] ?? "").replace(EDGES, "");
}

/** What comes before the first colon, or in the first column; and the rest. @param {string} line */
export function labelled(line) {
  const end = line.search(LABEL_ENDS);
  const [label, rest] = end < 0 ? [line, ""] : [line.slice(0, end), line.slice(end + 1)];
  const isInQuotes = label.split('"').length === 2;
  if (isInQuotes) return [label.replace('"', ""), rest.replace(/^"/, "").replace(EDGES, "")];
  return [unquoted(label), rest.replace(EDGES, "")];
}

/** @param {string} rest */
export function valueIn(rest) {
  return cell(uncommented(rest));
}

/** A name may have colons and commas of its own: the longest counts.
 * @param {string} line @param {string[]} names */
export function turnIn(line, names) {
  const keys = names.map(nameKey);
  for (const { index, 0: end } of [...line.slice(0, 1600).matchAll(LABEL_ENDS)].reverse()) {
    const key = nameKey(unquoted(line.slice(0, index)));
    const seat = keys.indexOf(keys.includes(key) ? key : key.replace(/:$/, ""));
    if (seat < 0) continue;
    const [moves] = line.slice(index + 1).split("#");
    const inColumns = end === ";" || (end === "\t" && keys.includes(key));
    const text = (inColumns ? moves.replaceAll(end, ",") : moves).replaceAll('"', "");
    return { seat, text: plain(text.replace(EDGES, "")) };
  }
  return null;
}

/** Whether `and`, `#` or a quoted comma is part of a name is settled by the turns' names.
 * @param {string} rest @param {Line[]} lines @param {boolean} isOurs */
export function readPlayers(rest, lines, isOurs) {
  const parted = (/** @type {string} */ text) => text.replace(JOINERS, (_, name) => name ?? ",");
  const typed = uncommented(rest);
  const likeliest = isOurs ? typed : parted(typed);
  const readings = [likeliest, typed, parted(cell(typed)), parted(cell(rest))].map(namesIn);
  const counts = readings.map((names) => lines.filter(({ text }) => turnIn(text, names)).length);
  const names = readings[counts.indexOf(Math.max(...counts))];
  checkNames(names);
  return names;
}

/** @param {string} text */
function namesIn(text) {
  return (text.match(NAMES) ?? []).map(unquoted);
}
