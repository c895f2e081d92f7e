import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import pytest

from negotiation_gym import NegymError, ServerError

CLIENT = """
import gymnasium, negotiation_gym, sys
env = gymnasium.make("negym/offers", opponents=sys.argv[1], order="opening")
env.reset(seed=0)
print(env.unwrapped.remote.connection.process.pid, flush=True)
env.step(0)
input()
"""


def write_opponent(directory, statements, modifier=""):
    path = directory / "opponent.mjs"
    respond = f'{modifier} respond() {{ {statements}; return {{ primitive: "Reject" }}; }}'
    path.write_text(f'export default {{ name: "test", create: () => ({{ {respond} }}) }};')
    return path


def is_process_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.parametrize("command", ["", "no-such-program", "echo", "false", "node 'unclosed"])
def test_unusable_command_names_the_variable(monkeypatch, tmp_path, command):
    monkeypatch.setenv("NEGYM_COMMAND", command)
    if command == "":
        monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ServerError, match="NEGYM_COMMAND"):
        gymnasium.make("negym/offers")


def test_negym_is_found_on_the_path(close_later, monkeypatch, tmp_path):
    (tmp_path / "negym").write_text(f'#!/bin/sh\nexec {os.environ["NEGYM_COMMAND"]} "$@"\n')
    (tmp_path / "negym").chmod(0o755)
    monkeypatch.delenv("NEGYM_COMMAND")
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert close_later(gymnasium.make("negym/offers")).reset()[1]["pairing"]["scenario"] == "used-car"


def test_output_of_a_module_goes_to_stderr(close_later, capfd, tmp_path):
    opponent = write_opponent(tmp_path, 'console.log("from the module")')
    env = close_later(gymnasium.make("negym/offers", opponents=opponent, order="opening"))
    env.reset(seed=0)
    assert env.step(0)[4]["result"]["ending"] == "walkaway"
    assert "from the module" in capfd.readouterr().err


def test_reset_recovers_from_an_opponents_exception(close_later, tmp_path):
    opponent = write_opponent(
        tmp_path, 'if (!globalThis.hasThrown) throw (globalThis.hasThrown = new Error("boom"))'
    )
    env = close_later(gymnasium.make_vec("negym/offers", 2, workers=2, opponents=opponent, order="opening"))
    env.reset(seed=0)
    with pytest.raises(NegymError, match="boom"):
        env.step([0, 0])
    env.reset()
    assert env.step([0, 0])[2].all()


def test_forfeit_of_an_async_opponent_truncates_the_episode(close_later, tmp_path):
    opponent = write_opponent(tmp_path, 'if (globalThis.hasRun ^= 1) throw new Error("boom")', "async")
    env = close_later(gymnasium.make("negym/offers", opponents=opponent, order="opening"))
    env.reset(seed=0)
    _, _, terminated, truncated, info = env.step(0)
    assert (terminated, truncated) == (False, True)
    assert "boom" in info["forfeit"]

    envs = close_later(gymnasium.make_vec("negym/offers", 2, opponents=opponent, order="opening"))
    envs.reset(seed=0)
    _, _, terminated, truncated, info = envs.step([0, 0])
    assert (terminated.tolist(), truncated.tolist()) == ([False, True], [True, False])
    assert info["final_info"]["result"]["ending"].tolist() == [None, "walkaway"]
    assert "boom" in info["final_info"]["forfeit"][0]


def test_crashed_server_raises_its_exit_code(tmp_path):
    env = gymnasium.make(
        "negym/offers", opponents=write_opponent(tmp_path, "process.exit(3)"), order="opening"
    )
    env.reset(seed=0)
    with pytest.raises(ServerError, match="exit code 3"):
        env.step(0)


def test_close_stops_the_server():
    env = gymnasium.make("negym/offers")
    env.close()
    assert env.unwrapped.remote.connection.process.returncode == 0
    with pytest.raises(ServerError, match="closed"):
        env.reset()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("statements", ["", "for (;;);"])
def test_server_ends_after_python_is_killed(tmp_path, statements):
    opponent = write_opponent(tmp_path, f'console.error("responding"); {statements}')
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", CLIENT, opponent], text=True, **pipes) as client:
        server_pid = int(client.stdout.readline())
        assert "responding\n" in client.stderr
        client.kill()
    deadline = time.monotonic() + 30
    while is_process_running(server_pid):
        if time.monotonic() > deadline:
            os.kill(server_pid, signal.SIGKILL)
            pytest.fail(f"the server {server_pid} outlived its client")
        time.sleep(0.05)
