"""Whole games in Firefox and WebKit, under rules from a link. A copy of the page plays itself."""

import json
import os
import queue
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from simfarkle import farkle, yahtzee
from tests.publish.companion.host import host
from tests.publish.companion.pages import DRIVER, Tab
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


def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("no Firefox on PATH")
    prefs = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _OFFLINE.items())
    (folder / "user.js").write_text("".join(prefs))
    return [program, "--headless", "--no-remote", "--profile", folder]


def webkit(folder):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    if program is None or not shutil.which("xvfb-run"):
        pytest.skip("no WebKit: install webkit2gtk-driver and xvfb")
    return ["env", f"HOME={folder}", "xvfb-run", "--auto-servernum", program]


@pytest.mark.parametrize("command_of", [firefox, webkit])
@pytest.mark.parametrize("game", [farkle, yahtzee])
def test_a_game_from_a_file(request, context, tmp_path, game, command_of):
    command = command_of(tmp_path)
    page, record = request.getfixturevalue(f"{game.Rules.GAME}_page"), tmp_path / "game.txt"
    rules, field, script_of = {
        farkle: (farkle.Rules(target=1500), ["max-points", "bank:300,press=always"], farkle_script),
        yahtzee: (yahtzee.Rules(boxes="sixes,lower"), ["optimal", "greedy"], yahtzee_script),
    }[game]
    game.replay(field, rules, seed=1, record=record)
    link = Tab(context, page).new_game(rules).press("Share a link").text(".link").partition("#")[2]
    script, posts, copy = script_of(record), queue.SimpleQueue(), tmp_path / page.name
    with host(tmp_path, posts) as address:
        given = f"const [STEPS, ADDRESS] = {json.dumps([script.steps, address])};"
        # WebKit's own browser drops the fragment of a file's address.
        linked = f"<script>history.replaceState(null, '', '#{link}')</script><script"
        text = page.read_text("utf-8").replace("<script", linked, 1)
        copy.write_text(f"{text}<script>{given}{DRIVER}{_PLAY}</script>", "utf-8")
        with subprocess.Popen([*command, copy.as_uri()], start_new_session=True) as own:
            try:
                result = json.loads(posts.get(timeout=180))
            finally:
                os.killpg(own.pid, signal.SIGTERM)
    assert result.get("error") is None
    found = script.compare(result["seen"])
    assert max(loss for kind, loss, _ in found if kind != "simplified") < 0.005
    assert max(error for kind, _, error in found if kind != "simplified") < 0.01
