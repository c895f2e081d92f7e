"""Prints, as JSON, the steps per second of each environment through each Python interface."""

import json
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import gymnasium
import numpy as np

import negotiation_gym  # noqa: F401

SECONDS = 0.4
VECTOR_SIZE = 64
RANDOM = np.random.default_rng(0)


def sample_actions(mask: np.ndarray) -> Any:
    """Sample a legal action uniformly for each row of `mask`."""
    return np.argmax((1 + RANDOM.random(mask.shape)) * mask, axis=-1)


def measure_rate(env: Any, take_step: Callable[[], None], steps_per_call: int = 1) -> float:
    """Return the steps per second of wall-clock time after a warm-up, and close `env`."""
    for _ in range(2):
        start_time, call_count = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start_time) < SECONDS:
            take_step()
            call_count += 1
    env.close()
    return call_count * steps_per_call / elapsed


def measure_gymnasium(env: Any, size: int) -> float:
    _, info = env.reset(seed=0)

    def take_step() -> None:
        nonlocal info
        _, _, terminated, _, info = env.step(sample_actions(info["action_mask"]))
        if size == 1 and terminated:
            _, info = env.reset()

    return measure_rate(env, take_step, size)


def measure_pettingzoo(name: str, options: dict[str, Any]) -> float:
    from negotiation_gym.aec_env import NegotiationAECEnv

    env: Any = NegotiationAECEnv(name, **options)
    env.reset(seed=0)

    def take_step() -> None:
        observation, _, terminated, _, _ = env.last()
        if terminated:
            env.reset()
        else:
            env.step(sample_actions(observation["action_mask"]))

    return measure_rate(env, take_step)


def measure_environment(name: str, size: int) -> dict[str, Any]:
    options: dict[str, Any] = {"scenario": f"generated:900001x{size}"}
    vector = gymnasium.make_vec(f"negym/{name}", num_envs=VECTOR_SIZE, **options)
    return {
        "env": name,
        "size": size,
        "vector": measure_gymnasium(vector, VECTOR_SIZE),
        "single": measure_gymnasium(gymnasium.make(f"negym/{name}", **options), 1),
        "pettingZoo": measure_pettingzoo(name, options) if find_spec("pettingzoo") else "not installed",
    }


if __name__ == "__main__":
    names = [key.removeprefix("negym/") for key in gymnasium.registry if key.startswith("negym/")]
    print(json.dumps([measure_environment(name, size) for name in names for size in (1, 10)]))
