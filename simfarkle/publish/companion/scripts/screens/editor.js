/** Rules as a form, made from the keys' own descriptions. */

import { asTyped } from "../rules/toml.js";
import { fieldOf, tag } from "../shared/view.js";
import { capital } from "../shared/words.js";
import { AS_TYPED, choices } from "./frame.js";

/** @import { Rulebook, Rules } from "../rules/rulebook.js" */
/** @import { Key } from "../rules/types" */

/** @param {string} name Of a key, or of a choice. */
export function inWords(name) {
  return capital(name.replace(/[-_]/g, " "));
}

/** @param {Key} key @param {unknown} value @param {string} note @param {(value: unknown) => void} set */
function keyField({ key, about, form }, value, note, set) {
  const [title, text] = [inWords(key), asTyped(value)];
  const label = [title, " ", tag("small", {}, about)];
  const warning = tag("p.refusal", {}, note);
  if (form.kind === "switch" || form.kind === "choice") {
    const labels =
      form.kind === "switch"
        ? { true: "Yes", false: "No" }
        : Object.fromEntries(form.choices.map((choice) => [choice, inWords(choice)]));
    return tag("div.key", { "data-key": key }, choices(label, labels, text, set), warning);
  }
  const oninput = (/** @type {Event} */ event) => set(fieldOf(event).value);
  const inputmode = form.kind === "whole" && form.low >= 0 && "numeric";
  const input = tag("input", { name: key, value: text, inputmode, oninput, ...AS_TYPED });
  return tag("div.key", { "data-key": key }, tag("label", {}, tag("b", {}, label), input), warning);
}

/**
 * @param {Rulebook} rulebook @param {Rules} settings As typed. @param {Rules | null} rules What they make, if anything.
 * @param {(settings: Rules) => void} update
 */
export function editor(rulebook, settings, rules, update) {
  const { first, keys } = rulebook.schema;
  const [notes, below] = [
    rules ? rulebook.notes(rules, settings) : {},
    rules ?? rulebook.preset(settings.extends),
  ];
  /** @param {Key} own */
  function fieldFor(own) {
    const { key } = own;
    const isTyping = typeof settings[key] === "string" && ["whole", "text"].includes(own.form.kind);
    const value = isTyping || !rules ? (settings[key] ?? below[key]) : rules[key];
    return keyField(own, value, notes[key] ?? "", (typed) => update({ ...settings, [key]: typed }));
  }
  // The table itself says how many play.
  const rest = keys.map((own) => [
    own.heading && tag("h2", {}, own.heading),
    ![...first, "players"].includes(own.key) && fieldFor(own),
  ]);
  return [
    first.flatMap((name) => keys.filter(({ key }) => key === name).map(fieldFor)),
    tag("details", {}, tag("summary", {}, "Every other rule"), tag("div.stack", {}, rest)),
  ];
}

/** To read, not to change. @param {Rulebook} rulebook @param {Rules} rules */
export function ruleList(rulebook, rules) {
  const idle = rulebook.checks.idle(rules);
  const rows = rulebook.schema.keys
    .filter(({ key }) => !idle[key])
    .map(({ key, about }) => {
      const value =
        typeof rules[key] === "boolean" ? ["no", "yes"][Number(rules[key])] : asTyped(rules[key]);
      return tag("div", {}, tag("dt", {}, `${inWords(key)}: ${value}`), tag("dd.note", {}, about));
    });
  return tag("dl.rules", {}, rows);
}
