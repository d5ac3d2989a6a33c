"""A reader who has only a card's printed words, and takes them literally."""

import re
from collections import Counter

from tests.yahtzee import plain

NUMBERS = {"any": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
STRAIGHTS = {"small-straight": {1, 2, 3, 4, 5}, "large-straight": {2, 3, 4, 5, 6}}


def digits(text):
    return [int(digit) for digit in re.findall("[1-6]", text)]


def named_among(words, boxes):
    words = re.sub("(a|or|,) straight", " small straight large straight", words.lower())
    words = words.replace("three or four", "three of a kind or four")
    return [box for box in boxes if box.replace("-", " ") in words]


def read_line(text, rules, boxes, dice, left):
    """The dice that a printed line keeps, or None if it does not fit."""
    seen, action = text.rstrip(".").split(": ")
    if near := re.fullmatch(r"At most (\w+) dic?e short of (.+), if it is open", seen):
        return _towards(near[2].replace(" ", "-"), NUMBERS[near[1]], rules, boxes, dice)
    seen, _, wanted = seen.partition(", if ")
    stages = {
        ", after the first roll": left == rules.rolls - 1,
        ", after the second roll": left == rules.rolls - 2,
        ", with one roll left": left == 1,
        ", with two or more rolls left": left >= 2,
    }
    for words, now in stages.items():
        if words in seen and not now:
            return None
        seen = seen.removesuffix(words)
    if wanted and not named_among(wanted, boxes):
        return None
    for read in (_hands, _faces, _runs):
        if (kept := read(seen, action, rules, boxes, dice)) is not NotImplemented:
            return kept or None
    raise AssertionError(f"Cannot read {text!r}")


def _towards(box, most, rules, boxes, dice):
    hands = [hand for hand in plain.rolls_of(rules.dice) if plain.points(rules, box, hand)]
    shared = [sorted((Counter(dice) & Counter(hand)).elements(), reverse=True) for hand in hands]
    kept = max(shared, key=lambda some: (len(some), some))
    return kept if box in boxes and len(kept) >= rules.dice - most else None


def _allowed(seen, dice):
    """The faces rolled, less those that the words rule out."""
    if "(not 1s)" in seen:
        return set(dice) - {1}
    if "or higher" in seen:
        return {die for die in dice if die >= digits(seen)[0]}
    return set(dice) & set(digits(seen) or dice)


def _hands(seen, action, rules, boxes, dice):
    counts = Counter(dice)
    if seen.endswith("whose box is open"):
        return any(plain.points(rules, box, dice) for box in named_among(seen, boxes)) and dice
    if seen.startswith("A full house"):
        is_house = plain.points(rules, "full-house", dice)
        return is_house and dice[2] in (digits(seen) or dice) and dice
    if seen.startswith("Two pairs"):
        pairs = [face for face in _allowed(seen, dice) if counts[face] >= 2]
        if len(pairs) < 2 or (len(counts) == 2 and "full house" not in seen):
            return None
        matching = [die for die in dice if die in pairs]
        return {"keep two of each": pairs * 2, "keep all the matching dice": matching}[action]
    return NotImplemented


def _faces(seen, action, rules, boxes, dice):
    if "alike" not in seen and not re.match(r"Any (die|dice|\ds)\b", seen):
        return NotImplemented
    counts, least = Counter(dice), NUMBERS[seen.split()[0].lower()]
    faces = [face for face in _allowed(seen, dice) if counts[face] >= least]
    faces = [face for face in faces if "upper box" not in seen or plain.UPPER[face - 1] in boxes]
    if not faces or action in ("keep them all", "keep all five"):
        return [die for die in dice if die in faces]
    if action.startswith("keep them, and any"):
        return [die for die in dice if die in faces or die in digits(action)]
    if "adds up to most" in action:
        face = max(faces, key=lambda face: (face * counts[face], counts[face]))
        return [face] * counts[face]
    face = max(faces, key=lambda face: (counts[face], face))
    if action.startswith("keep two of the commonest face"):
        return [face, face, *sorted(set(dice) - {face})[-1:] * ("highest" in action)]
    assert re.fullmatch("keep only (those|the commonest (such )?face)", action)
    return [face] * counts[face]


def _runs(seen, action, rules, boxes, dice):
    named, least = digits(seen), NUMBERS.get(seen.split()[0].lower())
    if "faces from" in seen:
        found = [{die for die in dice if named[0] <= die <= named[1]}]
    elif "faces of an open straight" in seen:
        found = [set(dice) & faces for box, faces in STRAIGHTS.items() if box in boxes]
    else:
        runs = [digits(run) for run in seen.split(" or ")]
        if "in a row" in seen:
            lengths = range(least, 6) if action == "keep the run" else [least]
            runs = [range(low, low + n) for n in lengths for low in range(1, 8 - n)]
        found, least = [run for run in runs if set(run) <= set(dice)], 1
    enough = [sorted(faces) for faces in found if len(faces) >= least]
    return max(enough, key=lambda faces: (len(faces), faces), default=None)


class CardReader:
    """Made from the `sections` of a card, which hold all its text."""

    def __init__(self, rules, sections):
        self.rules, text = rules, {part["heading"]: part["lines"] for part in sections}
        self.keeps = [line.split(". ", 1)[1] for line in text.get("Which dice to keep", [])[1:]]
        self.box_rules = text["Which box to fill"]
        pars = re.findall(r"[Bb]ox: ([\w ]+); Par: (\d+)", " ".join(text["Par"]))
        self.pars = {box.lower().replace(" ", "-"): int(par) for box, par in pars}
        words = " ".join(self.box_rules)
        self.times = 3 if "count triple" in words else 2 if "count double" in words else 1
        self.pace = re.search(r"(\d+)(?: less)? if .* plus (\w+) of each open .* (\d+)\.", words)

    def keep(self, sheet, dice, left):
        keeps = (read_line(text, self.rules, sheet.open, dice, left) for text in self.keeps)
        return tuple(sorted(next((kept for kept in keeps if kept), ())))

    def box(self, sheet, dice, first=False):
        faces = {box: face for face, box in enumerate(plain.UPPER, 1) if box in sheet.open}
        most = sheet.upper + self.rules.dice * sum(faces.values())
        chasing, results = sheet.upper < self.rules.upper_threshold <= most, {}
        for box, points in plain.options(self.rules, sheet, dice, first).items():
            results[box] = points - self.pars[box]
            if chasing and box in faces:
                results[box] *= self.times
            if chasing and box in faces and self.pace:
                less, each, goal = int(self.pace[1]), NUMBERS[self.pace[2]], int(self.pace[3])
                before = sheet.upper + each * sum(faces.values())
                results[box] -= less * (before >= goal > before + points - each * faces[box])
        return max(results, key=results.get)
