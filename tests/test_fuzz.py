"""Whatever is typed or saved, a parser gives a value or our own error."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simfarkle import SimfarkleError, farkle, golf, trash, yahtzee
from simfarkle.core.inputs.notation import parse_cards, parse_dice
from simfarkle.core.inputs.parsing import parse_count, parse_counts
from simfarkle.farkle.policies.text import one_policy
from simfarkle.golf.policies.text import one_policy as golf_policy
from simfarkle.trash.policies import one_policy as trash_policy
from simfarkle.yahtzee.boxes import parse_boxes
from simfarkle.yahtzee.model.state import parse_scorecard, parse_table
from simfarkle.yahtzee.policies.built_in import one_policy as yahtzee_policy

AWKWARD = [*"0123456789,.;:/-+=_ []()'\"\t\n\0#", "e", "k", "²", "⚀", "\ud800", "9" * 5000, "nan"]


def texts(*words):
    pieces = st.sampled_from([*AWKWARD, *words * 4])
    return st.lists(pieces, max_size=12).map("".join) | st.text(max_size=20)


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.binary(max_size=4) | texts()
ANYTHING = (
    SCALARS | st.just(10**5000) | st.lists(SCALARS | st.lists(SCALARS, max_size=2), max_size=7)
)


def refused_or():
    return contextlib.suppress(SimfarkleError)


@given(ANYTHING)
def test_dice(value):
    with refused_or():
        faces = parse_dice(value, 1, 6)
        assert 1 <= len(faces) <= 6
        assert set(faces) <= {1, 2, 3, 4, 5, 6}


@given(
    st.lists(st.integers(1, 6), min_size=1, max_size=6), st.sampled_from(["", " ", ",", "-", ", "])
)
def test_good_dice_are_never_refused(faces, gap):
    assert parse_dice(gap.join(map(str, faces)), 1, 6) == tuple(sorted(faces))


@given(ANYTHING)
def test_numbers(value):
    with refused_or():
        assert -5 <= parse_count(value, "n", -5, 10**6) <= 10**6
    with refused_or():
        assert all(type(number) is int for number in parse_counts(value, "n", -5, 10**6))


@given(st.integers(-(10**12), 10**12), st.sampled_from(["", ",", "_"]))
def test_good_numbers_are_never_refused(number, spec):
    assert parse_count(format(number, spec), "n", -(10**12), 10**12) == number


@settings(max_examples=300)
@given(
    st.sampled_from(["", "bank:", "table:", "max-points", "table:1/2/3/4/5/"]),
    texts("300", ",keep=", ",press=", ",roll-with=", "best", "never", ".csv", ".py:"),
)
def test_farkle_policy_text(start, rest):
    with refused_or():
        assert isinstance(one_policy(start + rest), farkle.Policy)


@pytest.mark.parametrize(
    ("game", "parse"),
    [
        (yahtzee, yahtzee_policy),
        (trash, trash_policy),
        (golf, golf_policy),
    ],
)
@given(text=texts("target", "threshold", "take", "card", "random", ":4"))
def test_the_other_games_policy_text(game, parse, text):
    with refused_or():
        assert isinstance(parse(text), game.Policy)


@settings(max_examples=300)
@given(ANYTHING | texts("10", "T", "q", "K♠", "?", "x", "Ace", "7h", "\ufe0f", "🂡"))
def test_cards(value):
    with refused_or():
        assert isinstance(parse_cards(value, "cards"), list)
    with refused_or():
        assert -12 <= golf.score(value).points <= 60


@given(ANYTHING | texts("Aces", "3 of a kind", "upper", "Sm Straight", "chance", "1s"))
def test_boxes(value):
    card = yahtzee.Rules().boxes
    with refused_or():
        assert set(parse_boxes(value, "open", card)) <= set(card)


@given(ANYTHING | texts("score=", "open=", "upper=", "has-yahtzee", ";", "chance", "200"))
def test_rivals(value):
    with refused_or():
        rules = yahtzee.Rules()
        own = parse_scorecard(rules, "chance", None, None, False)
        assert parse_table(rules, own, 200, value)[0].score == 200


def mutated(text):
    """A good file with a few pieces replaced, or any bytes at all."""
    edits = st.lists(st.tuples(st.integers(0, len(text)), st.integers(0, 4), texts()), max_size=3)

    def apply(changes):
        result = text
        for place, length, piece in changes:
            result = result[:place] + piece + result[place + length :]
        return result.encode(errors="surrogatepass")

    return edits.map(apply) | st.binary(max_size=60)


@settings(max_examples=200)
@given(data=mutated("dice,bank_at,press_from\n1,350,50\n2,250,\n3,4,7\n4,1,5\n5,3,3\n6,1,\n"))
def test_threshold_tables(tmp_path, data):
    (tmp_path / "t.csv").write_bytes(data)
    with refused_or():
        assert len(farkle.Table(tmp_path / "t.csv")._bank_from(farkle.Rules())) == 6


@settings(max_examples=200)
@given(data=mutated('extends = "zilch"\nname = "a"\none = 50\nthree_of_a_kind = [1,2,3,4,5,6]\n'))
def test_rule_files(tmp_path, data):
    (tmp_path / "r.toml").write_bytes(data)
    with refused_or():
        assert farkle.Rules.load(tmp_path / "r.toml").name


@pytest.mark.parametrize("game", [farkle, yahtzee, trash, golf])
@settings(max_examples=200)
@given(data=st.data(), value=ANYTHING)
def test_rule_values(game, data, value):
    key = data.draw(st.sampled_from(sorted(game.Rules.model_fields)))
    with refused_or():
        rules = game.Rules.load(**{key: value})
        keys = {key: value for key, value in rules.to_dict().items() if key != "extends"}
        assert game.Rules.load(rules.extends, **keys) == rules
