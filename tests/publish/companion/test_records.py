"""The page reads the records that `review` reads, and refuses those that it refuses."""

import re

import pytest

from simfarkle import SimfarkleError, farkle, yahtzee
from simfarkle.core.records.reading import header_lines
from tests import records
from tests.publish.companion.pages import Tab, build

pytestmark = pytest.mark.slow

TEXTS = {farkle: records.FARKLE.read_text("utf-8"), yahtzee: records.YAHTZEE.read_text("utf-8")}
RULES = {farkle: farkle.Rules.load("busche-neller", target=2000), yahtzee: yahtzee.Rules()}
_OPEN_EACH = """(texts) => texts.map((text) => {
  history.replaceState(null, "", "#open");
  dispatchEvent(new Event("hashchange"));
  const field = Object.assign(document.querySelector("textarea"), { value: text });
  field.dispatchEvent(new Event("input"));
  document.querySelector("button.main").click();
  const scores = [...document.querySelectorAll(".board b")];
  localStorage.clear();
  return scores.length ? scores.map((each) => Number(each.textContent.replace(",", ""))) : null;
})"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return {game: build(tmp_path_factory.mktemp("page"), rules) for game, rules in RULES.items()}


def scores_by_review(game, folder, text):
    """The page's rules serve only a record that names none."""
    rules = None if re.search(r"(?im)^\s*rules\s*:", text) else RULES[game]
    try:
        result = game.review(records.saved(folder, text), rules, by="points")
    except SimfarkleError:
        return None
    return [each.score for each in result.players]


@pytest.mark.parametrize("game", TEXTS)
def test_mangled_records(context, pages, tmp_path, game):
    texts = [records.mangled(TEXTS[game], seed) for seed in range(400)]
    texts = [text for text in texts if not set(text) & set("\0\x1b\u0663")]
    found = Tab(context, pages[game]).page.evaluate(_OPEN_EACH, texts)
    expected = [scores_by_review(game, tmp_path, text) for text in texts]
    assert [each for each in zip(texts, found, expected, strict=True) if each[1] != each[2]] == []
    assert sum(map(bool, found)) > 25


@pytest.mark.parametrize("game", TEXTS)
def test_records_as_people_keep_them(context, pages, tmp_path, game):
    kept = records.as_people_keep_it(TEXTS[game])
    texts = [*kept, *(records.mangled(text, seed) for text in kept for seed in range(25))]
    texts += [f"{title}\n{TEXTS[game]}" for title in ("Yatzy night", "rule: x", "North: 0 ones")]
    texts = [text for text in texts if not set(text) & set("\0\x1b\u0663")]
    found = Tab(context, pages[game]).page.evaluate(_OPEN_EACH, texts)
    expected = [scores_by_review(game, tmp_path, text) for text in texts]
    assert [each for each in zip(texts, found, expected, strict=True) if each[1] != each[2]] == []
    assert all(found[: len(kept)])


@pytest.mark.parametrize("is_ours", [False, True])
def test_final_dice_are_judged_alike_and_saved_again(context, pages, tmp_path, is_ours):
    header = "\n".join(header_lines(RULES[yahtzee])) if is_ours else ""
    turns = "11456 yahtzee", "33335 threes", "..., 12346 chance", "55666 full house"
    text = "\nNorth: ".join([f"{header}\nplayers: North", *turns])
    review, tab = yahtzee.review(records.saved(tmp_path, text)), Tab(context, pages[yahtzee])
    again = yahtzee.review(records.saved(tmp_path, tab.paste(text).record()))
    assert records.figures(again) == records.figures(review)
    shown, north = tab.visit("review").text(".account"), review.players[0]
    assert f"only the box judged: {'1 turn' if is_ours else '4 turns'}" in shown
    assert f"Lost in 4 decisions{north.loss:.2f}" in shown


@pytest.mark.parametrize(
    ("game", "turn"),
    [
        (farkle, "1 1 5 2 3 4 keep 1 1 5 , 1-4-6 keep 1 bank"),
        (farkle, "[1, 1, 5, 2, 3, 4] keep (1,1,5); 146 keep 1, bank 350 leaving 2 dice."),
        (farkle, "⚀⚀⚄⚁⚂⚃ KEPT ⚀⚀⚄, then rolled 641 and banked"),
        (farkle, "Bank: 1,050 points"),
        (farkle, "bank (1050)"),
        (yahtzee, "…, 11456 chance 17"),
        (farkle, "111555 keep all bank 1.5k"),
        (farkle, "115234 keep 1 farkle"),
        (yahtzee, "22333 hold 333 then 33346 keep all, in 3s"),
        (yahtzee, "223333 of a kind"),
        (yahtzee, "Full House: 25"),
        (yahtzee, "12 points in 4s"),
        (yahtzee, "12345 keep none, 66666 = Yahtzee (50)"),
    ],
)
def test_spellings(context, pages, tmp_path, game, turn):
    text = f"players: North\nnorth : {turn}"
    expected = scores_by_review(game, tmp_path, text)
    assert expected and Tab(context, pages[game]).paste(text).scores() == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_is_opened_and_saved_again(context, pages, tmp_path, encoding):
    text = TEXTS[farkle].replace("South", "Süd").replace("\n", "\r\n")
    (tmp_path / "game.txt").write_bytes(text.encode(encoding))
    tab = Tab(context, pages[farkle]).visit("open")
    tab.page.get_by_label("From a file").set_input_files(tmp_path / "game.txt")
    tab.page.wait_for_selector(".winner")
    (luck, loss, _), _ = tab.accounts()
    assert (luck, loss) == pytest.approx((0.247270, 0.032605), abs=1e-4)
    assert "Round 1, bad (3.26%): with 1 1 2 3 4 5, chose to keep 1 1 5" in tab.text(".account")
    with tab.page.expect_download() as download:
        tab.press("Save")
    again = farkle.review(download.value.path())
    assert records.figures(again) == records.figures(farkle.review(records.FARKLE))
    assert again.players[1].player == "Süd"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("=2000", "=many", "target must be a whole number"),
        ("busche-neller", "ours.toml", "cannot read the rules “ours.toml”"),
        ("game: farkle", "game: yahtzee", "a record of yahtzee"),
        ("222346 keep 222, 346", "450", "write “bank 450”"),
        ("game: farkle", "game: Zilch", "The game is zilch, but the rules are busche-neller"),
        ("format: 1", "format: 2", "has format 2"),
        ("keep 222,", "keep 22,", "Line 8: With 2 2 2 3 4 6 you may only keep 2 2 2."),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_the_text(context, pages, old, new, message):
    tab = Tab(context, pages[farkle]).paste(text := TEXTS[farkle].replace(old, new))
    assert message in tab.text(".refusal")
    assert tab.page.get_by_label("Or paste one here").input_value() == text


def test_a_record_under_any_rules_opens_with_its_advice(context, farkle_page):
    tab = Tab(context, farkle_page).paste(TEXTS[farkle])
    (luck, loss, _), _ = tab.solved().accounts()
    assert (luck, loss) == pytest.approx((0.247270, 0.032605), abs=1e-4)
