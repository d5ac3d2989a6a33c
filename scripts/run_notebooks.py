"""Run the notebooks and store their outputs: `make notebooks`.

Fails if a cell raises, warns or loses its chart, or an answer quotes a figure not shown above it.
"""

import argparse
import os
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from traitlets.config import Config

FOLDER = Path(__file__).parent.parent / "notebooks"
ANSWER = "**Answer.**"
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?")
_CELL_SECONDS = 900


def run(path: Path) -> NotebookNode:
    notebook = nbformat.read(path, as_version=4)
    # With no backend named, charts are shown inline.
    environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
    environment["TERM"] = "dumb"  # no progress bars
    with tempfile.TemporaryDirectory() as sockets:
        # Where the system allows it, the kernel opens no network port.
        private = {"transport": "ipc", "ip": f"{sockets}/kernel"} if os.name == "posix" else {}
        NotebookClient(
            notebook,
            timeout=_CELL_SECONDS,
            record_timing=False,
            coalesce_streams=True,
            config=Config({"KernelManager": private}),
        ).execute(cwd=str(path.parent), env=environment)
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # Notices differ from run to run.
            notices = [output for output in cell.outputs if output.get("name") == "stderr"]
            cell.outputs = [output for output in cell.outputs if output not in notices]
            if any("Warning" in notice.text for notice in notices):
                sys.exit(f"{path.name} warns: {''.join(notice.text for notice in notices)}")
    return notebook


def missing_charts(notebook: NotebookNode) -> list[int]:
    """The cells that plot, yet show no picture."""
    return [
        cell.execution_count
        for cell in notebook.cells
        if cell.cell_type == "code"
        and ".plot(" in cell.source
        and not any("image/png" in output.get("data", {}) for output in cell.outputs)
    ]


def figures(text: str) -> set[str]:
    return {figure.replace(",", "") for figure in _FIGURE.findall(text)}


def unsupported_figures(notebook: NotebookNode) -> list[str]:
    """The figures of each answer that are in no code or text output above it."""
    shown, unsupported = set(), []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            shown |= figures(cell.source)
            for output in cell.outputs:
                shown |= figures(output.get("text") or output.get("data", {}).get("text/plain", ""))
        elif cell.source.startswith(ANSWER):
            unsupported += sorted(figures(cell.source) - shown)
    return unsupported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all of them")
    parser.add_argument("--check", action="store_true", help="leave the stored outputs alone")
    options = parser.parse_args()
    faults = []
    for path in options.notebooks or sorted(FOLDER.glob("*.ipynb")):
        print(path.name, flush=True)
        notebook = run(path)
        if not options.check:
            nbformat.write(notebook, path)
        faults += [f"{path.name}: cell {cell} shows no chart." for cell in missing_charts(notebook)]
        if unsupported := unsupported_figures(notebook):
            faults.append(f"{path.name}: no output shows the answer's {', '.join(unsupported)}.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
