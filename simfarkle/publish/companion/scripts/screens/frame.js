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

/** @param {App} app @param {string} name @param {string} label @param {string} initial */
export function textArea(app, name, label, initial = "") {
  const oninput = (/** @type {Event} */ event) => {
    app.fields[name] = fieldOf(event).value;
  };
  const asTyped = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  const value = app.fields[name] ?? initial;
  return tag("label", {}, label, tag("textarea", { rows: 4, value, oninput, ...asTyped }));
}

/**
 * @template {string} T
 * @param {string} legend @param {Record<T, string>} labels @param {T} chosen @param {(value: T) => void} choose
 */
export function choices(legend, labels, chosen, choose) {
  const values = /** @type {T[]} */ (Object.keys(labels));
  const buttons = values.map((value) =>
    button("", () => choose(value), labels[value], { "aria-pressed": String(value === chosen) }),
  );
  return tag("fieldset", {}, tag("legend", {}, legend), tag("div.choices", {}, buttons));
}
