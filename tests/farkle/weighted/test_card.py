"""The card for a loadout, read as a player would."""

import functools
import re

import pytest

from simfarkle import farkle
from tests.farkle import plain_weighted

KC = farkle.Rules.load("kingdom-come", dice=4, target=20_000)
DICE = {"Odd": (4, 1, 4, 1, 4, 1), "Tengri's": ("J", 2, 1, 1, 1, 1, 1), "fair": plain_weighted.FAIR}
pytestmark = pytest.mark.slow


def test_following_the_page_scores_what_it_says():
    names = ["fair", "Odd", "Tengri's", "Odd"]
    card = farkle.card(KC, loadout=", ".join(names))
    key, _, *table = next(each.lines for each in card.sections if each.heading == "When to bank")
    letter = dict(
        each.split(" = ")[::-1] for each in key.removeprefix("Your dice: ")[:-1].split("; ")
    )
    found = re.findall(
        r"Dice left: (\w+); Bank from: (\w+)[^;]*; Bonus: \+(\d+)", " ".join(table).replace(",", "")
    )
    bank_at = {hand: int(bank.replace("any", "0")) for hand, bank, _ in found}
    bonus = {hand: int(points) for hand, _, points in found}

    def letters(places):
        return "".join(sorted(letter[names[place]] for place in places or range(4)))

    @functools.cache
    def keeps_of(*faces):
        roll = dict(faces)
        return [
            (
                -points,
                len(kept) % len(roll),
                sorted(str(roll[n]) for n in kept),
                letters(left),
                left,
            )
            for kept, (points, _) in plain_weighted.keeps(KC, roll).items()
            for left in [tuple(place for place in roll if place not in kept)]
        ]

    def move(total, keeps):
        best = min(keeps, key=lambda keep: (keep[0] - bonus[keep[3]], keep))
        if total - best[0] >= bank_at[best[3]]:
            best = min(keeps)
        return total - best[0], best[-1]

    dice, mean, waiting = [DICE[name] for name in names], 0, {(0, ()): 1.0}
    throws = functools.cache(lambda left: list(plain_weighted._throws(KC, dice, left)))
    while waiting:
        chance = waiting.pop(place := min(waiting))
        total, left = place
        if total and total >= bank_at[letters(left)]:
            mean += chance * total
            continue
        for roll, share in throws(left or tuple(range(4))):
            if keeps := keeps_of(*roll.items()):
                after = move(total, keeps)
                waiting[after] = waiting.get(after, 0) + chance * share
    assert card.mean == pytest.approx(mean, abs=1e-6)
    assert 0.95 * card.best_mean < card.mean
    assert card.best_mean == farkle.thresholds(KC, loadout=", ".join(names)).expected


def test_its_command_makes_it_again(cli):
    line = 'farkle card --set dice=4 --loadout "2 biased, 3:1:1:1:2:1" --catalogue kcd1 --players 3'
    made = cli.json(line)
    again = cli.json(made["command"].removeprefix("simfarkle "))
    assert (again["rows"], again["sections"]) == (made["rows"], made["sections"])
    assert any(row["press_from"] for row in made["rows"])
