"""PettingZoo's turn-based API. This module needs the `pettingzoo` package."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from negotiation_gym.connection import Header
from negotiation_gym.errors import InputError
from negotiation_gym.remote_env import (
    ActionKind,
    Features,
    IllegalActionRule,
    Info,
    RemoteEnv,
    convert_result,
    validate_render_mode,
)


class NegotiationAECEnv(AECEnv):  # type: ignore[misc]
    """The caller acts for every party that has a seat: `party_0`, `party_1` and so on.

    The arguments are those of `NegotiationEnv`, with the options of `makeTurnEnv`.
    An observation is `{"observation": features, "action_mask": mask}`.
    """

    def __init__(
        self,
        env: str = "offers",
        *,
        action: ActionKind = "discrete",
        illegal_action: IllegalActionRule = "fallback",
        render_mode: str | None = None,
        **options: object,
    ) -> None:
        super().__init__()
        self.render_mode = validate_render_mode(render_mode)
        self.remote = remote = RemoteEnv("turn", env, action, illegal_action, options)
        self.metadata = {
            "name": remote.description["id"],
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.feature_names = remote.feature_names
        self.action_labels = remote.action_labels
        self.possible_agents = [_format_agent(party) for party in remote.description["parties"]]
        self.agents: list[str] = []
        mask_space = spaces.Box(0, 1, (len(self.action_labels),), np.int8)
        observation_space = spaces.Dict(observation=remote.observation_space, action_mask=mask_space)
        # Each agent has its own copy, so that seeding one space does not affect another.
        self.observation_spaces = {agent: deepcopy(observation_space) for agent in self.possible_agents}
        self.action_spaces = {agent: deepcopy(remote.action_space) for agent in self.possible_agents}
        self._features: dict[str, Sequence[float]] = {}
        self._masks: dict[str, Sequence[bool]] = {}

    def observation_space(self, agent: str) -> spaces.Dict:
        """Return the observation space of `agent`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return the action space of `agent`."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Info | None = None) -> None:
        """Start an episode. `options["opener"]` is the index of the party that moves first."""
        header, _ = self.remote.send_reset(seed, opener=(options or {}).get("opener"))
        self.agents = [_format_agent(party) for party in header["parties"]]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Info] = {
            _format_agent(party): {"scenario": header["scenario"], "name": header["names"][party]}
            for party in header["parties"]
        }
        self._features = {}
        self._skip_agent_selection = None
        self._apply_turns(header["turns"])

    def step(self, action: Any) -> None:
        """Apply `action` for `agent_selection`. After termination, each agent steps once with `None`."""
        if not self.agents:
            raise InputError("no episode is running; call reset first")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        header, _ = self.remote.send_action(action)
        self._cumulative_rewards[agent] = 0.0
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self.infos[agent] = self.infos[agent] | {"illegal_action": header["illegalAction"]}
        self._apply_turns(header["turns"])

    def observe(self, agent: str) -> dict[str, Features]:
        """Return the latest features of `agent` (zeros before its first turn). Its mask is 0 out of turn."""
        features = self._features.get(agent, [0] * len(self.feature_names))
        return {
            "observation": np.array(features, self.remote.observation_space.dtype),
            "action_mask": self._get_mask(agent).astype(np.int8),
        }

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each discrete action is legal for `agent_selection`."""
        return self._get_mask(self.agent_selection)

    def render(self) -> str | None:
        """Return the transcript of the current episode if `render_mode` is `ansi`."""
        return None if self.render_mode is None else self.remote.format_transcript()

    def close(self) -> None:
        """Stop the server process."""
        self.remote.connection.close()

    def _get_mask(self, agent: str) -> NDArray[np.bool_]:
        return np.array(self._masks.get(agent, [False] * len(self.action_labels)), np.bool_)

    def _apply_turns(self, turns: Sequence[Header]) -> None:
        self._masks = {}
        for turn in turns:
            agent = _format_agent(turn["party"])
            self._features[agent] = turn["observation"]["features"]
            self._masks[agent] = turn["observation"]["mask"]
            self.rewards[agent] = float(turn["reward"])
            self.terminations[agent] = turn["terminated"]
            self.truncations[agent] = turn["truncated"]
            self.infos[agent] = self.infos[agent] | {"reply": turn["info"]["reply"]}
            if "result" in turn["info"]:
                self.infos[agent]["result"] = convert_result(turn["info"]["result"])
        self.agent_selection: str = _format_agent(turns[0]["party"])
        self._accumulate_rewards()


def _format_agent(party: int) -> str:
    return f"party_{party}"
