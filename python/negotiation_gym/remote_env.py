"""What the three APIs share: opening an environment in a server, and converting its spaces and values."""

import re
import secrets
import struct
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from negotiation_gym.connection import Connection, Header, Reply, encode_request, encode_step
from negotiation_gym.errors import InputError

ActionKind = Literal["discrete", "continuous"]
IllegalActionRule = Literal["fallback", "raise"]
Features = NDArray[Any]
Info = dict[str, Any]

_ACTION = struct.Struct("<d")


class RemoteEnv:
    """An environment that is open in a server process."""

    def __init__(
        self,
        api: Literal["single", "vector", "turn"],
        env: str,
        action: ActionKind,
        illegal_action: IllegalActionRule,
        options: Mapping[str, object],
        *,
        size: int = 1,
        first_row: int = 0,
    ) -> None:
        request = {
            "type": "open",
            "api": api,
            "env": env,
            "options": {name: value for name, value in options.items() if value is not None},
            "size": size,
            "firstRow": first_row,
            "action": action,
            "illegalAction": illegal_action,
        }
        frame = encode_request(request)
        self.connection = Connection()
        try:
            self.description, _ = self.connection.exchange_frame(frame)
        except BaseException:
            self.connection.close()
            raise
        self.observation_space = _create_space(self.description["observationSpace"])
        self.action_space = _create_space(self.description["actionSpace"])
        self.feature_names: list[str] = self.description["featureNames"]
        self.action_labels: list[str] = self.description["actionLabels"]
        self._is_seeded = False

    def send_request(self, request_type: str, **fields: object) -> Reply:
        """Send a JSON request, and return the reply."""
        return self.connection.exchange_frame(encode_request({"type": request_type, **fields}))

    def send_reset(self, seed: int | None, **fields: object) -> Reply:
        """Reset the environment. As in Gymnasium, a first reset without `seed` uses a random one."""
        if seed is None and not self._is_seeded:
            seed = create_random_seed()
        reply = self.send_request("reset", seed=format_seed(seed), **fields)
        self._is_seeded = True
        return reply

    def send_action(self, action: Any) -> Reply:
        """Step with one action: a number, or an array of one number."""
        try:
            body = _ACTION.pack(action.item() if isinstance(action, np.ndarray) else action)
        except (ValueError, struct.error):
            if isinstance(action, list | tuple) and len(action) == 1:
                return self.send_action(action[0])
            raise InputError(f"action must be one number, got {action!r}") from None
        return self.connection.exchange_frame(encode_step(body))

    def format_transcript(self) -> str:
        """Return the messages of the current episode, one per line."""
        header, _ = self.send_request("transcript")
        return "\n".join(
            "{round} {speaker}: {primitive} {text}".format_map(entry).rstrip()
            for entry in header["transcript"]
        )


def create_random_seed() -> int:
    """Return a seed from the operating system's entropy."""
    return secrets.randbits(63)


def format_seed(seed: int | None) -> str | None:
    """Return `seed` as text, which negym treats like the number, and which JSON does not round."""
    if seed is not None and (not isinstance(seed, int | np.integer) or seed < 0):
        raise InputError(f"seed must be a non-negative integer or None, got {seed!r}")
    return None if seed is None else str(int(seed))


def validate_render_mode(render_mode: str | None) -> str | None:
    """Return `render_mode` if it is supported."""
    if render_mode not in (None, "ansi"):
        raise InputError(f"render_mode must be 'ansi' or None, got {render_mode!r}")
    return render_mode


@cache
def convert_to_snake_case(name: str) -> str:
    """Convert a key such as `opponentUtility` to `opponent_utility`."""
    return re.sub("[A-Z]", lambda match: f"_{match[0].lower()}", name)


def convert_result(result: Header) -> Info:
    """Convert a negotiation's result. JSON has one number type, so the types are restored here."""
    return {
        convert_to_snake_case(name): float(value) if type(value) is int and name not in _COUNT_KEYS else value
        for name, value in result.items()
    }


_COUNT_KEYS = ("turns", "rounds")


def _create_space(space: Header) -> spaces.Space[Any]:
    if space["type"] == "discrete":
        return spaces.Discrete(len(space["labels"]))
    if space["type"] == "multi-discrete":
        return spaces.MultiDiscrete([len(feature["labels"]) for feature in space["features"]])
    return spaces.Box(space["low"], space["high"], (space["length"],), np.float32)
