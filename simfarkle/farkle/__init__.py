"""Farkle and 10,000."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = [
    "BankAt",
    "Keep",
    "MaxPoints",
    "Policy",
    "Random",
    "Rules",
    "Table",
    "Turn",
    "advise",
    "compare",
    "evaluate",
    "odds",
    "press",
    "roll",
    "score",
    "score_many",
    "thresholds",
]

if TYPE_CHECKING:
    from simfarkle.farkle.advice import advise, press, thresholds
    from simfarkle.farkle.comparison import compare, evaluate
    from simfarkle.farkle.policies import BankAt, MaxPoints, Policy, Random, Table
    from simfarkle.farkle.position import Turn
    from simfarkle.farkle.rolls import odds, score
    from simfarkle.farkle.rules import Rules
    from simfarkle.farkle.scoring import Keep, roll, score_many
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "advice": ["advise", "press", "thresholds"],
            "comparison": ["compare", "evaluate"],
            "policies": ["BankAt", "MaxPoints", "Policy", "Random", "Table"],
            "position": ["Turn"],
            "rolls": ["odds", "score"],
            "rules": ["Rules"],
            "scoring": ["Keep", "roll", "score_many"],
        },
    )
