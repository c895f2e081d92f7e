"""What the stand-in agents of both frameworks do in a turn."""

import json
import os
import random
import sys
from datetime import datetime
from pathlib import Path
from time import sleep, time

ACCEPTANCE_THRESHOLD = 0.9


def run_turn_side_effects() -> None:
    """Write to stdout at both levels, then fail as `STAND_IN_FAULT` says."""
    print("printed by the agent")
    os.write(1, b"written by the agent\n")
    fault = os.environ.get("STAND_IN_FAULT")
    if fault == "raise":
        raise ValueError("first line\nsecond line")
    if fault == "exit":
        sys.exit(3)
    while fault == "hang":
        sleep(1)


def observe_environment() -> dict[str, float]:
    """Return both clocks and two values that must depend only on the seed."""
    return {
        "time": time(),
        "now": datetime.now().timestamp(),  # noqa: DTZ005
        "random": random.random(),
        "hash": hash("text") % 1_000_000,
    }


def append_record(storage_directory: str, **fields: object) -> None:
    """Append one session's record to the file that the tests read."""
    with Path(storage_directory, "sessions.jsonl").open("a") as file:
        print(json.dumps(fields), file=file)
