/** As much of TOML as a rule file has use for, with bare values read as they are after `--set`. */

import { Refusal } from "../shared/words.js";
import { DOT_GROUPED, isMapping, quoted } from "./values.js";

/** @typedef {Record<string, any>} Table */

const GAP = /(?:\s|#.*)*/y;
const STRING = /"((?:\\.|[^"\\\n])*)"|'([^'\n]*)'|[“„]([^”“\n]*)[”“]|‘([^’\n]*)’/y;
const BARE_KEY = /[\p{L}\p{N}_-]+(?: +[\p{L}\p{N}_-]+)*/uy;
/** @type {Record<string, string>} */
const ESCAPES = { b: "\b", t: "\t", n: "\n", f: "\f", r: "\r" };

/** @param {string} text */
export function unescaped(text) {
  return text.replace(/\\(u[\da-fA-F]{4}|U000[\da-fA-F]{5}|[btnfr"\\])/g, (_, code) =>
    code.length > 1 ? String.fromCodePoint(Number(`0x${code.slice(1)}`)) : (ESCAPES[code] ?? code),
  );
}

/** A sign or a thousands dot stays text, for its key to judge. @param {string} text */
function bareValue(text) {
  if (text === "true" || text === "false") return text === "true";
  const isNumber = /^-?(0|[1-9]\d*(_\d+)*)(\.\d+)?$/.test(text) && !DOT_GROUPED.test(text);
  return isNumber ? Number(text.replaceAll("_", "")) : text;
}

class Reader {
  place = 0;

  /** @param {string} text @param {string} source Its name, for messages. */
  constructor(text, source) {
    this.text = text;
    this.source = source;
  }

  /** @param {RegExp} pattern Sticky. */
  take(pattern) {
    pattern.lastIndex = this.place;
    const found = pattern.exec(this.text);
    if (found) this.place = pattern.lastIndex;
    return found;
  }

  /** @returns {never} */
  fail() {
    const number = this.text.slice(0, this.place).split("\n").length;
    const line = quoted(this.text.split("\n")[number - 1].trim());
    throw new Refusal(
      `${this.source} is not valid TOML, at line ${number}: ${line}. Write each rule once, as key = value.`,
    );
  }

  string() {
    const found = this.take(STRING);
    return found && (found[1] === undefined ? found[0].slice(1, -1) : unescaped(found[1]));
  }

  /** The table that a dotted key leads to, and the key's last part. @param {Table} table
   * @returns {[Table, string]} */
  key(table) {
    this.take(/[^\S\n]*/y);
    const name = this.string() ?? this.take(BARE_KEY)?.[0] ?? this.fail();
    if (!this.take(/[^\S\n]*\./y)) return [table, name];
    return this.key(this.inner(table, name));
  }

  /** @param {Table} table @param {string} name */
  inner(table, name) {
    table[name] ??= Object.create(null);
    return isMapping(table[name]) ? table[name] : this.fail();
  }

  /** @param {Table} table @param {RegExp} bare Where a bare value ends. */
  setting(table, bare) {
    const [owner, name] = this.key(table);
    if (!this.take(/[^\S\n]*=[^\S\n]*/y) || name in owner) this.fail();
    owner[name] = this.value(bare);
  }

  /** @param {RegExp} end @param {() => void} item */
  items(end, item) {
    while (this.take(GAP) && !this.take(end)) {
      item();
      this.take(GAP);
      if (!this.take(/,/y)) return this.take(end) ?? this.fail();
    }
  }

  /** @param {RegExp} bare @returns {unknown} */
  value(bare) {
    if (this.take(/\[/y)) {
      /** @type {unknown[]} */
      const list = [];
      this.items(/\]/y, () => list.push(this.value(/[^,\]#\n]+/y)));
      return list;
    }
    if (this.take(/\{/y)) {
      const table = Object.create(null);
      this.items(/\}/y, () => this.setting(table, /[^,}#\n]+/y));
      return table;
    }
    return this.string() ?? bareValue(this.take(bare)?.[0].trim() || this.fail());
  }
}

/** @param {string} text @param {string} source @returns {Table} */
export function readToml(text, source) {
  const [reader, document] = [new Reader(text, source), Object.create(null)];
  let table = document;
  while (reader.take(GAP) && reader.place < text.length) {
    if (reader.take(/\[/y)) {
      table = reader.inner(...reader.key(document));
      if (!reader.take(/[^\S\n]*\]/y)) reader.fail();
    } else reader.setting(table, /[^"'#\n][^#\n]*/y);
    if (!reader.take(/[^\S\n]*(?:#.*)?\r?(?:\n|$)/y)) reader.fail();
  }
  return document;
}

/** @param {string} name */
export function tomlKey(name) {
  return /^[A-Za-z0-9_-]+$/.test(name) ? name : JSON.stringify(name);
}

/** @param {any} value @returns {string} */
export function asToml(value) {
  if (Array.isArray(value)) return `[${value.map(asToml).join(", ")}]`;
  if (!isMapping(value)) return JSON.stringify(value).replaceAll("\x7f", "\\u007f");
  const pairs = Object.entries(value).map(([name, each]) => `${tomlKey(name)} = ${asToml(each)}`);
  return `{${pairs.join(", ")}}`;
}

/** As it follows `--set KEY=`. @param {any} value */
export function asTyped(value) {
  if (Array.isArray(value)) return value.join(",") || "none";
  if (!isMapping(value)) return String(value);
  if (Object.values(value).some(isMapping)) return asToml(value);
  const pairs = Object.entries(value).map((pair) => pair.join(":"));
  return pairs.join(",") || "none";
}
