"""The agent's end of the line protocol, shared by the hosts of all frameworks."""

import importlib
import json
import os
import queue
import random
import sys
import threading
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any, Generic, Protocol, TypeVar

from virtual_clock import VirtualClock

PROTOCOL_VERSION = 1
OFFER_PRIMITIVES = ("Propose", "ModifReq")
MAX_CACHED_PROFILES = 64

JsonObject = dict[str, Any]
Profile = TypeVar("Profile")


class HostError(Exception):
    """An error whose message is complete without a traceback."""


class Channel:
    """Owns the original stdin and stdout, so that the agent can neither read nor write them."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        with open(os.devnull, "rb") as null_input:
            os.dup2(null_input.fileno(), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read_lines, daemon=True).start()

    def _read_lines(self) -> None:
        try:
            for line in self._input:
                self._lines.put(line)
        finally:
            # The main thread may be inside the agent's code, which need not return.
            os._exit(0)

    def receive_request(self, *expected_types: str) -> JsonObject:
        """Wait for the next request, which must have one of `expected_types`."""
        request: JsonObject = json.loads(self._lines.get())
        if request["type"] not in expected_types:
            expected = " or ".join(expected_types)
            raise HostError(f"expected a request of type {expected}, got {request['type']!r}")
        return request

    def send_response(self, response_type: str, **fields: object) -> None:
        """Answer the last request."""
        line = json.dumps({"type": response_type, **fields}, allow_nan=False)
        self._output.write(f"{line}\n".encode())
        self._output.flush()


class Host(Protocol):
    """Runs one agent class of one framework."""

    def play_session(self, start: JsonObject, channel: Channel) -> None:
        """Answer `start` and every later request of the session, up to and including `end`."""


class ProfileCache(Generic[Profile]):
    """Holds the most recently used parsed profiles by the `key` of their scenario."""

    def __init__(self) -> None:
        self._profiles: dict[str, Profile] = {}

    def get_or_load(self, key: str, load_profile: Callable[[], Profile]) -> Profile:
        """Return the profile for `key`, and call `load_profile` only if it is not cached."""
        self._profiles[key] = self._profiles.pop(key) if key in self._profiles else load_profile()
        if len(self._profiles) > MAX_CACHED_PROFILES:
            del self._profiles[next(iter(self._profiles))]
        return self._profiles[key]


def import_module(name: str, description: str) -> ModuleType:
    """Import `name`, or raise a `HostError` that says what to set."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise HostError(
            f"cannot import {description} with {sys.executable} ({error}); set NEGYM_PYTHON"
            " to a Python that has the module, or add its directory to PYTHONPATH"
        ) from error


def load_agent_class(module_name: str, class_name: str, base_class: type) -> Any:
    """Return the class `class_name` of `module_name`, which must extend `base_class`."""
    module = import_module(module_name, f"the agent's module {module_name!r}")
    agent_class = getattr(module, class_name, None)
    if not (isinstance(agent_class, type) and issubclass(agent_class, base_class)):
        raise HostError(
            f"{module!r} has no subclass of {base_class.__name__} named {class_name!r};"
            " check MODULE:CLASS in the agent's name, and PYTHONPATH"
        )
    return agent_class


def seed_generators(seed: int) -> None:
    """Seed the global generators of Python and, if they are loaded, of NumPy and PyTorch."""
    random.seed(seed)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(seed)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(seed)


def format_error(error: BaseException) -> str:
    """Format `error` as one line."""
    prefix = "" if isinstance(error, HostError) else f"{type(error).__name__}: "
    return " ".join(f"{prefix}{error}".split())


def _send_error(channel: Channel, error: BaseException) -> None:
    if not isinstance(error, HostError):
        traceback.print_exception(error)
    channel.send_response("error", message=format_error(error))


def _fix_hash_seed() -> None:
    """Restart with a fixed hash seed, because agents iterate over sets of strings."""
    if os.name == "posix" and "PYTHONHASHSEED" not in os.environ:
        environment = {**os.environ, "PYTHONHASHSEED": "0"}
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)


def run_host(create_host: Callable[[str, str, str, VirtualClock], Host]) -> None:
    """Serve requests until stdin closes.

    `create_host` receives the module name, the class name, the storage directory and the clock.
    """
    if len(sys.argv) != 3:
        print(f"usage: {sys.argv[0]} MODULE CLASS", file=sys.stderr)
        sys.exit(2)
    _fix_hash_seed()
    channel = Channel()
    clock = VirtualClock()
    # Before any import of the agent, which may bind `time.time` to a name of its own.
    clock.install_globally()
    host: Host | None = None
    while True:
        try:
            request = channel.receive_request("hello" if host is None else "start")
            if host is None:
                if request["version"] != PROTOCOL_VERSION:
                    raise HostError(f"version must be {PROTOCOL_VERSION}, got {request['version']}")
                host = create_host(sys.argv[1], sys.argv[2], request["storage"], clock)
                channel.send_response("hello", version=PROTOCOL_VERSION)
            elif len(request["parties"]) != 2:
                raise HostError(f"expected 2 parties, got {len(request['parties'])}")
            else:
                clock.start_session(request["rounds"], request["seed"])
                host.play_session(request, channel)
        except (Exception, SystemExit) as error:  # noqa: BLE001
            _send_error(channel, error)
