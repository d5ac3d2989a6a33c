"""A second process that fills the disk caches for the later pages while Farkle's is made.

A first site is mostly compiling, which keeps one core busy in each process. Nothing depends on
this one: whatever it has not done, or cannot do, is done when a page needs it.
"""

import contextlib
import json
import subprocess
import sys
from collections.abc import Iterator

from simfarkle import golf, trash, yahtzee
from simfarkle.core.rules.base import GameRules
from simfarkle.core.run.options import resolve_workers


@contextlib.contextmanager
def head_start(*later: GameRules) -> Iterator[None]:
    keys = json.dumps(
        {rules.GAME: {**rules.to_dict(), "extends": rules.extends} for rules in later}
    )
    with contextlib.ExitStack() as stack:
        if resolve_workers(None) > 1 and sys.executable:
            with contextlib.suppress(OSError):
                nowhere = subprocess.DEVNULL
                # -P: a file of the user's must not pass for a module.
                command = [sys.executable, "-P", "-m", __name__, keys]
                process = subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere)
                stack.callback(process.wait)
                stack.callback(process.kill)
        yield


def _warm(keys: dict[str, dict[str, object]]) -> None:
    dice, cards = yahtzee.Rules(**keys["yahtzee"]), golf.Rules(**keys["golf"])
    yahtzee.solve(dice)
    yahtzee.card(dice, short=True)
    yahtzee.card(dice)
    yahtzee.compare(rules=dice, games=1, workers=1)
    for question in ("discard", "card-lead"):
        golf.study(question, cards, deals=1, workers=1)
    for policy in ("card", "threshold:4"):
        golf.tournament([policy] * cards.players, cards, games=1, workers=1)
    trash.tournament(["take", "draw"], trash.Rules(**keys["trash"]), games=1, workers=1)


if __name__ == "__main__":
    _warm(json.loads(sys.argv[1]))
