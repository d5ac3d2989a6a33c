/** The rules of a new game: a preset, a saved set, a link or a file; and saving them as those. */

import { asLink, fileIn } from "../rules/links.js";
import { button, fieldOf, tag } from "../shared/view.js";
import { capital, Refusal, refusalOf } from "../shared/words.js";
import { editor } from "./editor.js";
import { download, fileField, sending } from "./files.js";
import { notice } from "./frame.js";

/** @import { Rules } from "../rules/rulebook.js" */
/** @import { App } from "../shared/app.js" */

const MOST_MEGABYTES = 0.1;
const OTHER = "other";

/** What some settings make, or why they make nothing. @param {App} app @param {Rules} settings */
export function loaded({ library }, settings) {
  /** @type {{ rules: Rules | null, why: string }} */
  const outcome = { rules: null, why: "" };
  outcome.why = refusalOf(() => {
    outcome.rules = library.rulebook.load(settings);
  });
  return outcome;
}

/** @param {App} app @param {string} text @param {string} file @param {string} [name] Unless it has one. */
function settingsIn({ library: { rulebook } }, text, file, name) {
  const typed = rulebook.readFile(text, file);
  const rules = rulebook.load(name ? { name, ...typed } : typed);
  return { ...typed, ...rulebook.changes(rules) };
}

/** Those of the link that was opened, or of the last game, or the site's. @param {App} app */
export function firstSettings(app) {
  const { rulebook, usual } = app.library;
  if (app.route.screen === "rules") {
    try {
      return settingsIn(app, fileIn(app.route.id), "of this link");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      app.refusal = error.message;
    }
  }
  const last = app.lastGame();
  // Whoever played by the site's rules goes on with the site's, once others are published.
  return rulebook.changes(last?.saved.isOwnRules ? last.book.rules : usual.rules);
}

/** @param {App} app @param {Rules} rules */
export function rulesInALine({ game }, rules) {
  return `${capital(game.inALine(rules).filter(Boolean).join("; "))}.`;
}

/** @param {App} app @param {Rules | null} rules @param {(settings: Rules) => void} update */
function picker(app, rules, update) {
  const { rulebook, usual } = app.library;
  const presets = rulebook.presets.map((name) => {
    const label = `${name}: ${rulebook.schema.presets[name].about}`;
    return { value: name, label, settings: () => ({ extends: name }) };
  });
  const sets = [...app.shelf.ruleSets()].map(([name, text]) => ({
    value: `saved/${name}`,
    label: name,
    settings: () => settingsIn(app, text, name),
  }));
  const site = {
    value: "site",
    label: `This site's: ${usual.label}`,
    settings: () => rulebook.changes(usual.rules),
  };
  const options = [...sets, ...(rulebook.presets.includes(usual.label) ? [] : [site]), ...presets];
  const isChosen = (/** @type {Rules} */ settings) => {
    const own = loaded(app, {
      ...settings,
      ...(rules?.players && { players: rules.players }),
    }).rules;
    return own && rules && rulebook.id(own) === rulebook.id(rules);
  };
  const chosen = options.find(({ value, settings }) => {
    const mayBe = [`saved/${rules?.name}`, "site", rules?.name].includes(value);
    return mayBe && !refusalOf(settings) && isChosen(settings());
  });
  const onchange = (/** @type {Event} */ event) =>
    app.attempt(() => {
      const option = options.find(({ value }) => value === fieldOf(event).value);
      if (option) update(option.settings());
    });
  return tag(
    "select",
    { value: chosen?.value ?? OTHER, "aria-label": "Rules", onchange },
    !chosen && tag("option", { value: OTHER }, rules ? rulebook.label(rules) : "Your own"),
    options.map(({ value, label }) => tag("option", { value }, label)),
  );
}

/** @param {App} app @param {Rules} settings @param {(settings: Rules) => void} update */
function keeping(app, settings, update) {
  const [{ rulebook }, { shelf }] = [app.library, app];
  /** @param {(rules: Rules) => void} use */
  const withRules = (use) => () => app.attempt(() => use(rulebook.load(settings)));
  const name = String(settings.name ?? "");
  const saved = shelf.ruleSets().get(name.trim());
  const save = withRules((rules) => {
    if (!settings.name) throw new Refusal("Give these rules a name first.");
    shelf.saveRules(rules.name, rulebook.toFile(rules, false));
    app.notice = `Saved as “${rules.name}”.`;
  });
  const forget = () =>
    app.attempt(() => {
      shelf.saveRules(name.trim(), "");
      app.notice = "Removed from the saved rules. Save them to bring them back.";
    });
  const share = withRules((rules) => {
    const url = `${location.href.split("#")[0]}#rules/${asLink(rulebook.toFile(rules, false))}`;
    app.fields.link = url;
    if (navigator.share) sending(app, () => navigator.share({ url }), "")();
    else sending(app, () => navigator.clipboard.writeText(url), "The link is copied.")();
  });
  const exported = withRules((rules) =>
    download(`${app.game.name}-rules.toml`, rulebook.toFile(rules)),
  );
  const oninput = (/** @type {Event} */ event) =>
    update({ ...settings, name: fieldOf(event).value || undefined });
  return [
    tag(
      "label",
      {},
      tag("b", {}, "A name for these rules"),
      tag("input", { value: name, maxlength: 200, oninput }),
    ),
    tag(
      "div.row",
      {},
      button("", save, saved ? "Save again" : "Save"),
      button("", share, "Share a link"),
      button("", exported, "Export"),
    ),
    saved && button("", forget, "Remove from the saved rules"),
    notice(app),
    app.fields.link && tag("a.link", { href: app.fields.link }, app.fields.link),
    fileField(app, "Import a rule file", MOST_MEGABYTES, (text, file) =>
      update(settingsIn(app, text, file, file.replace(/\.[^.]*$/, ""))),
    ),
  ];
}

/** @param {App} app @param {Rules} settings As typed. @param {(settings: Rules) => void} update */
export function ruleFields(app, settings, update) {
  const { rules } = loaded(app, settings);
  /** @param {Rules} changed A link that was made before is for other rules. */
  function change(changed) {
    app.fields.link = "";
    update(changed);
  }
  const form = [
    editor(app.library.rulebook, settings, rules, change),
    keeping(app, settings, change),
  ];
  return tag(
    "fieldset",
    {},
    tag("legend", {}, "Rules"),
    picker(app, rules, change),
    tag("p.rules-line", {}, rules && rulesInALine(app, rules)),
    tag("details", {}, tag("summary", {}, "Change the rules"), tag("div.stack", {}, form)),
  );
}
