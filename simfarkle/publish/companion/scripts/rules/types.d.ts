import type { Rules } from "./rulebook.js";

/** How a key's value is read. One that is `text` has a parser of its own. */
export type Form =
  | { kind: "whole"; low: number; high: number }
  | { kind: "choice"; choices: string[] }
  | { kind: "switch" }
  | { kind: "text" };

export interface Key {
  key: string;
  about: string;
  /** Of the group that it starts, if any. */
  heading: string;
  form: Form;
}

/** What Python's `Rules` say of themselves. See `schema.py`. */
export interface Schema {
  game: string;
  keys: Key[];
  /** Those that families differ on most. */
  first: string[];
  tables: string[];
  signed: string[];
  not_keys: Record<string, string>;
  presets: Record<string, { about: string; rules: Rules }>;
}

/** What a game's rules need beyond their schema. All throw a `Refusal` at what they cannot take. */
export interface RuleChecks {
  /** `rules` has the keys before this one as they are now, and this one as it was. */
  parsers: Record<string, (value: unknown, key: string, rules: Rules, preset: Rules) => unknown>;
  /** The keys that follow from others, unless they are given. */
  following?(rules: Rules, below: Rules): Rules;
  check(rules: Rules): void;
  /** The keys that have no effect, each with what it needs. */
  idle(rules: Rules): Record<string, string>;
  senseless?(rules: Rules): Record<string, string>;
  /** Where that is not just whether it is 0, false or none. */
  isOff?(key: string, value: unknown): boolean | undefined;
}
