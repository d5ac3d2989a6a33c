/** Changes to what is already played: other points for a turn, or another box. */

import { turnText } from "../shared/records.js";
import { shortLabel } from "./panel.js";

/** @import { Correction, Game } from "../shared/types" */
/** @import { YahtzeeTable } from "./table.js" */

/** Points alone stay in the turn's box. @param {string} text @param {YahtzeeTable} table @param {number} number */
export function corrected(text, table, number) {
  const { label } = table.book.boxes[table.turns[number].fill?.box ?? 0];
  return /^\d{1,4}$/.test(text) ? `${text} ${label}` : text;
}

/** A box that another turn has filled is swapped for this one's.
 * @param {Game} game @param {YahtzeeTable} table @param {number} number @returns {Correction[]} */
export function otherBoxes(game, table, number) {
  const [{ boxes }, { seat, fill }] = [table.book, table.turns[number]];
  /** @param {number} turn @param {number} from @param {number} to @returns {[number, string]} */
  function moved(turn, from, to) {
    const text = turnText(game, table, turn);
    const end = text.lastIndexOf(boxes[from].label.toLowerCase());
    return [
      turn,
      text.slice(0, end) +
        text.slice(end).replace(boxes[from].label.toLowerCase(), () => boxes[to].label),
    ];
  }
  const own = fill?.box ?? 0;
  return boxes.flatMap(({ label }, box) => {
    const other = table.turnOf(seat, box);
    const turns = [moved(number, own, box), ...(other < 0 ? [] : [moved(other, box, own)])];
    return box === own
      ? []
      : [{ label: `${other < 0 ? "To" : "Swap with"} ${shortLabel(label)}`, turns }];
  });
}
