/** The score sheet, and the correction of any turn on it. */

import { turnText } from "../shared/records.js";
import { button, tag } from "../shared/view.js";
import { listed, refusalOf, toldApart, whole } from "../shared/words.js";
import { notice, page, refusal, textArea } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Correction, View } from "../shared/types" */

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
  const headings = [corner, ...toldApart(names)].map((name) =>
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
    notice(app),
    game.sheet(table, names, (number) => `#turn/${saved.id}/${number}`),
    tag("p.note", {}, "Tap a score to see its turn, or to correct it."),
    game.dice && tag("a.button", { href: `#review/${saved.id}` }, "Luck, skill and the record"),
  );
}

/** Every score that it would change, since a later turn may build on this one.
 * @param {App} app @param {Session} session @param {Correction["turns"]} turns */
function outcomeOf(app, session, turns) {
  let words = "";
  const why = refusalOf(() => {
    const { scores } = app.open(session.correct(app.data, turns)).table;
    const changes = session.table.scores.flatMap((before, seat) =>
      before === scores[seat]
        ? []
        : `${session.names[seat]} from ${whole(before)} to ${whole(scores[seat])}`,
    );
    words = changes.length ? `This takes ${listed(changes)}.` : "This changes no total.";
  });
  return { words, why };
}

/** @param {App} app @param {Session} session */
export function turnScreen(app, session) {
  const [{ game, table, names, saved }, { number }] = [session, app.route];
  if (!table.turns[number]) return sheetScreen(app, session);
  const text = turnText(game, table, number, names);
  /** @type {Correction["turns"]} */
  const typed = [[number, app.fields.turn ?? text]];
  /** @param {Correction["turns"]} turns */
  const saving = (turns) => () => {
    const { words } = outcomeOf(app, session, turns);
    app.change(() => session.correct(app.data, turns));
    if (app.refusal) return;
    app.go(`#sheet/${saved.id}`, true);
    app.tell(`${words} Undo takes it back.`);
  };
  const others = (game.corrections?.(table, number) ?? [])
    .filter(({ turns }) => !refusalOf(() => session.correct(app.data, turns)))
    .map(({ label, turns }) => button("", saving(turns), label));
  return page(
    app,
    "Correct a turn",
    textArea(app, "turn", session.turnName(number), text),
    tag("p.note", {}, `Write it as in ${game.examples}.`),
    tag("p.notice", { role: "status" }, app.fields.turn && outcomeOf(app, session, typed).words),
    refusal(app),
    button(".main", saving(typed), "Save the correction"),
    tag("div.pairs", {}, others),
  );
}
