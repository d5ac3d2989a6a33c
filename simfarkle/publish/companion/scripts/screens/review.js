/** After a game, or during one: luck, skill, the worst moves, and the record. */

import { accountsOf, stepsOf } from "../shared/judging.js";
import { leaders, upTo } from "../shared/numbers.js";
import { tag } from "../shared/view.js";
import { amount, cost, counted, listed, percent, whole } from "../shared/words.js";
import { lineChart } from "./chart.js";
import { page } from "./frame.js";
import { recordSection } from "./records.js";
import { sheetScreen } from "./sheet.js";

/** @import { App } from "../shared/app.js" */
/** @import { Session } from "../shared/session.js" */
/** @import { Adviser, Aim, Outlook } from "../shared/types" */
/** @typedef {ReturnType<typeof accountsOf>} Accounts */

const WORST = 3;

/** It compares those who noted half their turns or more, and had a choice in them. Losses are
 * scaled to the least share noted, so that nobody gains or loses by noting fewer.
 * @param {string[]} names @param {Accounts} accounts @param {Outlook} outlook */
function verdict(names, accounts, { limits, error }) {
  const shares = accounts.map(({ noted, turns }) => noted / turns);
  const seats = upTo(names.length).filter((n) => accounts[n].wholeDecisions && shares[n] >= 0.5);
  const word = names.length > 2 ? "best" : "better";
  if (names.length < 2) return "";
  if (seats.length < 2) return `Too few moves are noted to say who played ${word}.`;
  const least = Math.min(...seats.map((seat) => shares[seat]));
  const rates = seats.map((seat) => (accounts[seat].wholeLoss * least) / shares[seat]);
  const best = seats.filter((_, n) => rates[n] < Math.min(...rates) + Math.max(limits[0], error));
  const luckiest = seats[leaders(seats.map((seat) => accounts[seat].luck))[0]];
  const skill = best.length === seats.length ? "about equally well" : word;
  const among = seats.length < names.length ? `Of ${listed(seats.map((n) => names[n]))}, ` : "";
  return `${among}${listed(best.map((seat) => names[seat]))} played ${skill}. ${names[luckiest]} had the ${word} dice.`;
}

/** @param {string} name @param {number} score @param {Accounts[number]} account @param {Aim} aim @param {number} players */
function accountCard(name, score, account, aim, players) {
  const { luck, loss, decisions, turns, noted, endings, forTheWin } = account;
  const diceless = turns - noted - endings;
  const figures = [
    ["Score", whole(score)],
    ["Luck", noted || luck ? `${luck < 0 ? "−" : "+"}${amount(aim, Math.abs(luck))}` : "Not noted"],
    [`Lost in ${counted(decisions, "decision")}`, amount(aim, loss)],
  ];
  const worst = account.worst
    .slice(0, WORST)
    .map(({ number, decision, made, best, mark, outlook }) => {
      const lost =
        cost(outlook.aim, made.loss) + (outlook.aim === aim ? "" : " of the chance of winning");
      const where = `Round ${1 + Math.floor(number / players)}${mark && `, ${mark}`} (${lost})`;
      return tag(
        "li",
        {},
        tag("b", {}, where),
        `: ${decision.situation}, chose to ${made.move.words}; best was to ${best.move.words}.`,
      );
    });
  return tag(
    "section.account",
    {},
    tag("h2", {}, tag("bdi", {}, name)),
    tag(
      "dl",
      {},
      figures.map(([term, figure]) => tag("div", {}, tag("dt", {}, term), tag("dd", {}, figure))),
    ),
    worst.length ? tag("ol", {}, worst) : decisions > 0 && tag("p", {}, "No mistakes."),
    forTheWin > 0 &&
      tag("p.note", {}, `${cost(aim, forTheWin)} of the loss went on playing for the win.`),
    endings > 0 &&
      tag(
        "p.note",
        {},
        `Read as final dice, with only the box judged: ${counted(endings, "turn")}.`,
      ),
    diceless > 0 && tag("p.note", {}, `Not judged: ${counted(diceless, "turn")} without dice.`),
  );
}

/** @param {Session} session @param {Adviser} adviser */
function chancesChart({ table, names }, adviser) {
  const turns = table.winners.length ? table.turns : [...table.turns, table.turn];
  const chances = turns.map((turn) => adviser.chances(turn, adviser.advise(turn).start) ?? []);
  if (!chances[0].length) return null;
  const { winners } = table;
  if (winners.length)
    chances.push(names.map((_, seat) => Number(winners.includes(seat)) / winners.length));
  return lineChart("Chances of winning, turn by turn", names, chances, [0, 0.5, 1], percent);
}

/** @param {Session} session @param {Adviser} adviser */
function judgement(session, adviser) {
  const { table, names } = session;
  const accounts = accountsOf(
    table,
    table.turns.flatMap((turn, number) => stepsOf(adviser, turn, number)),
  );
  const outlook = adviser.judge(table.turns[0]);
  const unit = outlook.aim === "wins" ? "chances of winning" : "points";
  const hasDice = accounts.some(({ noted, decisions }) => noted || decisions);
  const words = accounts.some(({ noted }) => noted)
    ? verdict(names, accounts, outlook)
    : "No turn has all its dice noted, so luck cannot be told from skill.";
  const meaning = `Luck is what the rolls gave, and a loss is what a move gave away. Both are ${outlook.error ? "estimates, " : ""}in ${unit}.`;
  return [
    tag("p.verdict", {}, words),
    chancesChart(session, adviser),
    hasDice && tag("p.note", {}, meaning),
    hasDice &&
      accounts.map((account, seat) =>
        accountCard(names[seat], table.scores[seat], account, outlook.aim, names.length),
      ),
  ];
}

/** @param {App} app @param {Session} session */
export function reviewScreen(app, session) {
  if (!app.game.dice) return sheetScreen(app, session);
  const { adviser, table } = session;
  const why = adviser ? "No turn has been played yet." : app.aboutAdvice(session);
  const body = adviser && table.turns.length ? judgement(session, adviser) : tag("p", {}, why);
  const { progress } = app.solutionsFor(session.book);
  const working = progress !== null && `Still working out the figures: ${percent(progress)} done.`;
  return page(
    app,
    "Luck and skill",
    tag("p.working", {}, working),
    body,
    recordSection(app, session),
  );
}
