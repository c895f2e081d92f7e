"""The Gymnasium `Env`."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from negotiation_gym.remote_env import (
    ActionKind,
    Features,
    IllegalActionRule,
    Info,
    RemoteEnv,
    convert_result,
    validate_render_mode,
)


class NegotiationEnv(gymnasium.Env[Features, Any]):
    """One learner against negym's opponents.

    Args:
        env: An environment's name, or a versioned id such as `offers-v1`.
        action: `continuous` makes the action of `offers` a target utility.
        illegal_action: Whether a masked action is replaced with the fallback action, or raises `InputError`.
        render_mode: `ansi` makes `render` return the transcript.
        options: The options of `makeEnv`, such as `scenario`, `opponents` and `observation`.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        env: str = "offers",
        *,
        action: ActionKind = "discrete",
        illegal_action: IllegalActionRule = "fallback",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        self.render_mode = validate_render_mode(render_mode)
        self.remote = RemoteEnv("single", env, action, illegal_action, options)
        self.observation_space = self.remote.observation_space
        self.action_space = self.remote.action_space
        self.feature_names = self.remote.feature_names
        self.action_labels = self.remote.action_labels
        self._feature_count = len(self.feature_names)
        self._feature_dtype = self.observation_space.dtype
        self._mask_bytes = bytearray(len(self.action_labels))
        self._pairing: Info = {}

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Features, Info]:
        """Start an episode. `seed` gives the same episodes as in TypeScript."""
        header, body = self.remote.send_reset(seed)
        super().reset(seed=None if seed is None else int(seed))
        pairing = header["pairing"]
        self._pairing = {"scenario": pairing["scenario"], "opponent": pairing["opponent"], **pairing["seat"]}
        features, mask = self._decode_observation(body)
        return features, {"action_mask": mask, "pairing": self._pairing.copy(), "turns": header["turns"]}

    def step(self, action: Any) -> tuple[Features, float, bool, bool, Info]:
        """Apply `action`, and play the opponents up to the learner's next decision."""
        header, body = self.remote.send_action(action)
        features, mask = self._decode_observation(body)
        info = {
            "action_mask": mask,
            "illegal_action": header["illegalAction"],
            "pairing": self._pairing.copy(),
            "reply": header["reply"],
            "steps": header["steps"],
            "turns": header["turns"],
        }
        if "result" in header:
            info["result"] = convert_result(header["result"])
        if "forfeit" in header:
            info["forfeit"] = header["forfeit"]
        return features, float(header["reward"]), header["terminated"], header["truncated"], info

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each discrete action is legal. All are false while no episode is running."""
        return np.frombuffer(self._mask_bytes.copy(), np.bool_)

    def render(self) -> Any:
        """Return the transcript of the current episode if `render_mode` is `ansi`."""
        return None if self.render_mode is None else self.remote.format_transcript()

    def close(self) -> None:
        """Stop the server process."""
        self.remote.connection.close()

    def _decode_observation(self, body: bytearray) -> tuple[Features, NDArray[np.int8]]:
        mask_offset = 4 * self._feature_count
        self._mask_bytes = body[mask_offset:]
        features = np.frombuffer(body, "<f4", self._feature_count).astype(self._feature_dtype)
        return features, np.frombuffer(body, np.int8, -1, mask_offset)
