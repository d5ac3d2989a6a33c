import os
import subprocess
import sys

import pytest

PROGRAM = "from toy.outer import answer; print(answer(), sum(answer.stats.cache_hits.values()))"


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/inner.py").write_text("VALUE = 1\n")
    (tmp_path / "toy/outer.py").write_text(
        "from simfarkle.core.jit import kernel\nfrom toy.inner import VALUE\n"
        "@kernel\ndef answer():\n    return VALUE\n"
    )
    return tmp_path


def run(folder, **variables):
    environment = {**os.environ, "NUMBA_CACHE_DIR": "", **variables}
    command = [sys.executable, "-B", "-c", PROGRAM]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).split()


def test_a_change_in_another_file_or_a_damaged_cache_recompiles(toy):
    assert run(toy) == ["1", "0"]
    assert run(toy) == ["1", "1"]
    (toy / "toy/inner.py").write_text("VALUE = 2\n")
    assert run(toy) == ["2", "0"]
    (index,) = toy.glob("toy/__pycache__/*.nbi")
    index.write_bytes(b"junk")
    assert run(toy) == ["2", "0"]


def test_kernels_run_with_nowhere_to_cache(toy):
    blocked = toy / "toy/__pycache__"
    blocked.touch()  # a file, under which not even root can make a folder
    assert run(toy, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]
