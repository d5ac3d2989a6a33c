/** A game's rules from a preset, a rule file or a record's header, and back. The twin of `core/rules.py`. */

import { capital, listed, Refusal } from "../shared/words.js";
import { asToml, asTyped, readToml, tomlKey, unescaped } from "./toml.js";
import { isMapping, parseChoice, parseCount, parseSwitch, plainName, quoted } from "./values.js";

/** @import { Key, RuleChecks, Schema } from "./types" */
/** Every key, with `name` and `extends`; or just some, as typed. @typedef {Record<string, any>} Rules */

const LONGEST_NAME = 200;
const UNWRITABLE = /[#\\"“”„\p{C}\p{Zl}\p{Zp}]|^['\s]|\s$/gu;

/** @param {unknown} one @param {unknown} other */
function isSame(one, other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** @param {unknown} value */
function hasPlus(value) {
  return /(?<![\w.])\+\s*\d/.test(JSON.stringify(value));
}

/** For one line of a record. @param {string} text */
export function escaped(text) {
  return text.replace(UNWRITABLE, (letter) =>
    letter.length > 1 ? letter : `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Short, and as good as unique. @param {string} text */
export function digest(text) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new TextEncoder().encode(text)) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16);
}

export class Rulebook {
  /** @param {Schema} schema @param {RuleChecks} checks */
  constructor(schema, checks) {
    this.schema = schema;
    this.checks = checks;
    this.keys = schema.keys.map(({ key }) => key);
    this.presets = Object.keys(schema.presets);
  }

  /** @param {string} typed */
  #key(typed) {
    const { game, not_keys } = this.schema;
    const [key, keys] = [plainName(typed).replaceAll("-", "_"), ["name", "extends", ...this.keys]];
    const [, reason] =
      Object.entries(not_keys).find(([names]) => names.split(" ").includes(key)) ?? [];
    if (reason) throw new Refusal(`${capital(game)} has no rule key '${key}': ${reason}.`);
    return parseChoice(typed, "rule key", keys);
  }

  /** Under their keys' own spellings. @param {[string, unknown][]} settings @returns {Rules} */
  canonical(settings) {
    /** @type {[Rules, Rules]} */
    const [result, dotted] = [{}, {}];
    const { tables } = this.schema;
    for (const [typed, value] of settings) {
      const [name, ...entry] = typed.split(".");
      if (isMapping(value) && !this.keys.map(plainName).includes(plainName(name))) {
        const some = tables.length ? ` Only ${listed(tables)} may have one.` : "";
        throw new Refusal(`Rule keys are flat. Remove the heading [${typed}].${some}`);
      }
      const key = this.#key(name);
      if (entry.length && !tables.includes(key)) {
        throw new Refusal(`${key} takes one value, so it has no ${quoted(entry.join("."))}.`);
      }
      if (key in result && !(entry.length && key in dotted)) {
        throw new Refusal(`The rule key '${key}' is given twice. Remove one.`);
      }
      if (entry.length) dotted[key] = { ...dotted[key], [entry.join(".")]: value };
      result[key] = dotted[key] ?? value;
    }
    return result;
  }

  /** @param {Key} key @param {unknown} value @param {Rules} rules As far as they are read. */
  #parse({ key, form }, value, rules) {
    if (form.kind === "whole") return parseCount(value, key, form.low, form.high);
    if (form.kind === "switch") return parseSwitch(value, key);
    if (form.kind === "choice") return parseChoice(value, `${key} value`, form.choices);
    return this.checks.parsers[key](value, key, rules, this.preset(rules.extends));
  }

  /** @param {string} name @returns {Rules} */
  preset(name) {
    return this.schema.presets[parseChoice(name, "preset or rule file", this.presets)].rules;
  }

  /** @param {Rules} below @param {Rules} settings As typed. @returns {Rules} */
  changed(below, settings) {
    const name = String(settings.name ?? below.name).trim();
    if (!name || [...name].length > LONGEST_NAME) {
      throw new Refusal(`name must be text of 1 to ${LONGEST_NAME} characters.`);
    }
    /** @type {Rules} */
    const rules = { ...below, name };
    for (const key of this.schema.keys) {
      if (key.key in settings) rules[key.key] = this.#parse(key, settings[key.key], rules);
    }
    for (const [key, value] of Object.entries(this.checks.following?.(rules, below) ?? {})) {
      if (!(key in settings)) rules[key] = value;
    }
    this.checks.check(rules);
    return rules;
  }

  /** @param {Rules} settings As typed, with the preset that they extend. */
  load(settings) {
    return this.changed(this.preset(settings.extends ?? this.presets[0]), settings);
  }

  /** The least that `load` needs to make them. @param {Rules} rules @returns {Rules} */
  changes(rules) {
    const preset = this.preset(rules.extends);
    const usual = { ...preset, ...this.checks.following?.(rules, preset) };
    const changed = this.keys.filter((key) => !isSame(rules[key], usual[key]));
    const { name } = rules;
    /** @type {Rules} */
    const least = Object.fromEntries(changed.map((key) => [key, rules[key]]));
    return { ...(name === rules.extends ? {} : { name }), extends: rules.extends, ...least };
  }

  /** Of each key that does nothing, or not what it seems to. @param {Rules} rules @param {Rules} typed */
  notes(rules, typed = {}) {
    const [idle, senseless] = [this.checks.idle(rules), this.checks.senseless?.(rules) ?? {}];
    const isOff = (/** @type {string} */ key) =>
      this.checks.isOff?.(key, rules[key]) ?? ["0", "false", "none"].includes(asTyped(rules[key]));
    const asking = Object.keys(this.changes(rules)).filter((key) => !isOff(key));
    /** @type {Record<string, string>} */
    const notes = {};
    for (const key of asking) {
      if (idle[key]) {
        notes[key] =
          `${key} has no effect: it needs ${idle[key]}. Set that too, or leave this key out.`;
      } else if (senseless[key]) notes[key] = `${key} ${senseless[key]}`;
    }
    for (const key of this.keys.filter(
      (key) => key in typed && !this.schema.signed.includes(key),
    )) {
      if (hasPlus(typed[key]) && !hasPlus(rules[key])) {
        notes[key] = `${key} is not added to anything. Write its whole value, with no + sign.`;
      }
    }
    return notes;
  }

  /** A preset's name never stands alone for altered rules. @param {Rules} rules */
  label(rules) {
    if (rules.name !== rules.extends) return String(rules.name);
    const [notes, idle] = [this.notes(rules), this.checks.idle(rules)];
    const changes = Object.entries(this.changes(rules))
      .filter(([key]) => key !== "extends" && !(notes[key] && idle[key]))
      .map(([key, value]) => `${key}=${asTyped(value)}`);
    return changes.length ? `${rules.name} with ${changes.join(", ")}` : String(rules.name);
  }

  /** The lines with which a record starts. @param {Rules} rules */
  header(rules) {
    const settings = ["name", ...this.keys].map(
      (key) => `set: ${key}=${escaped(asTyped(rules[key]))}`,
    );
    return ["format: 1", `game: ${this.schema.game}`, `rules: ${rules.extends}`, ...settings];
  }

  /** From text such as `opening=750`. @param {string[]} lines */
  settingsIn(lines) {
    return this.canonical(
      lines.map((line) => {
        const [key, ...value] = line.split("=");
        const text = value.join("=").trim();
        return [key.trim(), unescaped(text.replace(/^"(.*)"$|^'(.*)'$/, "$1$2"))];
      }),
    );
  }

  /** @param {string[]} header */
  fromHeader(header) {
    const after = (/** @type {string} */ start) =>
      header.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
    return this.changed(this.preset(after("rules: ")[0]), this.settingsIn(after("set: ")));
  }

  /** The same wherever play is, under any name. @param {Rules} rules */
  playId(rules) {
    return digest(JSON.stringify(this.keys.map((key) => rules[key])));
  }

  /** @param {Rules} rules */
  id(rules) {
    return digest(this.header(rules).join("\n"));
  }

  /** Its settings, as typed. @param {string} text @param {string} file Its name. */
  readFile(text, file) {
    if (!text.trim())
      throw new Refusal(`The rule file ${file} is empty. Write each rule as key = value.`);
    const settings = this.canonical(Object.entries(readToml(text, file)));
    if (/[./\\]/.test(String(settings.extends))) {
      throw new Refusal(
        `${file} extends another file, which this page cannot open. Make one whole file of them: simfarkle ${this.schema.game} rules --rules ${file} --format toml`,
      );
    }
    return settings;
  }

  /** With only what differs from the preset. @param {Rules} rules */
  toFile(rules, isCommented = true) {
    const lines = Object.entries(this.changes(rules)).flatMap(([key, value]) => {
      const about = this.schema.keys.find((each) => each.key === key)?.about;
      return [
        ...(about && isCommented ? ["", `# ${about}`] : []),
        `${tomlKey(key)} = ${asToml(value)}`,
      ];
    });
    const named =
      isCommented && rules.name === rules.extends ? [`name = ${asToml(rules.name)}`] : [];
    return [...named, ...lines, ""].join("\n");
  }
}
