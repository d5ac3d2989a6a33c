"""The stored notebooks. `make notebooks` runs them."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from scripts.run_notebooks import ANSWER, FOLDER, missing_charts, unsupported_figures

NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"), key=lambda path: int(path.name.partition("-")[0]))
NOISE = re.compile(r"(?<![\w.])/\w+/\w+/|site-packages|[Cc]ompiling|seconds| s left|0x\w{8}")


def test_every_notebook_is_listed():
    listed = re.findall(r"\]\((\S+\.ipynb)\)", (FOLDER / "README.md").read_text("utf-8"))
    assert listed == [path.name for path in NOTEBOOKS]
    assert len(listed) == 10


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_stored_with_clean_outputs_a_chart_and_answers_that_match(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    outputs = [output for cell in code for output in cell.outputs]
    assert missing_charts(notebook) == []
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any(cell.metadata for cell in code)
    assert not [out for out in outputs if out.output_type == "error" or out.get("name") == "stderr"]
    assert [
        output.data.pop("image/png") for output in outputs if "image/png" in output.get("data", {})
    ]
    assert not NOISE.findall(str(outputs))
    assert notebook.cells[-1].source.startswith(ANSWER)
    assert unsupported_figures(notebook) == []


def test_an_answer_that_has_drifted_is_caught():
    shown = new_code_cell("result", outputs=[new_output("stream", text="1,050 and 582.32")])
    answer = new_markdown_cell(f"{ANSWER} Bank 1050, for 582.31 points.")
    assert unsupported_figures(new_notebook(cells=[shown, answer])) == ["582.31"]
