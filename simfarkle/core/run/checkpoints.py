"""A command's progress on disk, so that an interrupted run goes on to the same result.

The file is JSON; docs/clusters.md describes it. It is replaced whole, by rename, so a process that
is killed leaves the last complete one.
"""

import hashlib
import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from simfarkle.core.inputs import limits
from simfarkle.core.inputs.errors import SimfarkleError, quoted
from simfarkle.core.inputs.files import PathLike, check_output, read_text, replacing
from simfarkle.core.run.jobs import STREAM_VERSIONS, Job, Tally, exact, resolve_seed

FORMAT, FORMAT_VERSION = "simfarkle checkpoint", 1
SAVE_SECONDS = 1.0
_SAVING_SHARE = 0.05  # of the run's time, at most


@dataclass(frozen=True)
class Progress:
    """The first `done` trials of a job."""

    done: int
    tally: Tally
    seconds: float
    sample: tuple[int, str]
    """A number of first trials and the digest of their tally. Playing those again shows whether
    a policy has changed in a way that its name and code do not."""


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def tally_digest(tally: Tally) -> str:
    return digest(_stored(tally))


def _stored(tally: Tally) -> dict[str, Any]:
    return {name: np.asarray(sums).tolist() for name, sums in tally.items()}


class Checkpoint:
    """The file of one command, which may run many jobs."""

    def __init__(self, path: PathLike, arguments: Mapping[str, Any], seed: int | None) -> None:
        self.path = check_output(path)
        self._arguments = json.loads(json.dumps(arguments))
        self._stream_version = STREAM_VERSIONS[arguments["command"].split()[0]]
        self._jobs: dict[str, Any] = {}
        self._unsaved: dict[str, Progress] = {}
        self._next_save = 0.0
        self.sampled = False
        """Whether a job's sample has been played again, which once in a command is enough."""
        self.frozen = ""
        """What it was made with, if that means that it can be reported but not added to."""
        if stored := _read(self.path):
            self._refuse_others(stored, seed)
            self._jobs, seed, self.frozen = stored["jobs"], stored["seed"], self._outdated(stored)
        self.seed = resolve_seed(seed)

    def progress(self, job: Job, seed: int) -> Progress | None:
        key = _job_key(job, seed)
        if key in self._unsaved or key not in self._jobs:
            return self._unsaved.get(key)
        stored = self._jobs[key]
        tally = {name: exact(np.array(sums, object)) for name, sums in stored["tally"].items()}
        return Progress(stored["done"], tally, stored["seconds"], tuple(stored["sample"]))

    def record(self, job: Job, seed: int, progress: Progress) -> None:
        self._unsaved[_job_key(job, seed)] = progress
        if time.monotonic() >= self._next_save:
            self.save()

    def save(self) -> None:
        if self.frozen or not self._unsaved:
            return
        began = time.monotonic()
        for key, progress in self._unsaved.items():
            self._jobs[key] = {**vars(progress), "tally": _stored(progress.tally)}
        content = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "stream_version": self._stream_version,
            "seed": self.seed,
            "arguments": self._arguments,
            "jobs": self._jobs,
        }
        with replacing(self.path) as scratch, open(scratch, "w", encoding="utf-8") as file:
            file.write(json.dumps({**content, "checksum": digest(content)}) + "\n")
            file.flush()
            os.fsync(file.fileno())
        self._unsaved.clear()
        now = time.monotonic()
        self._next_save = now + max(SAVE_SECONDS, (now - began) / _SAVING_SHARE)

    def refusal(self, reason: str) -> SimfarkleError:
        return SimfarkleError(
            f"The checkpoint {self.path} {reason}.\n"
            "It was left as it is. Repeat the command that made it, or name a new file."
        )

    def _outdated(self, stored: Mapping[str, Any]) -> str:
        if stored["stream_version"] != self._stream_version:
            return "other random streams"
        then, now = (each.get("revisions", {}) for each in (stored["arguments"], self._arguments))
        changed = [name for name in {**then, **now} if then.get(name) != now.get(name)]
        return f"another version of the policy {changed[0]}" if changed else ""

    def _refuse_others(self, stored: Mapping[str, Any], seed: int | None) -> None:
        now = {**self._arguments, "seed": stored["seed"] if seed is None else seed}
        then = {**stored["arguments"], "seed": stored["seed"]}
        if difference := _difference(_as_asked(then), _as_asked(now)):
            raise self.refusal(f"was made with other arguments: {difference}")


def stored_arguments(path: PathLike | None) -> dict[str, Any]:
    """Those of the command that a checkpoint holds; empty if there is none to resume."""
    stored = _read(check_output(path)) if path is not None else {}
    return dict(stored.get("arguments", {}))


def _read(path: Path) -> dict[str, Any]:
    if not path.exists() or not path.stat().st_size:
        return {}
    text = read_text(path, "checkpoint", limits.CHECKPOINT_BYTES)
    try:
        stored = json.loads(text)
    except (ValueError, RecursionError):
        stored = None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        problem = "is cut short or damaged" if FORMAT in text[:100] else "is some other file"
        raise SimfarkleError(f"The checkpoint {path} {problem}. Name a new file.")
    if stored.get("format_version") != FORMAT_VERSION:
        raise SimfarkleError(
            f"The checkpoint {path} has format {quoted(stored.get('format_version'))}, "
            f"and this simfarkle reads format {FORMAT_VERSION}. Upgrade simfarkle."
        )
    if stored.pop("checksum", None) != digest(stored):
        raise SimfarkleError(f"The checkpoint {path} is damaged. Name a new file.")
    return stored


def _as_asked(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Without the policies' revisions, which come with the release and not from the user."""
    return {key: value for key, value in arguments.items() if key != "revisions"}


def _job_key(job: Job, seed: int) -> str:
    return digest([_as_asked(job.arguments), job.trials, seed])[:32]


def _difference(then: Mapping[str, Any], now: Mapping[str, Any]) -> str:
    for key in {**then, **now}:
        old, new = then.get(key), now.get(key)
        if old != new:
            if isinstance(old, dict) and isinstance(new, dict):
                return _difference(old, new)
            was, is_now = ("the default" if v is None else quoted(v, 90) for v in (old, new))
            return f"{key} was {was}, and is now {is_now}"
    return ""
