// Searches the table of Yahtzee's first rolls. Without it, the whole table shows.
"use strict";

(() => {
  /**
   * Whether a roll holds all of these dice, in any order.
   * @param {string} roll
   * @param {string[]} dice
   * @returns {boolean}
   */
  function holds(roll, dice) {
    let left = roll;
    for (const die of dice) {
      if (!left.includes(die)) return false;
      left = left.replace(die, "");
    }
    return true;
  }

  /**
   * @param {number} shown
   * @param {number} all
   * @param {string[]} dice
   * @returns {string}
   */
  function summary(shown, all, dice) {
    if (dice.some((die) => die < "1" || die > "6")) return "A die shows 1 to 6.";
    if (dice.length > 5) return "A roll has only five dice.";
    if (shown === 0) return "No roll matches.";
    return shown === all ? `All ${all} rolls.` : `${shown} of ${all} rolls.`;
  }

  const search = document.getElementById("openings-search");
  const input = document.getElementById("openings-dice");
  const count = document.getElementById("openings-count");
  const list = document.getElementById("openings-list");
  if (!search || !count || !list || !(input instanceof HTMLInputElement)) return;
  const rows = [...list.querySelectorAll("tr")].filter((row) => row.dataset.roll);

  const filter = () => {
    const dice = [...(input.value.match(/\d/g) ?? [])];
    const words = [...(input.value.toLowerCase().match(/[a-z]+/g) ?? [])];
    for (const row of rows) {
      const move = (row.cells[1].textContent ?? "").toLowerCase();
      row.hidden = !holds(row.dataset.roll ?? "", dice) || !words.every((w) => move.includes(w));
    }
    count.textContent = summary(rows.filter((row) => !row.hidden).length, rows.length, dice);
    list.scrollTop = 0;
  };

  input.addEventListener("input", filter);
  // Going back refills the box without an input event.
  window.addEventListener("pageshow", filter);
  search.hidden = false;
})();
