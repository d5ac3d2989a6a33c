"""Nothing is lost: across reloads, tabs, new sites, full storage and no network."""

import json
from pathlib import Path

import pytest

from simfarkle import farkle, golf, trash, yahtzee
from tests.publish.companion.host import host
from tests.publish.companion.pages import FARKLE, Tab, build, number, phone

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[2] / "released"


def test_a_reload_back_and_a_closed_tab(tab, context, farkle_page):
    tab.bank(300).press("Enter dice").dice("115234").press("Keep 1 and roll 5 dice").dice("55")
    shown = tab.text("#app")
    assert tab.reload().text("#app") == shown
    tab.press("Sheet").page.go_back()
    tab.page.wait_for_selector(".board")
    assert tab.text("#app") == shown
    tab.page.close()
    assert Tab(context, farkle_page).text("#app") == shown


def test_two_tabs_share_a_game_and_neither_overwrites_the_other(tab, context, farkle_page):
    other = Tab(context, farkle_page)
    tab.bank(300)
    other.page.get_by_text("North banked 300.").wait_for()
    other.page.evaluate("""() => {
      const key = Object.keys(localStorage).find((each) => each.includes("/game/"));
      const game = JSON.parse(localStorage[key]);
      game.entries.push({ action: "bank", points: 500 });
      localStorage[key] = JSON.stringify({ ...game, changed: game.changed + 1 });
    }""")
    assert "another tab" in other.press("Farkle").text(".refusal")
    assert other.scores() == [300, 500] and other.text("h1") == "North"


def test_a_new_game_keeps_the_old_and_deleting_can_be_undone(tab):
    tab.bank(300).press("Menu", "New game", "Start").bank(500).visit("games")
    assert tab.text(".games b") == "North 500, South 0 North 300, South 0"
    assert tab.press("Delete", "Delete").text(".games") == ""
    tab.press("Deleted. Bring it back", "Deleted. Bring it back").reload()
    assert tab.text(".games b") == "North 500, South 0 North 300, South 0"


def test_a_game_goes_on_under_its_own_rules_after_others_are_published(context, tmp_path):
    tab = Tab(context, build(tmp_path, FARKLE)).start(["North", "South"]).dice("115234")
    build(tmp_path, farkle.Rules(one=200, target=1000, opening=0))
    best = farkle.advise("115234", FARKLE, scores=[0, 0]).rows[0].value
    shown = tab.reload().solved().press("Advice").text(".advice small")
    assert number(shown.split()[0]) == pytest.approx(best, abs=1e-4)
    assert tab.press("Keep 1 1 5 and bank 250").scores() == [250, 0]
    assert "set: target=2000" in tab.record()
    tab.visit("new").press("Start").dice("115234").press("Keep 1 1 5 and bank 450")


def test_blocked_storage(context, farkle_page):
    context.add_init_script("""Object.defineProperty(window, "localStorage", {
      get() { throw new DOMException("denied", "SecurityError"); } })""")
    tab = Tab(context, farkle_page).start(["North", "South"]).bank(300)
    assert "blocks storage" in tab.text(".warning") and tab.scores() == [300, 0]
    assert tab.record().endswith("North: bank 300\n")


def test_full_storage_plays_on_and_saves_once_there_is_room(tab):
    tab.page.evaluate("""() => {
      for (let size = 2 ** 22, n = 0; size >= 1; n++) {
        try { localStorage[`filler ${n}`] = "x".repeat(size); } catch { size /= 2; }
      }
    }""")
    tab.bank(300).bank(500)
    assert "no room left" in tab.text(".warning") and tab.scores() == [300, 500]
    tab.page.evaluate("localStorage.removeItem('filler 0')")
    assert tab.press("Farkle").text(".warning") == ""
    assert tab.reload().scores() == [300, 500]


def test_saves_that_cannot_be_opened_are_left_alone(tab):
    odd = {"a": "{", "b": json.dumps({"format": 2, "changed": 10**15}), "c": '{"players": 3}'}
    tab.bank(300).page.evaluate(
        "(odd) => { for (const id in odd) localStorage[`simfarkle/farkle/game/${id}`] = odd[id] }",
        odd,
    )
    listed = tab.visit("games").reload().text(".games")
    assert "newer version" in listed and listed.count("damaged") == 2 and "North 300" in listed
    tab.press("New game", "Start")
    assert tab.page.evaluate("localStorage['simfarkle/farkle/game/b']") == odd["b"]


@pytest.mark.parametrize(("game", "scores"), [("farkle", [1500, 450, 0]), ("yahtzee", [180, 25])])
def test_released_saves_open(context, request, game, scores):
    tab = Tab(context, request.getfixturevalue(f"{game}_page"))
    stored = json.loads((RELEASED / f"{game}-saved-games.json").read_text("utf-8"))
    tab.page.evaluate("(stored) => Object.assign(localStorage, stored) && 0", stored)
    tab.visit("games").page.locator(".games a").click()
    tab.page.wait_for_selector(".board")
    assert tab.scores() == scores and tab.page.get_by_label("Remove 5").count() == 1
    while tab.page.get_by_role("button", name="Undo").is_enabled():
        tab.press("Undo")
    assert not any(tab.scores())


@pytest.mark.parametrize(
    ("game", "scores"),
    [(farkle, [950, 0, 0]), (yahtzee, [30, 0, 0]), (golf, [3, 10, 16]), (trash, [10, 9, 9])],
)
@pytest.mark.parametrize("kept", ["storage", "backup", "links"])
def test_released_rule_sets_backups_and_links_open(context, request, tmp_path, game, scores, kept):
    name, text = game.Rules.GAME, (RELEASED / f"phone-{kept}.json").read_text("utf-8")
    page = request.getfixturevalue(f"{name}_page")
    if kept == "links":
        tab = Tab(context, f"{page.as_uri()}#{json.loads(text)[name]}")
    else:
        tab = Tab(context, page).visit("games")
        if kept == "backup":
            tab.choose_file("Restore a backup", text, "backup.json")
        else:
            tab.page.evaluate("(all) => Object.assign(localStorage, all) && 0", json.loads(text))
        tab.reload().page.locator(".games a").click()
        tab.page.wait_for_selector(".board")
        assert tab.scores() == scores
        tab.visit("new").page.get_by_label("Rules", exact=True).select_option(label="Süd's Sunday")
    (tmp_path / "rules.toml").write_text(tab.edit().download("Export"), "utf-8")
    stored = game.Rules.load(RELEASED / f"{name}-invented.toml", name="Süd's Sunday")
    assert game.Rules.load(tmp_path / "rules.toml").to_dict() == stored.to_dict()


def test_a_backup_brings_every_game_and_set_of_rules_to_another_browser(browser, tab, farkle_page):
    tab.bank(300).visit("new").edit().page.get_by_label("A name for these rules").fill("Sunday")
    backup = tab.press("Save", "Start").bank(500).visit("games").download("Save a backup")
    with phone(browser) as context:
        other = Tab(context, farkle_page).visit("games")
        other.choose_file("Restore a backup", backup[:-9], "backup.json")
        assert "cut short" in other.text(".refusal")
        other.choose_file("Restore a backup", backup, "backup.json")
        assert other.text(".games b") == "North 500, South 0 North 300, South 0"
        assert "Sunday" in other.visit("new").text("select")
    tab.page.locator(".games a").first.click()
    tab.page.wait_for_selector(".board")
    tab.bank(450).visit("games").choose_file("Restore a backup", backup, "backup.json")
    assert tab.text(".games b") == "North 500, South 450 North 300, South 0"


def ready(tab):
    tab.visit("games").page.get_by_text("ready for use with no network").wait_for()
    return tab


def test_from_a_host_it_installs_works_offline_and_takes_a_new_site(context, tmp_path):
    build(tmp_path, FARKLE)
    (tmp_path / "farkle.html").write_text(
        '<html><img src="farkle-table-192.png"><h1>Strategy</h1></html>'
    )
    with host(tmp_path) as address:
        tab = ready(
            Tab(context, f"{address}/farkle-table.html").start(["North", "South"]).bank(300)
        )
        manifest = context.new_cdp_session(tab.page).send("Page.getAppManifest")
        assert manifest["errors"] == [] and json.loads(manifest["data"])["display"] == "standalone"
        page = build(tmp_path, farkle.Rules(name="Sunday", target=2000, opening=0))
        assert "Sunday" in ready(tab.reload()).text("#data")
        page.write_bytes(page.read_bytes()[:50_000])
        assert "Sunday" in ready(tab.reload()).text("#data")
    assert tab.reload().text(".games b") == "North 300, South 0"
    tab.press("Farkle strategy and charts").page.get_by_text("Strategy", exact=True).wait_for()
    tab.page.wait_for_function("document.images[0].naturalWidth")


def test_it_stores_itself_with_no_manifest_and_again_once_cleared(context, tmp_path):
    build(tmp_path, FARKLE).with_suffix(".webmanifest").unlink()
    with host(tmp_path) as address:
        tab = ready(Tab(context, f"{address}/farkle-table.html"))
        tab.page.evaluate(
            "async () => { for (const name of await caches.keys()) await caches.delete(name) }"
        )
        ready(tab.reload())
    assert tab.reload().text("h1") == "Farkle at the table"


def test_a_game_keeps_the_screen_awake_and_asks_for_lasting_storage(context, farkle_page):
    context.add_init_script("""if (isSecureContext) {
      window.asked = [];
      const lock = { release: () => asked.push("sleep") };
      WakeLock.prototype.request = async () => asked.push("awake") && lock;
      StorageManager.prototype.persist = async () => asked.push("persist");
    }""")
    tab = Tab(context, farkle_page).start(["North", "South"]).bank(300).visit("games")
    assert tab.page.evaluate("asked") == ["persist", "awake", "sleep"]
