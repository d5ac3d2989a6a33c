/** A game as the record that `review` reads: its header, and a line for each turn. */

import { labelled, linesOf, readPlayers, turnIn, uncommented, valueIn } from "./lines.js";
import { nameKey, plain, readCount, unquoted } from "./typing.js";
import { Refusal } from "./words.js";

/** @import { Line } from "./lines.js" */
/** @import { Book, Game, PageData, Table } from "./types" */

const HEADINGS = ["format", "game", "rules", "set", "players"];
const REMARKS = ["title", "date", "time", "place", "location", "event", "note", "notes"];
const COLUMN_HEADS = ["player", "name"];
const LIKE_A_RULE = /^(rules?|set)\b|(?<!^sep)=|\.toml/;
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

/** @param {PageData} data @param {Book[]} books @param {string} preset @param {string[]} settings */
function bookOf(data, books, preset, settings) {
  const wanted = settingsOf([...(preset ? data.presets[preset] : data.book.header), ...settings]);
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

/** @template T @param {Line} line @param {() => T} read */
function atLine({ number }, read) {
  try {
    return read();
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`Line ${number}: ${error.message}`) : error;
  }
}

class Header {
  /** @type {Map<string, string>} */
  headings = new Map();
  /** @type {string[]} */
  settings = [];
  /** @type {Line[]} */
  titles = [];
  /** @type {string[]} */
  names = [];

  /** @param {Game} game @param {PageData} data */
  constructor(game, data) {
    this.game = game;
    this.data = data;
    this.keys = settingsOf(data.book.header);
  }

  /** Whether `replay` or a page wrote it, and so left nothing out without saying so. */
  get isOurs() {
    const own = settingsOf(this.settings);
    return 2 * own.size > this.keys.size + 1 && own.has("name") && this.headings.has("format");
  }

  /** Returns false where the turns begin. @param {Line} line @param {Line[]} lines */
  add(line, lines) {
    const [label, rest] = labelled(line.text);
    const [key, value] = [nameKey(label), valueIn(rest)];
    const isSetting = key === "set" && value.includes("=");
    if (this.names.map(nameKey).includes(key) && !isSetting) return false;
    if (isSetting) this.settings.push(`set: ${value}`);
    else if (key === "set") throw new Refusal("set takes key=value.");
    else if (this.headings.has(key)) throw new Refusal(`${key} is given twice.`);
    else if (HEADINGS.includes(key)) this.headings.set(key, plain(unquoted(value)));
    else if (this.names.length && ![...REMARKS, ...COLUMN_HEADS].includes(key)) return false;
    else if (key === "title" || !REMARKS.includes(key)) this.titles.push(line);
    if (key === "players") this.names = readPlayers(rest, lines, this.isOurs);
    return true;
  }

  /** The one that it names, or that the game's name implies; or "" for the page's own rules. */
  preset() {
    const { game, data, headings } = this;
    const [name, named] = [headings.get("game") ?? game.name, headings.get("rules") ?? ""];
    const [key, preset] = [nameKey(name).replace(/[!®]+$/, ""), named.replace(/[ _]/g, "-")];
    if (!Object.hasOwn(data.game_names, key)) {
      throw new Refusal(`This is a record of ${name}, not of ${game.title}.`);
    }
    if (named && !Object.hasOwn(data.presets, preset)) {
      throw new Refusal(
        `This page cannot read the rules “${named}”. If they are this page's, remove that line.`,
      );
    }
    const implied = data.game_names[key];
    if (implied && preset && implied !== preset) {
      throw new Refusal(`The game is ${name}, but the rules are ${named}. Remove one line.`);
    }
    return preset || (data.book.header.includes(`rules: ${implied}`) ? "" : implied);
  }

  /** A title is passed over, so it must not be a turn or a rule that has gone astray.
   * @param {string} line @param {Book} book */
  checkTitle(line, book) {
    const text = plain(uncommented(line));
    if (turnIn(line, this.names)) throw new Refusal("Put “players:” above the first turn.");
    const [label] = labelled(text);
    const key = label.replace(/[\d ]+$/, "").replace(/[-_ ]+/g, "_");
    const isKey = this.keys.has(key) && ![...COLUMN_HEADS, this.game.name].includes(key);
    if (isKey || LIKE_A_RULE.test(text)) {
      throw new Refusal("This looks like a rule. Write “rules: NAME” or “set: KEY=VALUE”.");
    }
    for (const preset of Object.keys(this.data.presets)) {
      const isUsual = this.data.usual_preset === preset || book.header.includes(`rules: ${preset}`);
      const mentioned = new RegExp(`\\b${preset.replace("-", ".")}\\b`).test(text);
      if (mentioned && !isUsual && !this.headings.has("rules")) {
        throw new Refusal(
          `The title mentions ${preset}. Name the rules, as in “rules: ${preset}”.`,
        );
      }
    }
  }
}

/** @param {Game} game @param {PageData} data @param {Book[]} books @param {string} record */
export function readRecord(game, data, books, record) {
  const [lines, header] = [linesOf(record), new Header(game, data)];
  const start = lines.findIndex((line) => !atLine(line, () => header.add(line, lines)));
  const [{ names }, format] = [header, header.headings.get("format") ?? "1"];
  if (format !== "1") throw new Refusal(`This record has format ${format}, and this page reads 1.`);
  const book = bookOf(data, books, header.preset(), header.settings);
  if (!names.length) throw new Refusal("A record starts with a line like “players: North, South”.");
  for (const line of header.titles) atLine(line, () => header.checkTitle(line.text, book));

  const turns = start < 0 ? [] : lines.slice(start);
  /** @param {boolean[]} sheets By seat: whether only each turn's final dice were noted. */
  const follow = (sheets) => {
    const table = game.table(book, names.length);
    for (const line of turns) {
      atLine(line, () => {
        const { seat, text } = turnIn(line.text, names) ?? { seat: -1, text: "" };
        if (seat < 0) {
          throw new Refusal(
            `A turn starts with a player's name and a colon, as in “${names[0]}:”.`,
          );
        }
        if (seat !== table.turn.seat && !table.winners.length) {
          throw new Refusal(`It is ${names[table.turn.seat]}'s turn, not ${names[seat]}'s.`);
        }
        readTurn(game, data, table, sheets[seat] ? `..., ${text}` : text);
      });
    }
    return table;
  };
  const asTyped = follow([]);
  const sheets = names.map((_, seat) => {
    const own = turns.filter((_, number) => number % names.length === seat);
    const texts = own.map(({ text }) => turnIn(text, names)?.text ?? "");
    const read = asTyped.turns.filter((turn) => turn.seat === seat);
    return !header.isOurs && Boolean(game.isSheet?.(texts, read));
  });
  return { book, names, entries: follow(sheets).entries };
}
