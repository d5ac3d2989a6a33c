"""Runs the `bench_*` modules whose names hold one of the arguments, or all of them."""

import importlib
import os
import platform
import sys
from pathlib import Path

import numba


def main(wanted: list[str]) -> None:
    names = sorted(path.stem for path in Path(__file__).parent.glob("bench_*.py"))
    chosen = [name for name in names if not wanted or any(word in name for word in wanted)]
    if not chosen:
        sys.exit(f"No such benchmark. Choose from: {', '.join(names)}")
    print(
        f"{platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, Numba {numba.__version__}"
    )
    for name in chosen:
        module = importlib.import_module(f"benchmarks.{name}")
        print(f"\n{module.__doc__}")
        for figure in module.figures():
            print(f"  {figure}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
