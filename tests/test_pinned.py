"""Every verb's JSON keys and exact figures, as released. Keys may be added, but never go."""

import pytest

from tests.pinned.answers import ANY, EACH, answer, pin, pinned

EXACT_TO = 1e-9


def cases():
    asked = set()
    for game in ("farkle", "yahtzee", "trash", "golf"):
        for question, released in pinned(game).items():
            # Each verb's first question is quick, and the rest wait for `make test-slow`.
            verb = tuple(question.replace("(", " ").replace(".", " ").split()[:2])
            marks = [pytest.mark.slow] * (verb in asked or verb[1] in ("card", "search"))
            asked.add(verb)
            yield pytest.param(question, released, marks=marks, id=question)


def differences(released, now, path=""):
    if released == ANY:
        return
    if isinstance(released, dict) and EACH in released and isinstance(now, list):
        for item in now:
            yield from differences(released[EACH], item, f"{path}[]")
    elif isinstance(released, dict) and isinstance(now, dict):
        for key, value in released.items():
            if key not in now:
                yield f"{path}.{key} is gone"
            elif key == "presets":  # later ones come after
                yield from differences(value, now[key][: len(value)], key)
            else:
                yield from differences(value, now[key], f"{path}.{key}")
    elif isinstance(released, list) and isinstance(now, list) and len(released) == len(now):
        for place, pair in enumerate(zip(released, now, strict=True)):
            yield from differences(*pair, f"{path}[{place}]")
    elif type(released) is float and type(now) is float:
        if now != pytest.approx(released, rel=1e-12, abs=EXACT_TO):
            yield f"{path} was {released!r}, and is {now!r}"
    elif released != now or type(released) is not type(now):
        yield f"{path} was {released!r}, and is {now!r}"


@pytest.mark.parametrize(("question", "released"), list(cases()))
def test_the_answer_is_the_released_one(question, released):
    assert list(differences(released, answer(question))) == []


def test_a_lost_key_or_exact_figure_is_noticed_but_not_another_sample():
    rows = [{"mean": 1.0, "exact_mean": 1.0}, {"mean": 2.0, "exact_mean": 2.0}]
    released = pin("farkle compare --seed 1", {"rows": rows, "turns": 3})
    assert (
        list(differences(released, {"rows": [row | {"mean": 9} for row in rows], "turns": 4})) == []
    )
    assert list(differences(released, {"rows": [rows[0], rows[0]]})) == [
        ".rows[1].exact_mean was 2.0, and is 1.0",
        ".turns is gone",
    ]
