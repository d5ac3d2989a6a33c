"""Boxes of a family's own, six dice, and cards too large for every table."""

import random

import pytest
from pytest import approx

from simfarkle import SimfarkleError, yahtzee
from simfarkle.core.report import charts
from simfarkle.core.run.jobs import seed_key
from simfarkle.yahtzee.engine.simulate import play_games
from simfarkle.yahtzee.policies.built_in import seat_players
from simfarkle.yahtzee.value.points import optimum
from tests.proofreading import proofread
from tests.records import saved
from tests.yahtzee import plain

load, slow = yahtzee.Rules.load, pytest.mark.slow
ALL_EVEN = {"all-even": {"only": "246", "points": 30}}
ODD_NAME = "=Gran's <b>$5$"


@pytest.mark.parametrize(
    ("preset", "keys", "expected"),
    [
        ("basic", {"own_boxes": ALL_EVEN}, 275.852761),
        ("generala", {}, 151.898955),
        ("maxi-yatzy", {"boxes": "lower"}, 242.435936),
        ("maxi-yatzy", {"boxes": "upper"}, 83.757993),
        pytest.param("maxi-yatzy", {}, 383.3054, marks=slow),
    ],
)
def test_the_optimum(preset, keys, expected):
    assert optimum(load(preset, **keys)) == approx(expected, abs=1e-5)


def invented(seed, more=()):
    """Two own boxes and a built-in one or two. A third of the seeds have six dice."""
    pick, dice = random.Random(seed).choice, 5 + (seed % 3 == 0)
    patterns = [["AAB"], ["123", "456"], ["AABB"], ["6AA", "AAAA"], ["AAAAA"], ["ABCD"]]
    own = {
        ODD_NAME: {
            "dice": pick(patterns),
            "points": pick(["sum", "matching", 12]),
            "plus": pick([0, 3]),
            "first_roll": 7 * (seed % 2),
        },
        "2 high": {"only": pick(["456", "246"]), "dice": pick([[], ["AA"]])},
    }
    built_in = pick(["twos", "full-house", "two-pairs", "large-straight", "yahtzee"])
    keys = {
        "dice": dice,
        "rolls": 1 + (seed + 2) % 4,
        "own_boxes": own,
        "boxes": list(dict.fromkeys([built_in, *own, *["yahtzee"] * (seed % 4 == 1), *more])),
        "full_house": pick(["sum", "matching", 25]),
        "upper_threshold": 6,
    }
    return yahtzee.Rules._load_stored("official" if dice == 5 else "basic", keys)


every_invention = pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=slow) for seed in range(6, 18))]
)


@pytest.mark.kernels
@every_invention
def test_solving_and_advice(seed):
    rules = invented(seed)
    solver, rolls = plain.Solver(rules), plain.rolls_of(rules.dice)
    sheet, last = plain.Sheet(rules.boxes), plain.Sheet((ODD_NAME,))
    result = yahtzee.solve(rules)
    assert result.expected == approx(solver.start(sheet, None))
    assert sum(n * p for n, p in enumerate(result.distribution)) == approx(result.expected)
    dice = random.Random(seed).choice([d for d in rolls if plain.points(rules, ODD_NAME, d)])
    for own, need, left in (
        (sheet, None, rules.rolls - 1),
        (last, 19, rules.rolls - 1),
        (sheet, None, 0),
    ):
        first = left == rules.rolls - 1
        expected = {box: solver.box(own, need, dice, box, first) for box in own.open}
        for keep in plain.keeps(dice) - {dice} if left else ():
            expected[keep] = solver.keep(own, need, keep, left)
        rows = yahtzee.advise(dice, rules, rolls_left=left, open=own.open, upper=0, need=need).rows
        assert {row.box or tuple(row.keep): row.value for row in rows} == approx(expected)


class Content(yahtzee.Policy):
    """Stands on any dice that score 12."""

    def keep(self, turn):
        return turn.dice if max(turn.options.values()) >= 12 else [d for d in turn.dice if d > 3]

    def box(self, turn):
        return max(turn.options, key=turn.options.get)


@pytest.mark.kernels
@every_invention
def test_games_match_the_plain_game_and_the_exact_mean(seed):
    def keep(sheet, dice, left):
        options = plain.options(rules, sheet, dice, left == rules.rolls - 1)
        return dice if max(options.values()) >= 12 else tuple(die for die in dice if die > 3)

    def box(sheet, dice, first=False):
        options = plain.options(rules, sheet, dice, first)
        return max(options, key=options.get)

    rules = invented(seed)
    played = play_games(seat_players([Content()], rules), seed_key(7), 0, 60)[0]
    assert played.tolist() == [plain.play(rules, keep, box, 7, n) for n in range(60)]
    field = ["optimal", "greedy", "random", Content]
    for row in yahtzee.compare(field, rules, games=10_000, seed=seed).rows:
        assert row.mean == approx(row.exact_mean, abs=4.5 * row.se)


@every_invention
def test_rules_and_records_survive_a_file(seed, tmp_path):
    rules = invented(seed)
    assert load(saved(tmp_path, rules.to_toml(), "ours.toml")).to_dict() == rules.to_dict()
    game = yahtzee.replay(["optimal", "greedy"], rules, seed=seed, record=tmp_path / "game.txt")
    players = yahtzee.review(tmp_path / "game.txt").players
    assert [player.score for player in players] == game.scores
    assert players[0].loss == approx(0, abs=1e-9)


def test_a_first_roll_pays_more():
    def worth(left):
        rows = yahtzee.advise("34561", "generala", rolls_left=left, open="straight").rows
        return next(row.value for row in rows if row.box)

    assert [worth(2), worth(1), worth(0)] == [25, 20, 20]


def test_a_joker_fills_an_own_box_for_what_its_patterns_give():
    rules = load("official", own_boxes={"run": {"dice": ["1234"], "points": 9}, **ALL_EVEN})
    rows = yahtzee.advise("44444", rules, open="run,all-even", upper=0).rows
    assert {
        row.box: row.value - optimum(load(rules, boxes=other))
        for row, other in zip(rows, ["run", "all-even"], strict=True)
    } == approx({"all-even": 30, "run": 0})


def test_the_points_of_a_box_can_be_swept():
    rules = load(boxes="chance,all-even", own_boxes=ALL_EVEN)
    rows = yahtzee.sweep("own_boxes.all-even.points", [0, 30], rules, games=500, seed=1).rows
    assert rows[0].expected < rows[1].expected == approx(optimum(rules))


@slow
def test_a_name_stays_text_in_charts_and_cards(tmp_path):
    rules = invented(1)
    assert charts.figure_of(yahtzee.odds(None, rules)).get_suptitle()
    for short in (False, True):
        card = yahtzee.card(rules, short=short, output=tmp_path / "card.svg")
        assert "<b>$5$" in str(card)
        proofread(card, "a4")


@slow
def test_every_verb_on_a_large_card(tmp_path):
    rules = load("maxi-yatzy")
    solved = yahtzee.solve(rules)
    assert sum(row.mean for row in solved.rows) + 50 * solved.bonus_rate == approx(383.3, abs=1)
    best, card = yahtzee.compare(["optimal", "card"], rules, games=4000, seed=1).rows
    assert best.mean == approx(383.3, abs=4 * best.se)
    assert card.mean > 0.93 * best.mean
    game = yahtzee.replay(["optimal", "greedy"], rules, seed=1, record=tmp_path / "game.txt")
    players = yahtzee.review(tmp_path / "game.txt").players
    assert [player.score for player in players] == game.scores
    assert players[0].loss == approx(0, abs=1e-9)


def test_a_need_on_a_large_card():
    rules, boxes = load("maxi-yatzy", boxes="ones,lower"), ("villa", "chance")
    with pytest.raises(SimfarkleError, match="once at most 14 boxes are open"):
        yahtzee.advise("112346", rules, need=400)
    best = yahtzee.advise("112346", rules, open=boxes, upper=0, need=40).best
    assert best.value == approx(
        plain.Solver(rules).roll(plain.Sheet(boxes), 40, (1, 1, 2, 3, 4, 6), 0)
    )


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"own_boxes": {"long": {"dice": ["AAABBB"]}}}, "needs 6 dice"),
        ({"own_boxes": {"seven": {"dice": ["77"]}}}, "faces are 1 to 6"),
        ({"own_boxes": {"twice": {"dice": ["AAB", "ABB"]}}}, "AAB twice"),
        ({"own_boxes": {"never": {"dice": ["12"], "only": "246"}}}, "never"),
        ({"own_boxes": {"typo": {"pionts": 3}}}, "Did you mean 'points'"),
        ({"own_boxes": {"a, b": {}}}, "lists and records"),
        ({"own_boxes": {f"box {n}": {} for n in range(8)}}, "at most 20 boxes"),
        ({"dice": 7}, "5 to 6"),
        ({"dice": 6, "joker": "free"}, "Six dice"),
        ({"columns": 3}, "not modelled"),
    ],
)
def test_refusals(keys, cause):
    with pytest.raises(SimfarkleError, match=cause):
        load(**keys)
