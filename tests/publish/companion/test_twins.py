"""The page's reader and compiler of rules, against Python's, under random rules."""

import random

import numpy as np
import pytest

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.records.reading import header_lines
from simfarkle.core.report.table import as_toml
from simfarkle.farkle.model.graph import turn_graph
from simfarkle.farkle.model.state import house_of
from simfarkle.farkle.scoring import keeps_of
from simfarkle.publish.companion.schema import schema_of
from simfarkle.yahtzee.model.dice import dice_sets, points_table
from tests.farkle.house_rules import random_rules, with_further_keys, with_inventions
from tests.publish.companion.pages import Tab
from tests.yahtzee.test_house_rules import house
from tests.yahtzee.test_own_boxes import invented

pytestmark = pytest.mark.slow

_SETS = [0, 1000, 150, "x2", "3x", "+500", "1,000", [1, 2], [1000, 200, 300, 400, 500, 600], "x0"]
_POINTS = [0, 30, "sum", "Matching", "all", -1]
TEXTS = {
    **dict.fromkeys(("three_of_a_kind", "four_of_a_kind", "five_of_a_kind"), _SETS + _POINTS),
    "six_of_a_kind": _SETS,
    "full_house": [*_POINTS, "+250", 1500],
    "extra": ["AABB:250", {"1234": 300, "bbaa": 100}, "A:50", "17:5", "AAAAAAAAA:9", "none", 5],
    "press_unopened": ["own", True, "no", "mine"],
    "instant_win": [[1], "6,1", "none", 7],
    "streak_penalty": [500, "all", 125, "some"],
    "own_boxes": [
        {"all-even": {"only": "246", "points": 20}},
        {"Pairs": {"dice": "AABB", "points": "matching", "first_roll": 5}},
        {"odd": {"dice": "123", "only": "135"}},
        {"ones": {"points": 5}},
        {"long": {"dice": "AAABBBC"}},
    ],
    "boxes": ["upper", "ones,chance", ["lower", "sixes"], "ones,1s", "yatzy", "chanse"],
    "values": ["K:0,2:2", {"J": 20}, list(range(13)), [1, 2], "K:0,king:1", "joker:1"],
    "matched_columns": [[-10], "-10,-15", "none", [0], [1] * 6],
    "turn_up_slots": ["random", [4, 1], "1,1", "9,2", "any"],
    "going_out_penalty": [5, "double", "triple", -5],
    "wilds": ["jacks", ["kings", "jokers"], "none,jacks", "jacks,jacks", "aces"],
}
_CHECKS = {
    "farkle": "farkle_rules.FARKLE_CHECKS",
    "yahtzee": "yahtzee_rules.yahtzeeChecks(data)",
    "golf": "golf_rules.GOLF_CHECKS",
    "trash": "trash_rules.TRASH_CHECKS",
}
_EACH = """(files) => {
  const data = JSON.parse(document.getElementById("data").textContent);
  const rulebook = new rules_rulebook.Rulebook(data.schema, CHECKS);
  return files.map((file) => {
    try {
      const typed = rulebook.readFile(file, "ours.toml");
      const rules = rulebook.load({ name: "ours", ...typed });
      return OUTCOME;
    } catch (error) {
      if (error instanceof shared_words.Refusal) return error.message;
      throw error;
    }
  });
}"""


@pytest.fixture
def each(context, request):
    """What the page makes of some rule files."""

    def outcomes(game, files, outcome):
        page = Tab(context, request.getfixturevalue(f"{game}_page")).page
        return page.evaluate(
            _EACH.replace("CHECKS", _CHECKS[game]).replace("OUTCOME", outcome), files
        )

    return outcomes


def random_value(key, chooser):
    form = key["form"]
    if form["kind"] == "whole":
        low, high = form["low"], form["high"]
        usual = [low, low + 1, low + 2, high] if high < 200 else [0, 50, 63, 350, 500, 1000, "2k"]
        return chooser.choice(usual * 8 + [high + 1, "ten", 2.5, "1.000", "+50"])
    if form["kind"] == "switch":
        return chooser.choice([True, False, "Yes", "off"] * 5 + ["maybe"])
    if form["kind"] == "choice":
        return chooser.choice([*form["choices"]] * 6 + [form["choices"][0][:-1], "zzz"])
    return chooser.choice(TEXTS[key["key"]])


def random_file(kind, seed):
    chooser, keys = random.Random(seed), schema_of(kind)["keys"]
    lines = [f"extends = {as_toml(chooser.choice(kind.PRESETS))}"]
    for key in chooser.sample(keys, chooser.randint(1, 4)):
        name = key["key"] + "s" * (chooser.random() < 0.02)
        lines.append(f"{name} = {as_toml(random_value(key, chooser))}")
    return "\n".join(lines)


def by_python(kind, path, text):
    path.write_text(text, "utf-8")
    try:
        rules = kind.load(path)
    except SimfarkleError as error:
        return str(error).removeprefix(f"{path}: ")
    return [header_lines(rules), rules._faults()]


@pytest.mark.parametrize("game", [farkle, yahtzee, golf, trash])
def test_files_are_read_refused_and_exported_alike(each, tmp_path, game):
    kind, path = game.Rules, tmp_path / "ours.toml"
    files = [random_file(kind, seed) for seed in range(300)]
    expected = [by_python(kind, path, file) for file in files]
    found = each(kind.GAME, files, "[rulebook.header(rules), rulebook.notes(rules, typed)]")
    for file, own, outcome in zip(files, found, expected, strict=True):
        if own != outcome:  # of two faults, either may be named
            extends, *lines = file.splitlines()
            assert isinstance(own, str) and isinstance(outcome, str), file
            assert own in [by_python(kind, path, f"{extends}\n{line}") for line in lines], file
    assert 60 < sum(isinstance(outcome, list) for outcome in found) < 280
    exported = each(kind.GAME, files, "rulebook.toFile(rules)")
    for file, outcome in zip(exported, expected, strict=True):
        if isinstance(outcome, list):
            assert by_python(kind, path, file)[0] == outcome[0]


def test_farkle_compiles_alike(each):
    many = [with_further_keys(random_rules(seed), seed) for seed in range(24)]
    many += [with_inventions(random_rules(seed), seed) for seed in range(8)]
    books = each("farkle", [rules.to_toml() for rules in many], "farkle_book.compileFarkle(rules)")
    for rules, book in zip(many, books, strict=True):
        graph, house = turn_graph(rules), house_of(rules, 2)._asdict()
        assert book["house"] == {key: house[key] for key in book["house"]}
        assert book["phases"] == [
            {key: phase[key] for key in book["phases"][0]} for phase in graph.phases
        ]
        stages = range(len(graph.phases) // graph.edges.stage_phases)
        for roll, keeps in book["keeps"].items():
            assert keeps == [
                [
                    "".join(map(str, keep.dice)),
                    keep.points // graph.step,
                    *(graph.phase_after(stage, keep) for stage in stages),
                ]
                for keep in keeps_of(rules, tuple(map(int, roll)))
            ]


def test_yahtzee_compiles_alike(each):
    many = [yahtzee.Rules.load(preset) for preset in yahtzee.Rules.PRESETS]
    many += [house(seed, "upper,lower") for seed in range(10)]
    many += [invented(seed, ["chance", "ones"]) for seed in range(10)]
    files = [rules.to_toml() for rules in many]
    books = each("yahtzee", files, "yahtzee_book.compileYahtzee(rules)")
    for rules, book in zip(many, books, strict=True):
        rolls = ["".join(map(str, roll)) for roll in dice_sets(rules.dice).rolls]
        hands = [
            table[roll]
            for table in (book["points"], book["first_points"])
            if table
            for roll in rolls
        ]
        assert np.array_equal(hands, points_table(rules)[0])


@pytest.mark.parametrize("preset", golf.Rules.PRESETS)
def test_golf_layouts_score_alike(each, preset):
    chooser = random.Random(preset)
    rules = golf.Rules.load(preset, decks=4, jokers=2, pair_of_twos=-3, pair_of_jokers=-7)
    layouts = [
        "".join(chooser.choices(chooser.sample("A27TK*", 2 + n % 3), k=rules.rows * rules.columns))
        for n in range(200)
    ]
    layouts = [cards for cards in layouts if cards.count("*") <= 8]
    outcome = f"{layouts}.map((cards) => golf_cards.pointsOfLayout(rules, cards))"
    (found,) = each("golf", [rules.to_toml()], outcome)
    assert found == [golf.score(cards, rules).points for cards in layouts]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"wilds": "jacks", "last_turn": True, "first_discard": True, "next_starter": "loser"},
        {"players": 4, "wilds": "kings,jokers", "wilds_move": False, "last_turn": True},
        {"players": 4, "decks": 1, "next_starter": "alternate"},
    ],
)
def test_trash_has_the_chances_of_solve(each, keys):
    rules = trash.Rules.load(cards=10, goal=8, **keys)
    standing = f"{{ slots: {[10] * rules.players}, starter: 0 }}"
    outcome = f"trash_chances.simulateChances({{ rules }}, {standing})"
    (found,) = each("trash", [rules.to_toml()], outcome)
    options = {"seed": 1} if rules.players > 2 else {}
    assert found[0] == pytest.approx(trash.solve(rules, **options).match_win, abs=0.01)
