/** A game as the record that `review` reads: its header, and a line for each turn. */

import { escaped } from "../rules/rulebook.js";
import { labelled, linesOf, readPlayers, turnIn, uncommented, valueIn } from "./lines.js";
import { nameKey, plain, unquoted } from "./typing.js";
import { Refusal } from "./words.js";

/** @import { Line } from "./lines.js" */
/** @import { Book, Game, Library, PageData, Table } from "./types" */

const HEADINGS = ["format", "game", "rules", "set", "players"];
const REMARKS = ["title", "date", "time", "place", "location", "event", "note", "notes"];
const COLUMN_HEADS = ["player", "name"];
const LIKE_A_RULE = /^(rules?|set)\b|(?<!^sep)=|\.toml/;

/** @param {string} name */
function writtenName(name) {
  return /^[\p{L}\p{N}][\p{L}\p{N}_ ()'.-]*$/u.test(name) ? name : `"${escaped(name)}"`;
}

/** @param {Game} game @param {Table} table @param {number} number Of a turn that is over.
 * @param {string[]} names */
export function turnText(game, table, number, names = []) {
  const end = (table.turns[number + 1] ?? table.turn).at;
  return game.write(table.entries.slice(table.turns[number].at, end), table, number, names);
}

/** It ends with the last turn that is over. @param {Game} game @param {Book} book @param {string[]} players @param {Table} table */
export function writeRecord(game, book, players, table) {
  const names = players.map(writtenName);
  const turns = table.turns.map((turn, n) => `${names[turn.seat]}: ${turnText(game, table, n)}`);
  return [...book.header, `players: ${names.join(", ")}`, "", ...turns, ""].join("\n");
}

/** Plays a whole turn. @param {Game} game @param {PageData} data @param {Table} table @param {string} text
 * @param {string[]} names */
export function readTurn(game, data, table, text, names) {
  const before = table.turns.length;
  game.read(table, plain(text).replace(/[.!]+$/, ""), data.spellings, names);
  if (table.turns.length === before) throw new Refusal("The turn is not over. Say how it ended.");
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

  /** @param {Game} game @param {PageData} data @param {Library} library */
  constructor(game, data, library) {
    this.game = game;
    this.data = data;
    this.library = library;
  }

  /** Whether `replay` or a page wrote it, and so left nothing out without saying so. */
  get isOurs() {
    const isNamed = this.settings.some((setting) => /^name\s*=/i.test(setting));
    return (
      2 * this.settings.length > this.data.schema.keys.length + 2 &&
      isNamed &&
      this.headings.has("format")
    );
  }

  /** Returns false where the turns begin. @param {Line} line @param {Line[]} lines */
  add(line, lines) {
    const [label, rest] = labelled(line.text);
    const [key, value] = [nameKey(label), valueIn(rest)];
    const isSetting = key === "set" && value.includes("=");
    if (this.names.map(nameKey).includes(key) && !isSetting) return false;
    if (isSetting) this.settings.push(value);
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
    if (named && !Object.hasOwn(data.schema.presets, preset)) {
      throw new Refusal(
        `This page cannot read the rules “${named}”. If they are this page's, remove that line.`,
      );
    }
    const implied = data.game_names[key];
    if (implied && preset && implied !== preset) {
      throw new Refusal(`The game is ${name}, but the rules are ${named}. Remove one line.`);
    }
    return preset || (this.library.usual.rules.extends === implied ? "" : implied);
  }

  book() {
    const [{ rulebook, usual, book }, preset] = [this.library, this.preset()];
    const below = preset ? rulebook.preset(preset) : usual.rules;
    return book(rulebook.changed(below, rulebook.settingsIn(this.settings)));
  }

  /** A title is passed over, so it must not be a turn or a rule that has gone astray.
   * @param {string} line @param {Book} book */
  checkTitle(line, book) {
    const text = plain(uncommented(line));
    if (turnIn(line, this.names)) throw new Refusal("Put “players:” above the first turn.");
    const [label] = labelled(text);
    const key = label.replace(/[\d ]+$/, "").replace(/[-_ ]+/g, "_");
    const { keys, presets } = this.library.rulebook;
    const isKey = keys.includes(key) && ![...COLUMN_HEADS, this.game.name].includes(key);
    if (isKey || LIKE_A_RULE.test(text)) {
      throw new Refusal("This looks like a rule. Write “rules: NAME” or “set: KEY=VALUE”.");
    }
    for (const preset of presets) {
      const isUsual = [presets[0], book.rules.extends].includes(preset);
      const mentioned = new RegExp(`\\b${preset.replace("-", ".")}\\b`).test(text);
      if (mentioned && !isUsual && !this.headings.has("rules")) {
        throw new Refusal(
          `The title mentions ${preset}. Name the rules, as in “rules: ${preset}”.`,
        );
      }
    }
  }
}

/** @param {Game} game @param {PageData} data @param {Library} library @param {string} record */
export function readRecord(game, data, library, record) {
  const [lines, header] = [linesOf(record), new Header(game, data, library)];
  const start = lines.findIndex((line) => !atLine(line, () => header.add(line, lines)));
  const [{ names }, format] = [header, header.headings.get("format") ?? "1"];
  if (format !== "1") throw new Refusal(`This record has format ${format}, and this page reads 1.`);
  const book = header.book();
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
        readTurn(game, data, table, sheets[seat] ? `..., ${text}` : text, names);
      });
    }
    return table;
  };
  const asTyped = follow([]);
  const sheets = names.map((_, seat) => {
    const own = turns.filter((_, number) => number % names.length === seat);
    const texts = own.map(({ text }) => turnIn(text, names)?.text ?? "");
    const read = asTyped.turns.filter((turn) => turn.seat === seat);
    return !header.isOurs && Boolean(game.dice?.isSheet?.(texts, read));
  });
  return { book, names, entries: follow(sheets).entries };
}
