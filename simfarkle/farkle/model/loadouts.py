"""A player's dice as they know them: by name, and in an order."""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from simfarkle.core.inputs.errors import SimfarkleError, as_text, quoted
from simfarkle.core.inputs.files import PathLike
from simfarkle.core.inputs.notation import parse_dice
from simfarkle.core.inputs.parsing import items_of, parse_count
from simfarkle.core.report.phrases import number_word
from simfarkle.farkle.keys import JOKER, Faces
from simfarkle.farkle.model.catalogues import (
    PLAIN_DIE,
    Catalogue,
    NamedDie,
    load_catalogue,
    parse_weights,
)
from simfarkle.farkle.model.pools import (
    FAIR,
    FAIR_DIE,
    Die,
    Hand,
    Pool,
    check_size,
    hands_of,
    pool_of,
)
from simfarkle.farkle.rules import Rules
from simfarkle.farkle.scoring import Keep, KeepOfKinds, keeps_of

LoadoutsLike = str | Iterable[str]
"""One for everybody, or one for each seat."""

ASIDE = 0
"""In place of a face, for a die that is not rolled."""
MOST_OWNED = 999
_COUNTED = (
    re.compile(r"(?P<count>[+-]?[0-9]+)(?:\s*[×*]\s*|\s*x\s+|\s+|x)(?P<die>[^\s:].*)", re.I),
    re.compile(r"(?P<die>.*\S)(?:\s+x|\s*[×*])\s*(?P<count>[0-9]+)", re.I),
)
_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅×", "123456x", "\ufe0e\ufe0f")


@dataclass(frozen=True)
class Loadout:
    dice: tuple[NamedDie, ...]

    @functools.cached_property
    def pool(self) -> Pool:
        return pool_of(each.die for each in self.dice)

    @functools.cached_property
    def kinds(self) -> list[Die]:
        """Those of the pool, in its order."""
        return [die for die, _ in self.pool] or [FAIR_DIE]

    def __str__(self) -> str:
        """As it may be typed, in its order."""
        runs = itertools.groupby(each.name for each in self.dice)
        return counted_names((name, len(list(alike))) for name, alike in runs)

    def hand(self, places: Iterable[int]) -> Hand:
        """Of the dice in these places."""
        held = Counter(self.dice[place].die for place in places)
        return tuple(held[die] for die in self.kinds)

    def kind_name(self, kind: Die) -> str:
        """Dice that roll alike go by all their names."""
        return "/".join(dict.fromkeys(each.name for each in self.dice if each.die == kind))

    def hand_text(self, hand: Hand) -> str:
        counts = dict(zip(self.kinds, hand, strict=True))
        in_order = dict.fromkeys(each.die for each in self.dice)
        return counted_names((self.kind_name(die), counts[die]) for die in in_order)

    def keeps(self, rules: Rules, shown: Faces) -> dict[Keep, tuple[int, ...]]:
        """Those of a roll in this order, as the graph lists them, each with its dice's places."""
        rolled = [place for place, face in enumerate(shown) if face != ASIDE]
        hands, found = hands_of(self.hand(range(len(shown)))), dict[Keep, tuple[int, ...]]()
        for keep in keeps_of(rules, tuple(sorted(shown[place] for place in rolled))):
            ways: dict[int, tuple[int, ...]] = {}
            for places in itertools.combinations(rolled, len(keep.dice)):
                if tuple(sorted(shown[place] for place in places)) == keep.dice:
                    left = set(rolled) - set(places)
                    ways.setdefault(hands.index(self.hand(left)) if left else 0, places)
            for hand in sorted(ways):
                which = KeepOfKinds(keep.dice, keep.points, keep.dice_left, hand)
                found[which if self.pool else keep] = ways[hand]
        return found

    def places_text(self, places: Sequence[int]) -> str:
        return counted_names(Counter(self.dice[place].name for place in places).items())


def counted_names(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count} {name}" if count > 1 else name for name, count in counts if count)


def pools_of(loadouts: Sequence[Loadout]) -> tuple[Pool, ...]:
    """By seat; none where every die is fair."""
    pools = tuple(loadout.pool for loadout in loadouts)
    return pools if any(pools) else ()


def first_pool(loadouts: Sequence[Loadout]) -> Pool:
    return loadouts[0].pool if loadouts else FAIR


def parse_owned(text: object, what: str, catalogue: Catalogue) -> list[tuple[NamedDie, int]]:
    """Dice with their counts, from text such as "2 odd, 3:1:1:1:2:1"."""
    if not isinstance(text, str):
        raise SimfarkleError(f'{what} must be text such as "2 odd, lucky", not {quoted(text)}.')
    if not (items := [" ".join(item.split()) for item in re.split("[,;\n]", text) if item.strip()]):
        raise SimfarkleError(f'{what} names no dice. Give some, as in "2 odd, lucky", or "fair".')
    return [_counted_die(item, catalogue) for item in items]


def _counted_die(item: str, catalogue: Catalogue) -> tuple[NamedDie, int]:
    count, counted = 1, next(filter(None, (each.fullmatch(item) for each in _COUNTED)), None)
    if counted and not catalogue.find(item):
        item = counted["die"]
        count = parse_count(counted["count"], f"The count of {quoted(item)}", 1, MOST_OWNED)
    if found := catalogue.find(item):
        return found, count
    if ":" not in item:
        if re.fullmatch(r"j?[0-9. /%-]+", item.lower()):
            raise SimfarkleError(
                f"Cannot read {quoted(item)} as a die. Give a name, or six weights with colons "
                "between them, as in 3:1:1:1:2:1."
            )
        raise catalogue.unknown(item)
    joker = item[0] in "jJ"
    die, _ = parse_weights(item[joker:].split(":"), joker, f"The die {quoted(item)}")
    return NamedDie("J" * joker + item[joker:].replace(" ", ""), die), count


def filled(rules: Rules, dice: Sequence[NamedDie]) -> Loadout:
    """The dice that remain are fair."""
    return Loadout((*dice, *(PLAIN_DIE,) * (rules.dice - len(dice))))


def parse_loadouts(
    rules: Rules, loadouts: LoadoutsLike | None, catalogue: PathLike | None, seats: int = 1
) -> tuple[Loadout, ...]:
    """One for each seat, or none if none is given."""
    if loadouts is None:
        if catalogue is not None:
            raise SimfarkleError("--catalogue names the dice of a loadout. Give --loadout too.")
        return ()
    names, given = load_catalogue(catalogue), items_of(loadouts, "loadout")
    if len(given) > 1 and seats == 1:
        raise SimfarkleError(
            f"This question is about one player, so give one loadout, not {len(given)}. "
            'Commas part its dice: "2 odd, lucky".'
        )
    if len(given) not in (0, 1, seats):
        raise SimfarkleError(
            f"Give one loadout for everybody, or one for each of the {seats} players; "
            f'not {len(given)}. Fair dice are "fair".'
        )
    found = []
    for text in given:
        owned = parse_owned(text, "loadout", names)
        if (count := sum(count for _, count in owned)) > rules.dice:
            raise SimfarkleError(
                f"A loadout has up to {number_word(rules.dice)} dice; {quoted(text)} has {count}. "
                "The command 'farkle loadout' picks the best of what you have."
            )
        found.append(filled(rules, [die for die, count in owned for _ in range(count)]))
        check_size(found[-1].pool)
    if rules.press and len({loadout.pool for loadout in found}) > 1:
        raise SimfarkleError(
            "A press would hand over another player's dice, so these rules need one loadout for "
            "everybody. Use --rules kingdom-come, or --set press=false."
        )
    return tuple(found * (seats if len(found) == 1 else 1))


def parse_shown(dice: object, loadout: Loadout) -> Faces:
    """A roll in the loadout's order, with `ASIDE` for each die that is."""
    typed = "".join(as_text(each).removesuffix(".0") for each in items_of(dice, "dice"))
    marks, count = re.sub(r"[][()\s,;-]", "", typed.translate(_PIPS)).lower(), len(loadout.dice)
    if not re.fullmatch("[1-6xj]*", marks):
        raise SimfarkleError(
            f"Cannot read {quoted(dice)} as dice. Each is a face from 1 to 6, J for a joker, or "
            "x for a die set aside, as in 15x3J4."
        )
    if loadout.pool == FAIR and marks.isdigit():
        marks = marks[: len(parse_dice(marks, 1, count))].ljust(count, "x")
    if len(marks) != count or not marks.strip("x"):
        raise SimfarkleError(
            f"Give all {number_word(count)} dice in the loadout's order ({loadout}), with x for "
            f"each that is set aside, and at least one rolled; not {quoted(dice)}."
        )
    shown = tuple({"x": ASIDE, "j": JOKER}.get(mark, mark) for mark in marks)
    for place, (face, (name, die, _)) in enumerate(zip(map(int, shown), loadout.dice, strict=True)):
        if face != ASIDE and not dict(zip(die.faces, die.weights, strict=True)).get(face):
            why = "has no joker" if face == JOKER else f"never shows a {face}"
            why = "has a joker for its 1: type J" if face == 1 and die.joker else why
            raise SimfarkleError(
                f"Die {place + 1}, {name}, {why}. The faces go in the loadout's order: {loadout}."
            )
    return tuple(map(int, shown))
