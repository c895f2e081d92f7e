"""Save a network that was trained with PyTorch as a policy file. This module needs the `torch` package."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
from gymnasium import spaces
from numpy.typing import NDArray

from negotiation_gym.errors import InputError, NegymError
from negotiation_gym.remote_env import Features
from negotiation_gym.vector_env import NegotiationVectorEnv

#: The minimum numbers of observations and of steps on which a file is compared with its network.
_SAMPLE_COUNT = 4096
_STEP_COUNT = 20
#: Two actions tie if their scores differ by less than this, which float32 rounding can cause.
_SCORE_TOLERANCE = 1e-3
_ACTIVATIONS: Mapping[type, str] = {torch.nn.ReLU: "relu", torch.nn.Tanh: "tanh"}

ScoreFunction = Callable[[Features, NDArray[np.bool_]], NDArray[np.float32]]


def save_network(
    network: torch.nn.Sequential,
    env: NegotiationVectorEnv,
    path: str | os.PathLike[str],
    *,
    seed: int,
    episodes: int,
    algorithm: str = "pytorch",
) -> None:
    """Write `network` as a policy file, for `negym bench`, `serve` and `export`.

    Plays `env` from a reset, and raises `NegymError` unless the file selects the same actions.

    Args:
        network: `Linear` layers with `ReLU` or `Tanh` between them. Its input is an observation as
            `gymnasium.spaces.flatten` gives it, and its output is a logit or a value for each action.
        env: An environment with the options of training.
        path: The file to write.
        seed: The seed of training. It, `episodes` and `algorithm` are recorded in the file.
    """

    def compute_scores(features: Features, _masks: NDArray[np.bool_]) -> NDArray[np.float32]:
        inputs = np.array([spaces.flatten(env.single_observation_space, row) for row in features])
        parameter = next(network.parameters())
        return network(torch.as_tensor(inputs).to(parameter)).cpu().numpy()  # type: ignore[no-any-return]

    training = {"algorithm": algorithm, "episodes": episodes, "seed": seed}
    write_policy(list(network), compute_scores, env, path, training)


def write_policy(
    modules: Sequence[torch.nn.Module],
    compute_scores: ScoreFunction,
    env: NegotiationVectorEnv,
    path: str | os.PathLike[str],
    training: Mapping[str, object],
) -> None:
    """Write the policy file of `modules`, after checking it against `compute_scores`."""
    if not isinstance(env.single_action_space, spaces.Discrete):
        raise InputError(f"a policy file needs discrete actions, got {env.single_action_space}")
    layers = [module for module in modules[::2] if isinstance(module, torch.nn.Linear)]
    activations = {_ACTIVATIONS.get(type(module)) for module in modules[1::2]} or {"relu"}
    if 2 * len(layers) - 1 != len(modules) or len(activations) > 1 or None in activations:
        names = ", ".join(type(module).__name__ for module in modules)
        raise InputError(
            f"a policy file needs Linear layers with either ReLU or Tanh between them, got {names}"
        )
    features, masks, scores = _sample_decisions(compute_scores, env)
    header, _ = env.remote.send_request(
        "policy",
        layers=[
            {
                "weights": layer.weight.T.flatten().tolist(),
                "biases": [0] * layer.out_features if layer.bias is None else layer.bias.tolist(),
            }
            for layer in layers
        ],
        activation=activations.pop(),
        training=training,
        observations=[{"features": row, "mask": mask} for row, mask in zip(features, masks, strict=True)],
    )
    selected_scores = scores[np.arange(len(scores)), header["actions"]]
    mismatch_count = np.count_nonzero(selected_scores < scores.max(axis=1) - _SCORE_TOLERANCE)
    if mismatch_count > 0:
        raise NegymError(
            f"the policy file differs from the model in {mismatch_count} of {len(scores)} actions"
        )
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(header["text"], encoding="utf-8")


def _sample_decisions(
    compute_scores: ScoreFunction, env: NegotiationVectorEnv
) -> tuple[Features, NDArray[np.bool_], NDArray[np.float32]]:
    """Play the best legal actions. Return the features, masks and masked scores of each decision."""
    batches: list[tuple[Features, NDArray[np.bool_], NDArray[np.float32]]] = []
    features, _ = env.reset(seed=0)
    while len(batches) * env.num_envs < _SAMPLE_COUNT or len(batches) < _STEP_COUNT:
        masks = env.action_masks()
        with torch.no_grad():
            scores = compute_scores(features, masks)
        if scores.shape != masks.shape:
            raise InputError(f"expected {masks.shape[1]} outputs, one for each action, got {scores.shape[1]}")
        scores = np.where(masks, scores, -np.inf)
        batches.append((features, masks, scores))
        features, *_ = env.step(scores.argmax(axis=1))
    all_features, all_masks, all_scores = (np.concatenate(arrays) for arrays in zip(*batches, strict=True))
    return all_features, all_masks, all_scores
