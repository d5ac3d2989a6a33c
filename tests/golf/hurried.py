"""`expected` as a user would write it, with a bonus for replacing a face-down card."""

from simfarkle import golf


def column_worth(view, one, other, count, mean):
    if one and other:
        return 0.0 if one == other else float(view.values[one] + view.values[other])
    if one or other:
        value = view.values[one + other]
        return value + mean - 2 * value * view.unseen[one + other] / count
    worth = 2 * mean
    for rank in range(1, 14):
        copies = view.unseen[rank]
        worth -= 2 * view.values[rank] * copies * (copies - 1) / (count * (count - 1))
    return worth


def best_gain(view, card, bonus):
    count, points = 0, 0
    for rank in range(1, 14):
        count += view.unseen[rank]
        points += view.unseen[rank] * view.values[rank]
    best, chosen = 0.0, 0
    for slot in range(6):
        old, kept = view.cards[slot], view.cards[(slot + 3) % 6]
        gain = column_worth(view, old, kept, count, points / count) + bonus * (old == 0)
        gain -= column_worth(view, card, kept, count, points / count)
        if gain > best + 1e-9:
            best, chosen = gain, slot + 1
    return best, chosen


class Hurried(golf.Policy):
    def __init__(self, bonus=1):
        self.bonus = bonus

    def take(self, view):
        gain, slot = best_gain(view, view.card, self.bonus)
        ahead = 0.0
        for rank in range(1, 14):
            ahead += view.unseen[rank] * (gain - best_gain(view, rank, self.bonus)[0])
        return slot > 0 and ahead > -1e-9

    def place(self, view):
        return best_gain(view, view.card, self.bonus)[1]
