"""A wall clock that follows the rounds of a session, for agents written for a time limit."""

import ctypes
import gc
import time
from datetime import UTC, datetime

SESSION_SECONDS = 60
LAST_ROUND_PROGRESS = 0.999
# Each reading advances the clock, so that a loop with a time budget ends.
TICK_SECONDS = 1e-6
EARLIEST_START_SECONDS = 1_600_000_000
START_RANGE_SECONDS = 100_000_000


class VirtualClock:
    """Runs from 0 in the first round to `LAST_ROUND_PROGRESS` of the session in the last."""

    def __init__(self) -> None:
        self.start_session(round_count=1, seed=0)

    def start_session(self, round_count: int, seed: int) -> None:
        """Reset the clock to a start time that depends only on `seed`."""
        self._round_count = round_count
        self.start_seconds = EARLIEST_START_SECONDS + seed % START_RANGE_SECONDS
        self.elapsed_seconds = 0.0

    def advance_to_round(self, round_number: int) -> None:
        """Advance to `round_number`, counted from 1. A session's only round is its last."""
        is_last = round_number >= self._round_count
        fraction = 1 if is_last else (round_number - 1) / (self._round_count - 1)
        self._advance_to_progress(LAST_ROUND_PROGRESS * fraction)

    def advance_to_deadline(self) -> None:
        """Advance to the end of the session."""
        self._advance_to_progress(1)

    def _advance_to_progress(self, progress: float) -> None:
        self.elapsed_seconds = max(self.elapsed_seconds, progress * SESSION_SECONDS)

    def read_seconds(self) -> float:
        """Return the virtual Unix time."""
        seconds = self.start_seconds + self.elapsed_seconds
        self.elapsed_seconds += TICK_SECONDS
        return seconds

    def install_globally(self) -> None:
        """Replace `time.time`, `time.time_ns`, `datetime.now` and `datetime.utcnow`."""
        time.time = self.read_seconds
        time.time_ns = lambda: round(self.read_seconds() * 1e9)
        # The class is changed in place: C extensions such as pandas crash on import if
        # `datetime.datetime` is a subclass. Only the garbage collector exposes its dictionary.
        methods = gc.get_referents(datetime.__dict__)[0]
        methods["now"] = classmethod(lambda cls, tz=None: cls.fromtimestamp(self.read_seconds(), tz))
        methods["utcnow"] = classmethod(lambda cls: cls.now(UTC).replace(tzinfo=None))
        ctypes.pythonapi.PyType_Modified(ctypes.py_object(datetime))
