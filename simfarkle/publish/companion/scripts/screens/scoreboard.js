/** Everybody's score, and their chance of winning. */

import { valueNow } from "../shared/judging.js";
import { tag } from "../shared/view.js";
import { percent, toldApart, whole } from "../shared/words.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */

/** @param {App} app @param {Session} session */
function chancesNow(app, { adviser, game, book, table, saved }) {
  if (!saved.settings.chances || table.winners.length) return null;
  if (game.cards) return game.cards.chances(table, app.data, app.solutionsFor(book));
  return adviser?.chances(table.turn, valueNow(adviser.advise(table.turn), table.turn));
}

/** @param {App} app @param {Session} session */
export function scoreboard(app, session) {
  const [{ table, names, game }, chances] = [session, chancesNow(app, session)];
  const seats = table.scores.map((score, seat) => {
    const lit = table.winners.length ? table.winners.includes(seat) : seat === table.turn.seat;
    const remark = !table.winners.length && game.remark(table, seat);
    return tag(
      "li",
      { "aria-current": lit && "true" },
      tag("bdi", {}, toldApart(names)[seat]),
      tag("b", {}, whole(score)),
      chances && tag("small.chance", {}, percent(chances[seat]), tag("span.unseen", {}, " to win")),
      remark && tag("small.remark", {}, remark),
    );
  });
  const columns = names.length > 4 ? Math.ceil(names.length / 2) : names.length;
  return tag("ol.board", { "aria-label": "Scores", style: `--columns: ${columns}` }, seats);
}
