"""Farkle and 10,000."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = [
    "BankAt",
    "Card",
    "Keep",
    "MaxPoints",
    "MaxWins",
    "Policy",
    "Random",
    "Rules",
    "Table",
    "Turn",
    "advise",
    "card",
    "compare",
    "evaluate",
    "odds",
    "press",
    "replay",
    "roll",
    "score",
    "score_many",
    "search",
    "solve",
    "sweep",
    "thresholds",
    "tournament",
]

if TYPE_CHECKING:
    from simfarkle.farkle.advice import advise, press, thresholds
    from simfarkle.farkle.card_plan import Card
    from simfarkle.farkle.comparison import compare, evaluate
    from simfarkle.farkle.duel import solve
    from simfarkle.farkle.max_wins import MaxWins
    from simfarkle.farkle.policies import BankAt, MaxPoints, Policy, Random, Table
    from simfarkle.farkle.position import Turn
    from simfarkle.farkle.printed_card import card
    from simfarkle.farkle.replays import replay
    from simfarkle.farkle.rolls import odds, score
    from simfarkle.farkle.rules import Rules
    from simfarkle.farkle.scoring import Keep, roll, score_many
    from simfarkle.farkle.searching import search
    from simfarkle.farkle.sweeps import sweep
    from simfarkle.farkle.tournaments import tournament
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "advice": ["advise", "press", "thresholds"],
            "card_plan": ["Card"],
            "comparison": ["compare", "evaluate"],
            "duel": ["solve"],
            "max_wins": ["MaxWins"],
            "policies": ["BankAt", "MaxPoints", "Policy", "Random", "Table"],
            "position": ["Turn"],
            "printed_card": ["card"],
            "replays": ["replay"],
            "rolls": ["odds", "score"],
            "rules": ["Rules"],
            "scoring": ["Keep", "roll", "score_many"],
            "searching": ["search"],
            "sweeps": ["sweep"],
            "tournaments": ["tournament"],
        },
    )
