import json
import os
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
os.environ.setdefault("NEGYM_COMMAND", shlex.join(["node", str(ROOT / "dist/cli/main.js")]))


@pytest.fixture
def close_later():
    """Return a function that returns its argument, and closes that after the test."""
    with ExitStack() as stack:

        def register_env(env):
            stack.callback(env.close)
            return env

        yield register_env


@pytest.fixture(scope="session")
def typescript_episodes():
    """Return the episodes that the TypeScript API plays, by environment and API."""
    script = Path(__file__).with_name("record-episodes.js")
    return json.loads(subprocess.run(["node", script], check=True, stdout=subprocess.PIPE).stdout)
