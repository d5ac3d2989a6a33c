/** A rule file as the end of an address. It has a check, since half a file is a rule file too. */

import { Refusal } from "../shared/words.js";
import { digest } from "./rulebook.js";

/** @param {string} code */
function checkOf(code) {
  return digest(code).slice(-6);
}

/** It has only such characters as no messenger takes for the end of a link. @param {string} file */
export function asLink(file) {
  const bytes = String.fromCharCode(...new TextEncoder().encode(file));
  const code = btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `1${code}${checkOf(code)}`;
}

/** @param {string} link */
export function fileIn(link) {
  const [, format, code = "", check] = /^(\d)([\w-]*)(\w{6})\W*$/.exec(link) ?? [];
  if (check !== checkOf(code))
    throw new Refusal("This link to some rules is cut short. Ask for it again.");
  if (format !== "1") throw new Refusal("A newer version of this page made this link.");
  const bytes = atob(code.replaceAll("-", "+").replaceAll("_", "/"));
  return new TextDecoder().decode(Uint8Array.from(bytes, (letter) => letter.charCodeAt(0)));
}
