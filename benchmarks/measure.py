"""Timing, and the lines that benchmarks print."""

import shlex
import subprocess
import sys
import time
from collections.abc import Callable

# A process's peak memory includes that of its parent at the fork, so a small one starts it.
_LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few runs, which is the one that noise touched least."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def run_command(line: str, repeats: int = 1) -> tuple[float, float]:
    """The least seconds and the peak megabytes of `simfarkle LINE` in a new process."""
    command = [
        sys.executable,
        "-c",
        _LAUNCHER,
        sys.executable,
        "-m",
        "simfarkle",
        *shlex.split(line),
    ]
    runs = [subprocess.check_output(command, text=True).split() for _ in range(repeats)]
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return min(float(run[0]) for run in runs), max(int(run[1]) for run in runs) / per_megabyte


def _short(number: float) -> str:
    return f"{number / 1e6:,.1f}M" if number >= 1e6 else f"{number:,.{0 if number >= 100 else 2}f}"


def _judged(line: str, target: str, met: bool) -> str:
    return f"{line}  [target {target}: {'met' if met else 'MISSED'}]"


def rate(name: str, ours: float, baseline: str, theirs: float, target: float = 0) -> str:
    """Work done each second, beside a baseline's, with the least ratio that we aim for."""
    line = f"{name}: {_short(ours)}/s; {baseline}: {_short(theirs)}/s; ratio {ours / theirs:,.2f}"
    return _judged(line, f"{target:g}", ours >= target * theirs) if target else line


def at_most(name: str, value: float, unit: str, target: float) -> str:
    return _judged(f"{name}: {_short(value)} {unit}", f"{target:g} {unit}", value <= target)


def at_least(name: str, value: float, unit: str, target: float) -> str:
    return _judged(f"{name}: {_short(value)} {unit}", f"{_short(target)} {unit}", value >= target)
