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
    from simfarkle.farkle.comparison import compare, evaluate
    from simfarkle.farkle.duel.max_wins import MaxWins
    from simfarkle.farkle.duel.solution import solve
    from simfarkle.farkle.games.replays import replay
    from simfarkle.farkle.games.tournaments import tournament
    from simfarkle.farkle.policies import BankAt, MaxPoints, Policy, Random, Table
    from simfarkle.farkle.position import Turn
    from simfarkle.farkle.printed.page import card
    from simfarkle.farkle.printed.plan import Card
    from simfarkle.farkle.rolls import odds, score
    from simfarkle.farkle.rules import Rules
    from simfarkle.farkle.scoring import Keep, roll, score_many
    from simfarkle.farkle.tuning.searching import search
    from simfarkle.farkle.tuning.sweeps import sweep
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "advice": ["advise", "press", "thresholds"],
            "printed.plan": ["Card"],
            "comparison": ["compare", "evaluate"],
            "duel.solution": ["solve"],
            "duel.max_wins": ["MaxWins"],
            "policies": ["BankAt", "MaxPoints", "Policy", "Random", "Table"],
            "position": ["Turn"],
            "printed.page": ["card"],
            "games.replays": ["replay"],
            "rolls": ["odds", "score"],
            "rules": ["Rules"],
            "scoring": ["Keep", "roll", "score_many"],
            "tuning.searching": ["search"],
            "tuning.sweeps": ["sweep"],
            "games.tournaments": ["tournament"],
        },
    )
