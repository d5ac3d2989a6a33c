/** Names, dice and counts as people type them. It reads them as `review` does. */

import { Refusal } from "./words.js";

export const MOST_PLAYERS = 8;
const LONGEST_NAME = 200;
export const DICE = String.raw`\[[^\]]*\]|\([^)]*\)|[0-9](?:[-\s]*[0-9])*`;

/** Without what case or a phone's keyboard would add. @param {string} text */
export function plain(text) {
  return text
    .normalize("NFKC")
    .replace(/[⚀-⚅]/g, (die) => String(1 + "⚀⚁⚂⚃⚄⚅".indexOf(die)))
    .replace(/\p{Cf}|\ufe0e|\ufe0f/gu, "")
    .replace(/[\u2010–—−]/g, "-")
    .replace(/[、،]/g, ",")
    .replaceAll("’", "'")
    .toUpperCase()
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim();
}

/** @param {string} text */
export function unquoted(text) {
  const inner = /^["“„](.*)["“”]$/s.exec(text.trim())?.[1];
  const letter = (/** @type {string} */ code) => String.fromCharCode(Number(`0x${code.slice(2)}`));
  return (
    inner?.replaceAll('""', '"').replace(/\\u[0-9a-f]{4}/gi, letter) ??
    text.replace(/\s+/g, " ").trim()
  );
}

/** The same for every way of typing one name. @param {string} name */
export function nameKey(name) {
  return plain(name).replaceAll(" ", "");
}

/** @param {string[]} names */
export function checkNames(names) {
  if (names.length < 1 || names.length > MOST_PLAYERS) {
    throw new Refusal(`A game has 1 to ${MOST_PLAYERS} players, not ${names.length}.`);
  }
  const keys = names.map(nameKey);
  names.forEach((name, seat) => {
    if (!keys[seat] || [...name].length > LONGEST_NAME) {
      throw new Refusal(`Each name must have 1 to ${LONGEST_NAME} characters.`);
    }
    if (keys.indexOf(keys[seat]) < seat) {
      throw new Refusal(`Two players are called “${name}”. Tell them apart.`);
    }
  });
}

/** @param {string} text What `DICE` found. */
export function readDice(text) {
  const faces = text.replace(/^\[(.*)\]$|^\((.*)\)$/, "$1$2").replace(/[-\s,;]/g, "");
  if (!/^[1-6]+$/.test(faces)) {
    throw new Refusal(`Cannot read “${text}” as dice. Each die is a face from 1 to 6.`);
  }
  return faces;
}

/** NaN if it is none. @param {string} text As in 1,500 or 2k. */
export function readCount(text) {
  const thousands = /^(\d+(?:\.\d+)?) ?k$/.exec(text);
  if (thousands) return Math.round(1000 * Number(thousands[1]));
  const isCount = /^-?(\d+|\d{1,3}([,.' _]\d{3})+)$/.test(text);
  return isCount ? Number(text.replace(/[^-\d]/g, "")) : Number.NaN;
}
