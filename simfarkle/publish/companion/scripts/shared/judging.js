/** From a solved turn to ranked moves, and to the luck and loss of each. No screens. */

import { sum } from "./numbers.js";

/** @import { Adviser, Advice, Decision, Outlook, Table, Turn } from "./types" */

const MARKS = ["doubtful", "bad", "very bad"];
/** Losses below these may come from the rounding of the page's tables. */
const FINEST = { wins: 5e-5, points: 0.005 };

/** @template {Decision} D @param {Turn<D>} turn */
export function openDecision(turn) {
  const last = turn.decisions.at(-1);
  return last && last.made < 0 ? last : null;
}

/** @param {Outlook} outlook @param {Decision} decision @returns {Advice} */
export function rank(outlook, decision) {
  const [values, ties] = [outlook.values(decision), outlook.tieBreaks?.(decision)];
  const best = Math.max(...values);
  const ranked = decision.moves
    .map((move, n) => ({ move, value: values[n], loss: best - values[n], tie: ties?.[n] ?? 0 }))
    .sort((a, b) => Math.round(1e12 * a.loss) - Math.round(1e12 * b.loss) || b.tie - a.tie);
  return { outlook, ranked };
}

/** @param {Outlook} outlook @param {number} loss */
export function isMistake(outlook, loss) {
  return loss > Math.max(outlook.error, FINEST[outlook.aim]);
}

/** @param {Outlook} outlook @param {Decision} decision One that has been made. */
export function verdictOn(outlook, decision) {
  const { ranked } = rank(outlook, decision);
  const made = ranked.find(({ move }) => move === decision.moves[decision.made]) ?? ranked[0];
  const passed = outlook.limits.filter((limit) => made.loss >= limit).length;
  const mark = (isMistake(outlook, made.loss) && MARKS[passed - 1]) || "";
  return { outlook, decision, made, best: ranked[0], mark };
}

/** The mover's value as the turn stands. @param {Outlook} outlook @param {Turn} turn */
export function valueNow(outlook, turn) {
  const last = turn.decisions.at(-1);
  if (!last) return outlook.start;
  const values = outlook.values(last);
  return last.made < 0 ? Math.max(...values) : values[last.made];
}

/** Whether a move is right for the win, and beats the best for points at it.
 * @param {Outlook} wins @param {ReturnType<typeof verdictOn>} forPoints */
function isForTheWin(wins, { decision, best }) {
  const { made } = verdictOn(wins, decision);
  const otherwise = wins.values(decision)[decision.moves.indexOf(best.move)];
  return made.value > otherwise + 1e-12 && !isMistake(wins, made.loss);
}

/** @param {Adviser} adviser @param {Turn} turn @param {number} number */
export function stepsOf(adviser, turn, number) {
  if (!turn.decisions.length) return [];
  const outlook = adviser.judge(turn);
  let before = outlook.start;
  return turn.decisions.map((decision) => {
    const verdict = verdictOn(outlook, decision);
    const luck = turn.endingOnly ? 0 : verdict.best.value - before;
    before = verdict.made.value;
    const advised = adviser.advise(turn);
    const differs = advised.aim !== outlook.aim;
    const forTheWin = differs && isForTheWin(advised, verdict);
    const byWins = differs ? verdictOn(advised, decision) : null;
    return { ...verdict, luck, forTheWin, byWins, number, seat: turn.seat };
  });
}

/** @param {ReturnType<typeof verdictOn>} one @param {ReturnType<typeof verdictOn>} other */
function byLoss(one, other) {
  return other.made.loss - one.made.loss;
}

/** @param {Table} table @param {ReturnType<typeof stepsOf>} steps Of all its turns. */
export function accountsOf(table, steps) {
  return table.scores.map((_, seat) => {
    const own = steps.filter((step) => step.seat === seat);
    const turns = table.turns.filter((turn) => turn.seat === seat);
    const losing = own.filter(({ outlook, made }) => isMistake(outlook, made.loss));
    const whole = own.filter((step) => table.turns[step.number].noted);
    return {
      luck: sum(own.map((step) => step.luck)),
      loss: sum(own.map((step) => step.made.loss)),
      forTheWin: sum(losing.filter((step) => step.forTheWin).map((step) => step.made.loss)),
      decisions: own.filter((step) => step.decision.moves.length > 1).length,
      // Skill is compared on these two, since they alone have all their dice noted.
      wholeLoss: sum(whole.map((step) => (step.forTheWin ? 0 : step.made.loss))),
      wholeDecisions: whole.filter((step) => step.decision.moves.length > 1).length,
      turns: turns.length,
      noted: turns.filter((turn) => turn.noted).length,
      endings: turns.filter((turn) => turn.endingOnly).length,
      // What was called a mistake at the table is one here too, even if it cost no points.
      worst: [
        ...own
          .flatMap((step) => (step.byWins?.mark ? { ...step, ...step.byWins } : []))
          .sort(byLoss),
        ...losing.filter((step) => !step.forTheWin && !step.byWins?.mark).sort(byLoss),
      ],
    };
  });
}
