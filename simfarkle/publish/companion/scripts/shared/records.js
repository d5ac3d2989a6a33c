/** A game as the record that `review` reads: its header, and a line for each turn. */

import { checkNames, nameKey, plain, readCount, unquoted } from "./typing.js";
import { Refusal, refusalOf } from "./words.js";

/** @import { Book, Game, PageData, Table } from "./types" */

const HEADINGS = ["format", "game", "rules", "set", "players"];
const NAMES = /(?<=^|[,;，、،])(?!$)(\s*["“„][^"“”]*["“”]\s*(?=$|[,;，、،])|[^,;，、،]*)/g;
const COLONS = /[:：]/g;
/** @type {Record<string, string>} */
const SAME = { yes: "true", on: "true", no: "false", off: "false", "": "none" };

/** @param {string} name */
function writtenName(name) {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_ ()'.-]*$/u.test(name)) return name;
  const code = (/** @type {string} */ letter) =>
    letter.length > 1 ? letter : `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${name.replace(/[#\\"“”„\p{C}\p{Zl}\p{Zp}]|^['\s]|\s$/gu, code)}"`;
}

/** @param {Game} game @param {Table} table @param {number} number Of a turn that is over. */
export function turnText(game, table, number) {
  const end = (table.turns[number + 1] ?? table.turn).at;
  return game.write(table.entries.slice(table.turns[number].at, end), table, number);
}

/** It ends with the last turn that is over. @param {Game} game @param {Book} book @param {string[]} players @param {Table} table */
export function writeRecord(game, book, players, table) {
  const names = players.map(writtenName);
  const turns = table.turns.map((turn, n) => `${names[turn.seat]}: ${turnText(game, table, n)}`);
  return [...book.header, `players: ${names.join(", ")}`, "", ...turns, ""].join("\n");
}

/** Plays a whole turn. @param {Game} game @param {PageData} data @param {Table} table @param {string} text */
export function readTurn(game, data, table, text) {
  const before = table.turns.length;
  game.read(table, plain(text).replace(/[.!]+$/, ""), data.spellings);
  if (table.turns.length === before) throw new Refusal("The turn is not over. Say how it ended.");
}

/** @param {string[]} lines @returns {Map<string, string>} The rules' keys that they set. */
function settingsOf(lines) {
  const pairs = lines.map((line) => /^set ?: ?([^=]*)=(.*)$/.exec(plain(line)));
  return new Map(
    pairs.flatMap((pair) => {
      if (!pair) return [];
      const value = pair[2].trim().replace(/^["'[]|["'\]]$/g, "");
      return [[pair[1].trim().replace(/[- ]/g, "_"), value]];
    }),
  );
}

/** @param {string} typed @param {string} own */
function isSame(typed, own) {
  const tidy = (/** @type {string} */ value) => SAME[value] ?? value.replace(/[-_ "']/g, "");
  return /^-?\d+$/.test(own) ? readCount(typed) === Number(own) : tidy(typed) === tidy(own);
}

/** @param {PageData} data @param {Book[]} books @param {string} named @param {string[]} header */
function bookOf(data, books, named, header) {
  const preset = named.replace(/[ _]/g, "-");
  if (named && !Object.hasOwn(data.presets, preset)) {
    throw new Refusal(
      `This page cannot read the rules “${named}”. If they are this page's, remove that line.`,
    );
  }
  const wanted = settingsOf([...(named ? data.presets[preset] : data.book.header), ...header]);
  wanted.delete("name");
  const differing = (/** @type {Book} */ book) => {
    const own = settingsOf(book.header);
    return [...wanted].find(([key, value]) => !isSame(value, own.get(key) ?? "?"))?.[0];
  };
  const book = books.find((each) => !differing(each));
  if (book) return book;
  const key = differing(data.book) ?? "";
  const own = settingsOf(data.book.header).get(key) ?? "no such key";
  throw new Refusal(
    `The record has ${key}=${wanted.get(key)}, where this page's rules have ${own}. ` +
      "Publish a site for its rules, or give it to simfarkle's review command.",
  );
}

/** @param {Game} game @param {string[]} lines */
function readHeader(game, lines) {
  /** @type {Map<string, string>} */
  const given = new Map();
  let [names, end] = [/** @type {string[]} */ ([]), 0];
  for (; end < lines.length; end++) {
    if (!plain(lines[end])) continue;
    const [, start = "", value = ""] = /^(.*?)[:：](.*)$/.exec(lines[end]) ?? [];
    const key = nameKey(unquoted(start));
    const isPlayer = names.map(nameKey).includes(key) && !value.includes("=");
    if (!HEADINGS.includes(key) || isPlayer) break;
    if (key === "set" ? !value.includes("=") : given.has(key)) {
      throw new Refusal(
        `Line ${end + 1}: ${key} ${key === "set" ? "takes key=value" : "is given twice"}.`,
      );
    }
    given.set(key, plain(unquoted(value)));
    if (key === "players") names = (value.match(NAMES) ?? []).map(unquoted);
  }
  if ((given.get("format") ?? "1") !== "1") {
    throw new Refusal(`This record has format ${given.get("format")}, and this page reads 1.`);
  }
  if ((given.get("game") ?? game.name) !== game.name) {
    throw new Refusal(`This is a record of ${given.get("game")}, not of ${game.title}.`);
  }
  if (!names.length) throw new Refusal("A record starts with a line like “players: North, South”.");
  checkNames(names);
  return { names, end, rules: given.get("rules") ?? "" };
}

/** A name may have colons of its own, so the longest counts. @param {string} line @param {string[]} names */
function splitTurn(line, names) {
  const keys = names.map(nameKey);
  for (const { index } of [...line.slice(0, 1600).matchAll(COLONS)].reverse()) {
    const seat = keys.indexOf(nameKey(unquoted(line.slice(0, index))));
    if (seat >= 0) return { seat, text: line.slice(index + 1) };
  }
  throw new Refusal(`A turn starts with a player's name and a colon, as in “${names[0]}:”.`);
}

/** @param {Game} game @param {PageData} data @param {Book[]} books @param {string} record */
export function readRecord(game, data, books, record) {
  const lines = record.split(/\r\n|[\n\r\u2028\u2029]/).map((line) => line.split("#")[0].trim());
  const { names, end, rules } = readHeader(game, lines);
  const book = bookOf(data, books, rules, lines.slice(0, end));
  const table = game.table(book, names.length);
  lines.forEach((line, place) => {
    if (place < end || !plain(line)) return;
    const why = refusalOf(() => {
      const { seat, text } = splitTurn(line, names);
      if (seat !== table.turn.seat && !table.winners.length) {
        throw new Refusal(`It is ${names[table.turn.seat]}'s turn, not ${names[seat]}'s.`);
      }
      readTurn(game, data, table, text);
    });
    if (why) throw new Refusal(`Line ${place + 1}: ${why}`);
  });
  return { book, names, entries: table.entries };
}
