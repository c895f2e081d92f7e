"""A client of `negym agent`, shared by the NegMAS negotiator and the GeniusWeb party."""

import contextlib
import json
import math
import os
import random
import subprocess
import unicodedata
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from negotiation_gym.connection import find_command
from negotiation_gym.errors import NegymError

Json = dict[str, Any]

PROTOCOL_VERSION = 1
MAX_LISTED_OUTCOMES = 500_000
_MAX_IDLE_PROCESSES = 8
_EXIT_TIMEOUT_SECONDS = 2
_PROFILE_ERROR_PREFIX = "cannot load the profile"


class AgentError(NegymError, RuntimeError):
    """The agent cannot start, cannot play this session, or has failed."""


class ProfileError(AgentError):
    """negym cannot load the utility function in the form in which it was sent."""


class _AgentProcess:
    """One `negym agent` process. It exits when its stdin closes, so it cannot outlive Python."""

    def __init__(self, key: tuple[object, ...], agent: str) -> None:
        self.key = key
        self.is_usable = True
        self._process = subprocess.Popen(
            [*find_command(), "agent", "--", agent], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._finalizer = weakref.finalize(self, _stop_process, self._process)
        _live_processes.add(self)
        try:
            self.send_request({"type": "hello", "version": PROTOCOL_VERSION})
        except BaseException:
            self.close()
            raise

    def is_running(self) -> bool:
        return self.is_usable and self._process.poll() is None

    def send_request(self, request: Json) -> Json:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin is not None and stdout is not None
        line = json.dumps(request, allow_nan=False).encode() + b"\n"
        try:
            with contextlib.suppress(BrokenPipeError):
                stdin.write(line)
                stdin.flush()
            response: Json = json.loads(stdout.readline())
        except BaseException as error:
            # After an interrupt, the next line on stdout would answer the wrong request.
            self.close()
            if not isinstance(error, ValueError):
                raise
            raise AgentError(
                f"negym agent gave no valid response to {request['type']!r} "
                f"(exit code {self._process.returncode}); see its stderr"
            ) from None
        if response["type"] == "error":
            message: str = response["message"]
            raise (ProfileError if message.startswith(_PROFILE_ERROR_PREFIX) else AgentError)(message)
        return response

    def close(self) -> None:
        self.is_usable = False
        self._finalizer()

    def detach_after_fork(self) -> None:
        """Releases the inherited pipes, which would keep the parent's process alive."""
        self.is_usable = False
        if self._finalizer.detach() is None:
            return
        # Closing a pipe object takes a lock that another thread of the parent may have held.
        null_descriptor = os.open(os.devnull, os.O_RDWR)
        for pipe in (self._process.stdin, self._process.stdout):
            assert pipe is not None
            os.dup2(null_descriptor, pipe.fileno(), inheritable=False)
        os.close(null_descriptor)
        self._process.returncode = 0


_live_processes: weakref.WeakSet[_AgentProcess] = weakref.WeakSet()
# Tournaments create an agent for each session, and starting Node takes longer than a session.
_idle_processes: list[_AgentProcess] = []


def _detach_processes() -> None:
    for process in list(_live_processes):
        process.detach_after_fork()
    _idle_processes.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_detach_processes)


def _stop_process(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(timeout=_EXIT_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


def _acquire_process(agent: str) -> _AgentProcess:
    # A policy that was trained again needs a new process.
    modification_time = os.stat(agent).st_mtime_ns if os.path.isfile(agent) else None
    key = (agent, modification_time, os.getcwd(), os.environ.get("NEGYM_COMMAND"))
    for process in [process for process in _idle_processes if process.key == key]:
        try:
            _idle_processes.remove(process)
        except ValueError:
            continue  # Another thread acquired it.
        if process.is_running():
            return process
        process.close()
    return _AgentProcess(key, agent)


def _release_process(process: _AgentProcess) -> None:
    if process.is_running():
        _idle_processes.append(process)
    # A process that is no longer referenced is stopped by its finalizer.
    del _idle_processes[:-_MAX_IDLE_PROCESSES]


def preload_agent(agent: str) -> None:
    """Starts the process of `agent` ahead of its session. Raises AgentError if it does not load."""
    _release_process(_acquire_process(agent))


def normalize_name(name: str) -> str:
    """Returns the name of an issue or a value as negym spells it."""
    return unicodedata.normalize("NFC", name)


def create_table(
    attributes: Sequence[Json],
    outcome_count: float,
    utilities: Iterable[float],
    reservation: float,
    discount: float = 1,
) -> Json:
    """Creates the `table` of a start request. `utilities` is consumed only if the outcomes can be listed."""
    if outcome_count > MAX_LISTED_OUTCOMES:
        count = "infinitely many" if outcome_count == math.inf else f"{outcome_count:,}"
        raise ProfileError(
            f"there are {count} outcomes, and at most {MAX_LISTED_OUTCOMES:,} can be listed; "
            "use a linear additive utility function or a smaller, discrete outcome space"
        )
    return {
        "attributes": attributes,
        "utilities": [_encode_utility(utility) for utility in utilities],
        "reservation": _encode_utility(reservation),
        "discount": discount,
    }


def _encode_utility(utility: float) -> float | None:
    if math.isnan(utility) or utility == math.inf:
        raise ProfileError(f"expected a finite utility or minus infinity, got {utility}")
    return None if utility == -math.inf else utility


class AgentSession:
    """One session of an agent. A copy, a pickle or a forked child continues it in its own process."""

    def __init__(
        self, agent: str, start: Mapping[str, Any], texts: Json | None, get_table: Callable[[], Json]
    ) -> None:
        """Starts the session with the profile in `texts` or, if negym does not load that, in a table."""
        self._agent = agent
        self._requests: list[Json] = []
        self._process: _AgentProcess | None = None
        request = {"type": "start", **{key: value for key, value in start.items() if value is not None}}
        request.setdefault("seed", random.getrandbits(31))
        causes = []
        if texts is not None:
            try:
                self._send_request({**request, "texts": texts})
                return
            except ProfileError as error:
                causes.append(str(error))
        try:
            self._send_request({**request, "table": get_table()})
        except ProfileError as error:
            raise ProfileError("; ".join([*causes, str(error)])) from None

    def __getstate__(self) -> Json:
        return {**vars(self), "_requests": list(self._requests), "_process": None}

    def take_turn(self, round_number: int, time: float, offer: Json | None) -> Json:
        """Returns the agent's `move` response to `offer`, which is None for an opener."""
        party = 1 - self._requests[0]["party"]
        messages = [] if offer is None else [{"party": party, "primitive": "ModifReq", "object": offer}]
        time = min(1.0, max(0.0, time))
        return self._send_request({"type": "turn", "round": round_number, "time": time, "messages": messages})

    def close(self) -> None:
        """Frees the process for another session, whose start request replaces this session."""
        process, self._process = self._process, None
        if process is not None:
            _release_process(process)

    def _send_request(self, request: Json) -> Json:
        # `self` drops the process meanwhile, so `close` on another thread cannot free it in mid-turn.
        process, self._process = self._process, None
        replayed_requests: list[Json] = []
        if process is None or not process.is_usable:
            # The seed makes the agent repeat its moves.
            process, replayed_requests = _acquire_process(self._agent), self._requests
        try:
            for replayed_request in replayed_requests:
                process.send_request(replayed_request)
            response = process.send_request(request)
        except AgentError:
            _release_process(process)
            raise
        self._requests.append(request)
        self._process = process
        return response
