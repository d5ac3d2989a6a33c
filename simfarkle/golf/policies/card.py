"""The policy `card`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simfarkle.core.policies.base import Named
from simfarkle.golf.policies.built_in import Policy
from simfarkle.golf.rules import Rules


class Card(Named, Policy):
    """Plays what the printed card says, under the rules in force."""

    name = "card"
    _revision = 3

    @staticmethod
    def _kernel() -> Any:
        from simfarkle.golf.policies.card_player import play_card

        return play_card

    def _mind(self, rules: Rules) -> NDArray[np.void]:
        from simfarkle.golf.policies.card_fitting import CardWith, card_numbers

        return CardWith(card_numbers(rules))._mind(rules)
