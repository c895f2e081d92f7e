"""Starts `negym gym-server`, and exchanges frames with it."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import threading
import weakref
from collections.abc import Mapping
from io import BufferedReader
from typing import IO, Any, cast

from negotiation_gym.errors import InputError, ServerError

Header = dict[str, Any]
Reply = tuple[Header, bytearray]

_GREETING = b"negym gym-server 1\n"
_PREFIX = struct.Struct("<II")
_START_TIMEOUT_SECONDS = 60
_CLOSE_TIMEOUT_SECONDS = 5
_SETUP_HINT = (
    "install the npm package negotiation-gym so that `negym` is on the PATH, "
    "or set NEGYM_COMMAND to a command such as `node /path/to/dist/cli/main.js`"
)
_decode_json = json.JSONDecoder().raw_decode


def find_command() -> list[str]:
    """Return the arguments that run negym: `NEGYM_COMMAND` if it is set, or else `negym` on the PATH."""
    command_line = os.environ.get("NEGYM_COMMAND", "").strip() or "negym"
    try:
        is_one_path = shutil.which(command_line) is not None
        program, *arguments = [command_line] if is_one_path else shlex.split(command_line)
    except ValueError as error:
        raise ServerError(f"cannot parse NEGYM_COMMAND={command_line!r}: {error}") from None
    path = shutil.which(program)
    if path is None:
        raise ServerError(f"cannot find the program {program!r}; {_SETUP_HINT}")
    return [path, *arguments]


def encode_request(request: Mapping[str, object]) -> bytes:
    """Encode a frame that has a JSON header and no body."""
    try:
        header = json.dumps(request, default=_convert_to_json, allow_nan=False).encode()
    except ValueError as error:
        raise InputError(f"cannot send the {request['type']} request: {error}") from None
    return _PREFIX.pack(len(header), 0) + header


def encode_step(actions: bytes) -> bytes:
    """Encode a step: a frame that has no header, and little-endian float64 `actions` as its body."""
    return _PREFIX.pack(0, len(actions)) + actions


class Connection:
    """One server process. Every `send_frame` must be followed by one `receive_reply`."""

    def __init__(self) -> None:
        self._command = find_command()
        self._owner_pid = os.getpid()
        try:
            # A new session keeps a terminal's Ctrl-C from the server, and makes its children one group.
            self.process = subprocess.Popen(
                [*self._command, "gym-server", "--parent", str(self._owner_pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise ServerError(f"cannot run {shlex.join(self._command)}: {error}; {_SETUP_HINT}") from None
        self._input = cast(IO[bytes], self.process.stdin)
        self._output = cast(BufferedReader, self.process.stdout)
        self._finalizer = weakref.finalize(self, _stop_process, self.process, self._owner_pid)
        self._is_awaiting_reply = False
        self._read_greeting()

    def exchange_frame(self, frame: bytes) -> Reply:
        """Send `frame`, and return the reply."""
        self.send_frame(frame)
        return self.receive_reply()

    def send_frame(self, frame: bytes) -> None:
        """Send `frame` without waiting for the reply."""
        if os.getpid() != self._owner_pid:
            raise ServerError(f"the environment belongs to process {self._owner_pid}; create it after fork")
        if self._input.closed:
            raise ServerError("the environment is closed")
        if self._is_awaiting_reply:
            self._kill_server()
            raise ServerError("an earlier call was interrupted, so the environment is closed")
        self._is_awaiting_reply = True
        try:
            self._input.write(frame)
            self._input.flush()
        except BrokenPipeError:
            raise self._create_exit_error() from None

    def receive_reply(self) -> Reply:
        """Return the header and the body of the next reply, or raise the error that it holds."""
        prefix = self._output.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size:
            raise self._create_exit_error()
        header_size, body_size = _PREFIX.unpack(prefix)
        text = self._output.read(header_size)
        body = bytearray(body_size)
        if len(text) < header_size or self._output.readinto(body) < body_size:
            raise self._create_exit_error()
        self._is_awaiting_reply = False
        header: Header = _decode_json(text.decode())[0]
        error = header.get("error")
        if error is None:
            return header, body
        if error["kind"] == "input":
            raise InputError(error["message"])
        raise ServerError(f"negym failed: {error.get('stack') or error['message']}")

    def close(self) -> None:
        """Stop the server. A later call does nothing."""
        self._finalizer()

    def _read_greeting(self) -> None:
        timer = threading.Timer(_START_TIMEOUT_SECONDS, _kill_process_group, [self.process])
        timer.start()
        try:
            greeting = self._output.readline(200)
        finally:
            timer.cancel()
        if greeting != _GREETING:
            self._kill_server()
            raise ServerError(
                f"`{shlex.join(self._command)} gym-server` wrote {greeting!r}, expected {_GREETING!r} "
                f"within {_START_TIMEOUT_SECONDS} s; {_SETUP_HINT}"
            )

    def _kill_server(self) -> None:
        _kill_process_group(self.process)
        self.close()

    def _create_exit_error(self) -> ServerError:
        self.close()
        return ServerError(f"the negym process ended with exit code {self.process.returncode}; see stderr")


def _convert_to_json(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InputError(f"an option must be JSON data or a path, got {value!r}")


def _stop_process(process: subprocess.Popen[bytes], owner_pid: int) -> None:
    if os.getpid() != owner_pid:
        return
    # A forked process may hold a copy of the pipe, so the end of the input alone would not stop the server.
    with contextlib.suppress(OSError), cast(IO[bytes], process.stdin) as server_input:
        server_input.write(encode_request({"type": "close"}))
    try:
        process.wait(_CLOSE_TIMEOUT_SECONDS)
    except subprocess.TimeoutExpired:
        _kill_process_group(process)
        process.wait()
    cast(IO[bytes], process.stdout).close()


def _kill_process_group(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    elif process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
