// Ranks the moves of a Farkle roll by looking them up in ADVISER, which Python exported.
"use strict";

(() => {
  const byId = (id) => document.getElementById(id);
  const total = byId("turn-total");
  const situation = byId("situation");
  let roll = [];

  function rankedMoves(sortedRoll, turnTotal, before) {
    const moves = [];
    for (const [keep, points, dice, phase] of ADVISER.keeps[sortedRoll]) {
      const after = points >= before.changesFrom ? ADVISER.situations[before.changesTo] : before;
      for (const action of ["bank", "roll"]) {
        const value = after[action][(turnTotal + points) / ADVISER.step][phase];
        if (value !== null) moves.push({ keep, action, dice, value });
      }
    }
    return moves.sort((first, second) => second.value - first.value);
  }

  function written(number, decimals = 0) {
    return number.toLocaleString("en-US", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      roundingMode: "halfEven",
    });
  }

  function inWords({ action, dice, value }) {
    if (action === "roll") return dice === 1 ? "roll 1 die" : `roll ${dice} dice`;
    return value ? `bank ${written(value)}` : "end the turn with nothing";
  }

  function typedTotal() {
    const text = total.value.trim();
    return /^(\d*|\d{1,3}(,\d{3})+)$/.test(text) ? Number(text.replaceAll(",", "")) : NaN;
  }

  function fault(turnTotal) {
    if (Number.isNaN(turnTotal)) return "Type the turn total as a whole number, such as 350.";
    if (turnTotal > ADVISER.highest) {
      return `The tables go up to a turn total of ${written(ADVISER.highest)}.`;
    }
    if (turnTotal % ADVISER.step) return `These rules score in steps of ${written(ADVISER.step)}.`;
    return "";
  }

  function picture(face) {
    return byId(`add-${face}`).firstElementChild.cloneNode(true);
  }

  function rolledDie(face, place) {
    const button = document.createElement("button");
    button.type = "button";
    button.setAttribute("aria-label", `Remove a ${face}`);
    button.append(picture(face));
    button.addEventListener("click", () => {
      roll.splice(place, 1);
      show();
      byId(`add-${face}`).focus({ preventScroll: true });
    });
    return button;
  }

  function moveRow(move, best) {
    const row = document.createElement("tr");
    const kept = document.createElement("span");
    kept.className = "kept";
    kept.setAttribute("role", "img");
    kept.setAttribute("aria-label", [...move.keep].join(" "));
    kept.append(...[...move.keep].map(picture));
    const cells = [kept, inWords(move), written(move.value, 2), written(best.value - move.value, 2)];
    for (const content of cells) row.insertCell().append(content);
    return row;
  }

  function show() {
    const turnTotal = typedTotal();
    const problem = fault(turnTotal);
    let verdict = problem || "Tap the dice that you rolled.";
    let moves = [];
    if (!problem && roll.length) {
      const sorted = [...roll].sort().join("");
      moves = rankedMoves(sorted, turnTotal, ADVISER.situations[situation.value]);
      verdict = moves.length
        ? `Keep ${[...moves[0].keep].join(" ")} and ${inWords(moves[0])}.`
        : "Farkle: nothing scores, and the turn is over.";
      verdict = ADVISER.verdicts[sorted] ?? verdict;
    }
    total.setAttribute("aria-invalid", Boolean(problem));
    byId("roll").replaceChildren(...roll.map(rolledDie));
    byId("verdict").textContent = verdict;
    byId("moves").hidden = !moves.length;
    byId("moves").tBodies[0].replaceChildren(...moves.map((move) => moveRow(move, moves[0])));
  }

  function nudge(steps) {
    const level = Math.floor((typedTotal() || 0) / ADVISER.step) + steps;
    total.value = Math.min(Math.max(level * ADVISER.step, 0), ADVISER.highest);
    show();
  }

  for (const button of byId("faces").children) {
    button.addEventListener("click", () => {
      if (roll.length < ADVISER.dice) roll.push(button.value);
      show();
    });
  }
  byId("clear").addEventListener("click", () => {
    roll = [];
    show();
  });
  byId("less").addEventListener("click", () => nudge(-1));
  byId("more").addEventListener("click", () => nudge(1));
  total.addEventListener("input", show);
  situation.addEventListener("change", show);
  situation.append(...ADVISER.situations.map(({ label }, index) => new Option(label, index)));
  situation.parentElement.hidden = ADVISER.situations.length === 1;
  byId("ignored").textContent = ADVISER.ignored;
  byId("adviser-panel").hidden = false;
  show();
})();
