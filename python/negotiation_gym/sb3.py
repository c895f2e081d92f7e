"""Stable-Baselines3 on the vector environment. This module needs the `stable-baselines3` package."""

import os
import time
from collections.abc import Sequence
from typing import Any, cast

import gymnasium
import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.distributions import CategoricalDistribution, Distribution
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.preprocessing import get_flattened_obs_dim
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvObs, VecEnvStepReturn

from negotiation_gym.errors import InputError
from negotiation_gym.network import write_policy
from negotiation_gym.remote_env import Features, Info
from negotiation_gym.vector_env import NegotiationVectorEnv

_MASKED_LOGIT = -1e8


class Sb3VecEnv(VecEnv):
    """Stable-Baselines3's `VecEnv` over a `NegotiationVectorEnv`, whose arguments it takes.

    With `observe_masks`, an observation is `{"observation": features, "action_mask": mask}`,
    as `MaskedMlpPolicy` needs. The info of an ended episode has `episode`, as `VecMonitor` would add it.
    """

    def __init__(
        self, env: str = "offers", num_envs: int = 1, *, observe_masks: bool = False, **options: Any
    ) -> None:
        self.vector_env = vector_env = NegotiationVectorEnv(env, num_envs, **options)
        self.episode_count = 0
        self._observe_masks = observe_masks
        self._actions: NDArray[Any] | None = None
        self._returns = np.zeros(num_envs)
        self._lengths = np.zeros(num_envs, np.int64)
        self._start_time = time.monotonic()
        observation_space = vector_env.single_observation_space
        if observe_masks:
            mask_space = spaces.MultiBinary(len(vector_env.action_labels))
            observation_space = spaces.Dict(observation=observation_space, action_mask=mask_space)
        super().__init__(num_envs, observation_space, vector_env.single_action_space)

    def reset(self) -> VecEnvObs:
        """Reset every environment, with the seeds of the last call of `seed`."""
        features, info = self.vector_env.reset(seed=None if self._seeds[0] is None else self._seeds)
        self._reset_seeds()
        self._returns[:] = 0
        self._lengths[:] = 0
        return self.create_observation(features, info["action_mask"])

    def step_async(self, actions: NDArray[Any]) -> None:
        """Store `actions` for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Step every environment."""
        features, rewards, terminated, truncated, info = self.vector_env.step(self._actions)
        is_ended = terminated | truncated
        self._returns += rewards
        self._lengths += 1
        infos: list[Info] = [{"illegal_action": is_illegal} for is_illegal in info["illegal_action"].tolist()]
        for row in np.flatnonzero(is_ended).tolist():
            infos[row] |= self._create_final_info(info, row, bool(truncated[row]))
            self.episode_count += 1
        self._returns[is_ended] = 0
        self._lengths[is_ended] = 0
        observation = self.create_observation(features, info["action_mask"])
        return observation, rewards.astype(np.float32), is_ended, infos

    def create_observation(self, features: Features, masks: NDArray[np.int8]) -> VecEnvObs:
        """Return the observation that the model receives for `features` and `masks`."""
        return {"observation": features, "action_mask": masks} if self._observe_masks else features

    def action_masks(self) -> NDArray[np.bool_]:
        """Return whether each discrete action is legal, with one row per environment."""
        return self.vector_env.action_masks()

    def close(self) -> None:
        """Stop the server process."""
        self.vector_env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """Return an attribute of the vector environment, once per index."""
        return [getattr(self.vector_env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Raise `InputError`: the environments are in another process."""
        raise InputError(f"cannot set {attr_name!r}: the environments are in the negym process")

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **method_kwargs: Any
    ) -> list[Any]:
        """Call `action_masks` for each index, as sb3-contrib's `MaskablePPO` does."""
        if method_name != "action_masks":
            raise InputError(f"method_name must be 'action_masks', got {method_name!r}")
        return list(self.action_masks()[list(self._get_indices(indices))])

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]], indices: VecEnvIndices = None
    ) -> list[bool]:
        """Return false for each index."""
        return [False for _ in self._get_indices(indices)]

    def _create_final_info(self, info: Info, row: int, is_truncated: bool) -> Info:
        # SB3 computes only the value of a final observation, which does not depend on the mask.
        final_mask = np.zeros(len(self.vector_env.action_labels), np.int8)
        elapsed_seconds = time.monotonic() - self._start_time
        return {
            "terminal_observation": self.create_observation(info["final_obs"][row], final_mask),
            "TimeLimit.truncated": is_truncated,
            "episode": {"r": self._returns.item(row), "l": self._lengths.item(row), "t": elapsed_seconds},
        } | _extract_row(info["final_info"], row)


def _extract_row(vector_info: Info, row: int) -> Info:
    return {
        key: _extract_row(values, row) if isinstance(values, dict) else values.item(row)
        for key, values in vector_info.items()
        if key[0] != "_" and vector_info[f"_{key}"][row]
    }


class _MaskExtractor(BaseFeaturesExtractor):
    """Passes the features to the network, and keeps the masks of the latest batch."""

    def __init__(self, observation_space: spaces.Space[Any]) -> None:
        if not isinstance(observation_space, spaces.Dict):
            raise InputError("MaskedMlpPolicy needs Sb3VecEnv(..., observe_masks=True)")
        super().__init__(observation_space, get_flattened_obs_dim(observation_space["observation"]))
        self.masks = torch.empty(0)

    def forward(self, observations: dict[str, torch.Tensor]) -> torch.Tensor:
        self.masks = observations["action_mask"].bool()
        return observations["observation"].flatten(1)


class MaskedMlpPolicy(ActorCriticPolicy):
    """An `MlpPolicy` that gives illegal actions probability 0. Its default activation is ReLU."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        defaults: Info = {"features_extractor_class": _MaskExtractor, "activation_fn": torch.nn.ReLU}
        super().__init__(*args, **(defaults | kwargs))

    def _get_action_dist_from_latent(self, latent_pi: torch.Tensor) -> Distribution:
        masks = cast(_MaskExtractor, self.pi_features_extractor).masks
        logits = torch.where(masks, self.action_net(latent_pi), _MASKED_LOGIT)
        return cast(CategoricalDistribution, self.action_dist).proba_distribution(logits)


def save_policy(model: PPO, env: Sb3VecEnv, path: str | os.PathLike[str]) -> None:
    """Write the actor of `model` as a policy file, for `negym bench`, `serve` and `export`.

    Plays `env` from a reset to sample observations, and raises `NegymError` unless the file, as negym
    loads it, selects the model's best legal action for each.

    Args:
        model: Has discrete actions, and `MaskedMlpPolicy` or an `MlpPolicy` with ReLU or Tanh activations.
        env: The environment on which `model` was trained, with no wrapper that changes observations.
        path: The file to write.
    """
    modules = _list_actor_modules(model, env)

    def compute_logits(features: Features, masks: NDArray[np.bool_]) -> NDArray[np.float32]:
        observation = env.create_observation(features, masks.astype(np.int8))
        distribution = model.policy.get_distribution(model.policy.obs_to_tensor(cast(Any, observation))[0])
        return cast(NDArray[np.float32], cast(Any, distribution).distribution.logits.cpu().numpy())

    training = {
        "algorithm": "stable-baselines3-ppo",
        "episodes": env.episode_count,
        "seed": model.seed or 0,
        "lambda": model.gae_lambda,
        "exploration": model.ent_coef,
        "stepSize": model.lr_schedule(1.0),
    }
    # The environment is about to be stepped, so a later `learn` must reset it.
    model.set_env(model.get_env() or env, force_reset=True)
    write_policy(modules, compute_logits, env.vector_env, path, training)


def _list_actor_modules(model: PPO, env: Sb3VecEnv) -> Sequence[torch.nn.Module]:
    policy = model.policy
    if not isinstance(env, Sb3VecEnv):
        raise InputError(f"env must be an Sb3VecEnv, got {type(env).__name__}")
    if model.get_vec_normalize_env() is not None and getattr(
        model.get_vec_normalize_env(), "norm_obs", False
    ):
        raise InputError("a policy file cannot normalise observations; train with norm_obs=False")
    if not isinstance(policy.pi_features_extractor, FlattenExtractor | _MaskExtractor):
        extractor_name = type(policy.pi_features_extractor).__name__
        raise InputError(f"a policy file needs MlpPolicy or MaskedMlpPolicy, got one with {extractor_name}")
    return [*policy.mlp_extractor.policy_net, policy.action_net]
