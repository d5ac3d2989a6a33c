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
    from simfarkle.farkle.model.scoring import Keep, roll, score_many
    from simfarkle.farkle.policies.built_in import BankAt, MaxPoints, Policy, Random, Table
    from simfarkle.farkle.policies.card import Card
    from simfarkle.farkle.policies.max_wins import MaxWins
    from simfarkle.farkle.policies.view import Turn
    from simfarkle.farkle.printed.page import card
    from simfarkle.farkle.rules import Rules
    from simfarkle.farkle.verbs.advice import advise, press, thresholds
    from simfarkle.farkle.verbs.comparison import compare, evaluate
    from simfarkle.farkle.verbs.replays import replay
    from simfarkle.farkle.verbs.rolls import odds, score
    from simfarkle.farkle.verbs.searching import search
    from simfarkle.farkle.verbs.solution import solve
    from simfarkle.farkle.verbs.sweeps import sweep
    from simfarkle.farkle.verbs.tournaments import tournament
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "verbs.advice": ["advise", "press", "thresholds"],
            "policies.card": ["Card"],
            "verbs.comparison": ["compare", "evaluate"],
            "verbs.solution": ["solve"],
            "policies.max_wins": ["MaxWins"],
            "policies.built_in": ["BankAt", "MaxPoints", "Policy", "Random", "Table"],
            "policies.view": ["Turn"],
            "printed.page": ["card"],
            "verbs.replays": ["replay"],
            "verbs.rolls": ["odds", "score"],
            "rules": ["Rules"],
            "model.scoring": ["Keep", "roll", "score_many"],
            "verbs.searching": ["search"],
            "verbs.sweeps": ["sweep"],
            "verbs.tournaments": ["tournament"],
        },
    )
