"""Yahtzee and Yatzy."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = [
    "Card",
    "Greedy",
    "Optimal",
    "Policy",
    "Random",
    "Rules",
    "Target",
    "Turn",
    "advise",
    "advise_many",
    "card",
    "compare",
    "evaluate",
    "odds",
    "replay",
    "roll",
    "score",
    "score_many",
    "solve",
    "tournament",
]

if TYPE_CHECKING:
    from simfarkle.yahtzee.advice import advise
    from simfarkle.yahtzee.box_odds import odds
    from simfarkle.yahtzee.comparison import compare
    from simfarkle.yahtzee.evaluation import evaluate, solve
    from simfarkle.yahtzee.frames import advise_many
    from simfarkle.yahtzee.policies import Card, Greedy, Optimal, Policy, Random, Target, Turn
    from simfarkle.yahtzee.printed.page import card
    from simfarkle.yahtzee.replays import replay
    from simfarkle.yahtzee.rules import Rules
    from simfarkle.yahtzee.scoring import roll, score, score_many
    from simfarkle.yahtzee.tournaments import tournament
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "advice": ["advise"],
            "box_odds": ["odds"],
            "comparison": ["compare"],
            "evaluation": ["evaluate", "solve"],
            "frames": ["advise_many"],
            "policies": ["Card", "Greedy", "Optimal", "Policy", "Random", "Target", "Turn"],
            "printed.page": ["card"],
            "replays": ["replay"],
            "rules": ["Rules"],
            "scoring": ["roll", "score", "score_many"],
            "tournaments": ["tournament"],
        },
    )
