"""Every verb's JSON keys and figures, as released. Keys may be added; none may go or change."""

import pytest

from tests.pinned.answers import answer, pinned

EXACT_TO = 1e-9
_BLIND_CARD = "The Farkle card ignored the scores, and banked a last turn as soon as it led."

CORRECTED = {
    **{
        question: dict.fromkeys(
            ("sections", "policy", "rows", "mean", "win_share", "cost"), _BLIND_CARD
        )
        for question in pinned("farkle")
        if question.startswith("farkle card")
    },
    "farkle tournament max-wins card --games 3000 --seed 1 --set target=2000": dict.fromkeys(
        ("rows", "turns", "turns_se", "seats", "seats_se", "differences"), _BLIND_CARD
    ),
    "farkle tournament bank:300 max-points card --exact --round-robin --set target=2000": (
        dict.fromkeys(("matrix", "seats", "win_share", "vs_1", "vs_2", "vs_3"), _BLIND_CARD)
    ),
    "farkle thresholds --set target=1200 --set min_bank=350 --set hot_dice=off "
    "--set farkle_streak=2 --set streak_penalty=175 --set score_floor=-300 --set keep=all "
    "--set opening=525": {"press_from": "Five dice were pressed from below the least bank."},
    "yahtzee card": dict.fromkeys(
        ("mean", "cost", "sections", "rows"),
        "The card gave up Yahtzee before ones, and some lines could be read in two ways.",
    ),
}
"""By question: the keys whose released value was wrong, and why. Each has a test of its own."""


def cases():
    asked = set()
    for game in ("farkle", "yahtzee", "trash", "golf"):
        for question, released in pinned(game).items():
            # Each verb's first question is quick, and the rest wait for `make test-slow`.
            verb = tuple(question.replace("(", " ").replace(".", " ").split()[:2])
            marks = [pytest.mark.slow] * (verb in asked or verb[1] in ("card", "search"))
            asked.add(verb)
            yield pytest.param(question, released, marks=marks, id=question)


def differences(released, now, path, seeded, corrected):
    """Seeded figures must match bit for bit, and exact ones to `EXACT_TO`."""
    if isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{path}.{key} is gone"
            elif key == "presets":  # later ones come after
                yield from differences(value, now[key][: len(value)], key, seeded, corrected)
            elif key not in corrected:
                simulated = seeded and not key.startswith(("exact", "expected"))
                yield from differences(value, now[key], f"{path}.{key}", simulated, corrected)
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for place, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]", seeded, corrected)
    elif type(released) is float and type(now) is float and not seeded:
        if now != pytest.approx(released, rel=1e-12, abs=EXACT_TO):
            yield f"{path} was {released!r}, and is {now!r}"
    elif released != now or type(released) is not type(now):
        yield f"{path} was {released!r}, and is {now!r}"


@pytest.mark.parametrize(("question", "released"), list(cases()))
def test_the_answer_is_the_released_one(question, released):
    seeded = "seed" in released and "--by points" not in question
    corrected = CORRECTED.get(question, {})
    assert list(differences(released, answer(question), "", seeded, corrected)) == []


def test_a_change_would_be_noticed():
    released = {"rows": [{"mean": 1.0, "exact_mean": 1.0}], "turns": 3}
    now = {"rows": [{"mean": 1 + 1e-15, "exact_mean": 1 + 1e-15, "new": 0}]}
    assert len(list(differences(released, now, "", True, {}))) == 2
    assert len(list(differences(released, now, "", False, {}))) == 1
