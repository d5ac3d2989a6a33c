"""`strong` and `card` as they would play if they knew of no flip as a turn, and no penalty."""

from simfarkle import golf
from simfarkle.core.jit.kernels import kernel
from simfarkle.golf.model.table import FLIP_INSTEAD, NO_SLOT
from simfarkle.golf.policies.strong import play_strong


@kernel
def play_heedless_strong(table, mind):
    if table.question == FLIP_INSTEAD:
        return NO_SLOT
    penalty, table.penalty = table.penalty, 0
    answer = play_strong(table, mind)
    table.penalty = penalty
    return answer


class Heedless:
    def _mind(self, rules):
        return super()._mind(golf.Rules.load(rules, flip_as_turn=False, going_out_penalty=0))


class HeedlessStrong(Heedless, golf.Strong):
    _kernel = staticmethod(lambda: play_heedless_strong)


class HeedlessCard(Heedless, golf.Card):
    pass
