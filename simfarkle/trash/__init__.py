"""Trash."""

from typing import TYPE_CHECKING

from simfarkle.core.lazy import lazy_exports

__all__ = ["Draw", "Policy", "Rules", "Take", "View", "replay", "simulate", "solve", "tournament"]

if TYPE_CHECKING:
    from simfarkle.trash.comparison import simulate, tournament
    from simfarkle.trash.policies import Draw, Policy, Take
    from simfarkle.trash.position import View
    from simfarkle.trash.replays import replay
    from simfarkle.trash.rules import Rules
    from simfarkle.trash.solution import solve
else:
    __getattr__, __dir__ = lazy_exports(
        __name__,
        {
            "comparison": ["simulate", "tournament"],
            "policies": ["Draw", "Policy", "Take"],
            "position": ["View"],
            "replays": ["replay"],
            "rules": ["Rules"],
            "solution": ["solve"],
        },
    )
