"""Whole games in Firefox, which Playwright cannot drive: a copy of the page plays them itself."""

import json
import queue
import shutil
import subprocess

import pytest

from simfarkle import farkle, yahtzee
from tests.publish.companion.host import host
from tests.publish.companion.pages import DRIVER, FARKLE, YAHTZEE
from tests.publish.companion.scripts import farkle_script, yahtzee_script

pytestmark = pytest.mark.slow

_PLAY = """
setTimeout(async function play() {
  if (!document.querySelector("h1")) return setTimeout(play, 50);
  const steps = [["press", "Always"], ["press", "Start"], ...STEPS];
  const result = await drive(steps).catch((error) => ({ error: String(error) }));
  fetch(ADDRESS, { method: "POST", mode: "no-cors", body: JSON.stringify(result) });
});
"""
_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
}


@pytest.mark.parametrize("game", [farkle, yahtzee])
def test_a_game_from_a_file(request, tmp_path, game):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on PATH")
    page, record = request.getfixturevalue(f"{game.Rules.GAME}_page"), tmp_path / "game.txt"
    rules, field, script_of = {
        farkle: (FARKLE, ["max-points", "bank:300,press=always"], farkle_script),
        yahtzee: (YAHTZEE, ["optimal", "greedy"], yahtzee_script),
    }[game]
    game.replay(field, rules, seed=1, record=record)
    script, posts, copy = script_of(record), queue.SimpleQueue(), tmp_path / page.name
    prefs = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _OFFLINE.items())
    (tmp_path / "user.js").write_text("".join(prefs))
    with host(tmp_path, posts) as address:
        given = f"const [STEPS, ADDRESS] = {json.dumps([script.steps, address])};"
        copy.write_text(
            f"{page.read_text('utf-8')}<script>{given}{DRIVER}{_PLAY}</script>", "utf-8"
        )
        command = [program, "--headless", "--no-remote", "--profile", tmp_path, copy.as_uri()]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT) as own:
            try:
                result = json.loads(posts.get(timeout=180))
            finally:
                own.terminate()
    assert result.get("error") is None
    found = script.compare(result["seen"])
    assert max(loss for kind, loss, _ in found if kind != "simplified") < 0.005
    assert max(error for kind, _, error in found if kind != "simplified") < 0.01
