/** The middle of the screen in Golf: a hole's points, typed or added up from its cards. */

import { upTo } from "../shared/numbers.js";
import { button, fieldOf, tag } from "../shared/view.js";
import { whole } from "../shared/words.js";
import { JOKER, nameOf, pointsOfLayout, RANKS } from "./cards.js";

/** @import { Controls, Entry, Panel } from "../shared/types" */
/** @import { GolfTable } from "./table.js" */

const BY_CARDS = "cards";

/** Cards are entered as the last score was, until the player switches. @param {Controls<GolfTable>} controls */
function isByCards({ table, draft }) {
  return (draft.box || (table.entries.at(-1)?.cards && BY_CARDS)) === BY_CARDS;
}

/** @param {Controls<GolfTable>} controls @param {Entry | null} entry Null while it is not complete. @param {number} points */
function lastRow({ table, draft, sketch, play }, entry, points) {
  const mayBeOut = table.rules.going_out_penalty !== 0 && !table.entered.some(({ out }) => out);
  const score = () => play({ ...entry, ...(draft.out && { out: true }) });
  return tag(
    "div.row",
    {},
    mayBeOut &&
      button("", () => sketch({ out: !draft.out }), "Went out", {
        "aria-pressed": String(Boolean(draft.out)),
      }),
    button(".main", score, entry ? `Score ${whole(points)}` : "Score", { disabled: !entry }),
  );
}

/** @param {Controls<GolfTable>} controls */
function pointKeys(controls) {
  const { draft, sketch, play } = controls;
  /** @param {string} text */
  function typed(text) {
    const sign = text.split(/[-−]/).length % 2 ? "" : "-";
    sketch({
      points:
        sign +
        text
          .replace(/\D/g, "")
          .replace(/^0+(?=\d)/, "")
          .slice(0, 4),
    });
  }
  const points = Number.parseInt(draft.points, 10) + 0;
  const entry = Number.isNaN(points) ? null : { points };
  const tray = tag("input.points", {
    "aria-label": "Points",
    placeholder: "This hole's points",
    inputmode: "none",
    autocomplete: "off",
    "data-first": true,
    value: draft.points,
    oninput: (/** @type {Event} */ event) => typed(fieldOf(event).value),
    onkeydown: (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter") play({ ...entry, ...(draft.out && { out: true }) });
    },
  });
  const keys = [..."1234567890−"].map((key) =>
    button("", () => typed(draft.points + key), key, { "data-repeats": key !== "−" }),
  );
  return { tray, body: [tag("div.keys", {}, keys), lastRow(controls, entry, points)] };
}

/** @param {Controls<GolfTable>} controls */
function cardKeys(controls) {
  const { table, draft, sketch } = controls;
  const [{ rules, slots }, cards] = [table, draft.faces];
  const layout = upTo(slots).map((slot) =>
    tag(
      "span",
      { "aria-current": slot === cards.length && "true" },
      nameOf(cards[slot] ?? "").replace("Joker", "★"),
    ),
  );
  const keys = [...RANKS, ...(rules.jokers ? JOKER : "")].map((card) =>
    button("", () => sketch({ faces: cards + card }), nameOf(card), {
      disabled: cards.length === slots,
      "data-repeats": true,
    }),
  );
  const isWhole = cards.length === slots;
  const score = lastRow(
    controls,
    isWhole ? { cards } : null,
    isWhole ? pointsOfLayout(rules, cards) : 0,
  );
  const tray = tag("div.layout", { style: `--columns: ${rules.columns}` }, layout);
  return { tray, body: [tag("div.ranks", {}, keys), score] };
}

/** @param {Controls<GolfTable>} controls @returns {Panel} */
export function golfPanel(controls) {
  const [{ table, sketch }, byCards] = [controls, isByCards(controls)];
  const other = () => sketch({ box: byCards ? "points" : BY_CARDS, faces: "", points: "" });
  const before = table.rules.going_out_penalty ? ", before any penalty" : "";
  return {
    status: `Score for hole ${table.holes + 1} of ${table.rules.holes}${before}`,
    action: button("", other, byCards ? "Type points" : "Add up cards"),
    ...(byCards ? cardKeys(controls) : pointKeys(controls)),
  };
}
