"""Golf, with six cards."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = [
    "Card",
    "Expected",
    "Policy",
    "Random",
    "Rules",
    "Strong",
    "Threshold",
    "View",
    "advise",
    "card",
    "compare",
    "replay",
    "score",
    "study",
    "tournament",
]

if TYPE_CHECKING:
    from simfarkle.golf.advice import advise
    from simfarkle.golf.comparison import compare, tournament
    from simfarkle.golf.policies import Card, Expected, Policy, Random, Strong, Threshold
    from simfarkle.golf.position import View
    from simfarkle.golf.printed.page import card
    from simfarkle.golf.replays import replay
    from simfarkle.golf.rules import Rules
    from simfarkle.golf.scoring import score
    from simfarkle.golf.studies import study
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "advice": ["advise"],
            "comparison": ["compare", "tournament"],
            "policies": ["Card", "Expected", "Policy", "Random", "Strong", "Threshold"],
            "position": ["View"],
            "printed.page": ["card"],
            "replays": ["replay"],
            "rules": ["Rules"],
            "scoring": ["score"],
            "studies": ["study"],
        },
    )
