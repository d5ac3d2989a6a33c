/** The players and the settings, as a new game and one in hand both show them. */

import { checkNames, MOST_PLAYERS, nameKey } from "../shared/typing.js";
import { button, fieldOf, tag } from "../shared/view.js";
import { Refusal } from "../shared/words.js";
import { choices } from "./frame.js";

/** @import { App } from "../shared/app.js" */
/** @import { Player, Settings } from "../shared/types" */

const SEATS = [
  "North",
  "East",
  "South",
  "West",
  "Northeast",
  "Southeast",
  "Southwest",
  "Northwest",
];
const KINDS = { "": "Person", casual: "Casual computer", strong: "Strong computer" };
const INPUTS = { dice: "We enter the dice", result: "We enter results", rolled: "The page rolls" };
const ADVICE = {
  asked: "When asked",
  always: "Always",
  mistakes: "After a mistake",
  never: "Never",
};

/** Those of the last game. @param {App} app @returns {Settings} */
export function usualSettings(app) {
  const input = app.game.dice ? "dice" : "result";
  return app.lastGame()?.saved.settings ?? { advice: "asked", chances: true, input };
}

/** Whoever has no name gets a seat's. @param {Player[]} players */
export function checkedPlayers(players) {
  const taken = players.map(({ name }) => nameKey(name));
  const spare = (/** @type {number} */ seat) =>
    [SEATS[seat], ...SEATS].find((name) => !taken.includes(nameKey(name))) ?? "";
  const named = players.map((player, seat) => {
    const name = player.name.replace(/[\s\p{Cc}]+/gu, " ").trim() || spare(seat);
    taken.push(nameKey(name));
    return { ...player, name };
  });
  checkNames(named.map(({ name }) => name));
  if (named.every(({ computer }) => computer))
    throw new Refusal("At least one player must be a person.");
  return named;
}

/** @param {App} app @param {Player[]} players @param {(players: Player[]) => void} update @param {boolean} mayReseat */
export function playerFields({ game }, players, update, mayReseat) {
  const rows = players.map((player, seat) => {
    const edit = (/** @type {keyof Player} */ key) => (/** @type {Event} */ event) =>
      update(players.with(seat, { ...player, [key]: fieldOf(event).value }));
    const kinds = Object.entries(KINDS).map(([value, label]) => tag("option", { value }, label));
    const earlier = () => update(players.with(seat - 1, player).with(seat, players[seat - 1]));
    const who = `player ${seat + 1}`;
    return tag(
      "div.player",
      {},
      tag("input", {
        value: player.name,
        placeholder: SEATS[seat],
        maxlength: 40,
        autocomplete: "off",
        "aria-label": `Name of ${who}`,
        oninput: edit("name"),
      }),
      game.dice &&
        tag(
          "select",
          { value: player.computer, "aria-label": `Who plays ${who}`, onchange: edit("computer") },
          kinds,
        ),
      mayReseat && [
        button("", earlier, "↑", { "aria-label": `Move ${who} up`, disabled: !seat }),
        button("", () => update(players.toSpliced(seat, 1)), "×", {
          "aria-label": `Remove ${who}`,
          disabled: players.length < 2,
        }),
      ],
    );
  });
  const add = () => update([...players, { name: "", computer: "" }]);
  const more =
    mayReseat && button("", add, "Add a player", { disabled: players.length >= MOST_PLAYERS });
  return tag("fieldset", {}, tag("legend", {}, "Players, in turn order"), rows, more);
}

/** @param {App} app @param {Settings} settings @param {(settings: Settings) => void} update */
export function settingFields({ game }, settings, update) {
  return [
    game.dice && [
      choices("Dice", INPUTS, settings.input, (input) => update({ ...settings, input })),
      choices("Advice", ADVICE, settings.advice, (advice) => update({ ...settings, advice })),
    ],
    choices(
      "Chances of winning",
      { shown: "Shown", hidden: "Hidden" },
      settings.chances ? "shown" : "hidden",
      (chosen) => update({ ...settings, chances: chosen === "shown" }),
    ),
  ];
}
