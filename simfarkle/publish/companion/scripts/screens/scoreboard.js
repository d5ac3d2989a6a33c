/** Everybody's score, and their chance of winning. */

import { valueNow } from "../shared/judging.js";
import { tag } from "../shared/view.js";
import { percent, whole } from "../shared/words.js";

/** @import { Session } from "../shared/session.js" */

/** @param {Session} session */
function chancesNow({ adviser, table, saved }) {
  if (!adviser || !saved.settings.chances || table.winners.length) return null;
  return adviser.chances(table.turn, valueNow(adviser.advise(table.turn), table.turn));
}

/** @param {Session} session */
export function scoreboard(session) {
  const [{ table, names, game }, chances] = [session, chancesNow(session)];
  const seats = table.scores.map((score, seat) => {
    const lit = table.winners.length ? table.winners.includes(seat) : seat === table.turn.seat;
    const remark = !table.winners.length && game.remark(table, seat);
    return tag(
      "li",
      { "aria-current": lit && "true" },
      tag("bdi", {}, names[seat]),
      tag("b", {}, whole(score)),
      chances && tag("small.chance", {}, percent(chances[seat]), tag("span.unseen", {}, " to win")),
      remark && tag("small.remark", {}, remark),
    );
  });
  const columns = names.length > 4 ? Math.ceil(names.length / 2) : names.length;
  return tag("ol.board", { "aria-label": "Scores", style: `--columns: ${columns}` }, seats);
}
