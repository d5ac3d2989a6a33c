/** What every screen has around it, and the fields of its forms. */

import { button, fieldOf, tag } from "../shared/view.js";

/** @import { App } from "../shared/app.js" */
/** @import { View } from "../shared/types" */

/** @param {App} app */
export function warning(app) {
  return tag("p.warning", { role: "alert" }, app.shelf.trouble);
}

/** A screen that scrolls. @param {App} app @param {string} title @param {View[]} body */
export function page(app, title, ...body) {
  const id = app.session?.saved.id;
  const [href, place] = id ? [`#play/${id}`, "Game"] : ["#games", "Games"];
  const back = tag(
    "a.button",
    { href },
    tag("span", {}, tag("span", { "aria-hidden": "true" }, "‹ "), place),
  );
  return [
    tag("header", {}, app.route.screen !== "games" && back, tag("h1", { tabindex: -1 }, title)),
    warning(app),
    tag("main.page", { "data-key": location.hash }, body),
  ];
}

/** @param {App} app */
export function refusal(app) {
  return tag("p.refusal", { role: "alert" }, app.refusal);
}

/** @param {App} app */
export function notice(app) {
  return tag("p.notice", { role: "status" }, app.notice);
}

/** A form's value, and how to change it. @template T @param {App} app @param {string} name @param {() => T} initial
 * @returns {[T, (value: T) => void]} */
export function field(app, name, initial) {
  /** @param {T} value */
  const update = (value) =>
    app.attempt(() => {
      app.fields[name] = JSON.stringify(value);
    });
  return [app.fields[name] ? JSON.parse(app.fields[name]) : initial(), update];
}

export const AS_TYPED = {
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/** @param {App} app @param {string} name @param {string} label @param {string} initial */
export function textArea(app, name, label, initial = "") {
  const oninput = (/** @type {Event} */ event) =>
    app.attempt(() => {
      app.fields[name] = fieldOf(event).value;
    });
  const value = app.fields[name] ?? initial;
  return tag("label", {}, label, tag("textarea", { rows: 4, value, oninput, ...AS_TYPED }));
}

/**
 * @template {string} T
 * @param {View} legend @param {Record<T, string>} labels @param {T} chosen @param {(value: T) => void} choose
 */
export function choices(legend, labels, chosen, choose) {
  const values = /** @type {T[]} */ (Object.keys(labels));
  const buttons = values.map((value) =>
    button("", () => choose(value), labels[value], { "aria-pressed": String(value === chosen) }),
  );
  return tag("fieldset", {}, tag("legend", {}, legend), tag("div.choices", {}, buttons));
}
