/** The score sheet, and the correction of any turn on it. */

import { turnText } from "../shared/records.js";
import { button, tag } from "../shared/view.js";
import { whole } from "../shared/words.js";
import { page, refusal, textArea } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { View } from "../shared/types" */

/** @param {string} corner @param {string[]} names @param {{ heading: string, cells: View[] }[]} rows @param {number[]} totals */
export function scoreSheet(corner, names, rows, totals) {
  /** @param {{ heading: string, cells: View[] }} row */
  const line = ({ heading, cells }) =>
    tag(
      "tr",
      {},
      tag("th", { scope: "row" }, heading),
      cells.map((cell) => tag("td", {}, cell)),
    );
  const headings = [corner, ...names].map((name) =>
    tag("th", { scope: "col" }, tag("bdi", {}, name)),
  );
  const table = tag(
    "table.sheet",
    {},
    tag("thead", {}, tag("tr", {}, headings)),
    tag("tbody", {}, rows.map(line)),
    tag("tfoot", {}, line({ heading: "Total", cells: totals.map(whole) })),
  );
  return tag("div.wide-table", { tabindex: 0, role: "region", "aria-label": "Score sheet" }, table);
}

/** @param {App} app @param {Session} session */
export function sheetScreen(app, { game, table, names, saved }) {
  return page(
    app,
    "Score sheet",
    game.sheet(table, names, (number) => `#turn/${saved.id}/${number}`),
    tag("p.note", {}, "Tap a score to see its turn, or to correct it."),
    tag("a.button", { href: `#review/${saved.id}` }, "Luck, skill and the record"),
  );
}

/** @param {App} app @param {Session} session */
export function turnScreen(app, session) {
  const [{ game, table, names, saved }, { number }] = [session, app.route];
  if (!table.turns[number]) return sheetScreen(app, session);
  const text = turnText(game, table, number);
  const save = () => {
    app.change(() => session.correct(app.data, number, app.fields.turn ?? text));
    if (!app.refusal) app.go(`#sheet/${saved.id}`, true);
  };
  const round = 1 + Math.floor(number / names.length);
  return page(
    app,
    "Correct a turn",
    textArea(app, "turn", `${names[table.turns[number].seat]}, round ${round}`, text),
    tag(
      "p.note",
      {},
      `Write it with its dice, or as its result alone: ${game.examples}. Later turns stay as they are, and Undo takes this back.`,
    ),
    refusal(app),
    button(".main", save, "Save the correction"),
  );
}
