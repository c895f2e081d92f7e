import json
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv

from negotiation_gym import InputError
from negotiation_gym.connection import find_command
from negotiation_gym.sb3 import Sb3VecEnv, save_policy


def run_bench(agents, *flags):
    arguments = [*find_command(), "bench", "--agents", agents, *flags, "--no-save", "--json"]
    return json.loads(subprocess.run(arguments, check=True, stdout=subprocess.PIPE).stdout)


def test_vec_env_agrees_with_dummy_vec_env(close_later):
    env = close_later(Sb3VecEnv("offers", 2))
    reference = close_later(DummyVecEnv([lambda: gymnasium.make("negym/offers")] * 2))
    env.seed(3)
    reference.seed(3)
    np.testing.assert_equal(env.reset(), reference.reset())
    for actions in np.random.default_rng(0).integers(9, size=(50, 2)):
        (*arrays, infos), (*expected_arrays, expected_infos) = env.step(actions), reference.step(actions)
        np.testing.assert_equal(arrays, expected_arrays)
        np.testing.assert_equal(env.env_method("action_masks"), reference.env_method("action_masks"))
        for info, expected_info in zip(infos, expected_infos, strict=True):
            for key in ("terminal_observation", "result", "illegal_action"):
                np.testing.assert_equal(info.get(key), expected_info.get(key))
    assert env.episode_count > 5


def test_plain_mlp_policy_on_discrete_features_becomes_a_policy_file(close_later, tmp_path):
    env = close_later(Sb3VecEnv("split", 32))
    model = PPO("MlpPolicy", env, n_steps=16, seed=0)
    save_policy(model.learn(512), env, tmp_path / "policy.json")
    leaderboard = run_bench(str(tmp_path / "policy.json"), "--env", "split", "--sessions", "1")["agents"]
    assert leaderboard[0]["utility"] > 0


def test_save_policy_rejects_a_model_that_a_file_cannot_hold(close_later, tmp_path):
    for options, activation, message in [
        ({}, torch.nn.ELU, "got Linear, ELU, Linear"),
        ({"action": "continuous"}, torch.nn.ReLU, "discrete actions"),
    ]:
        env = close_later(Sb3VecEnv("offers", 4, **options))
        with pytest.raises(InputError, match=message):
            model = PPO("MlpPolicy", env, n_steps=16, policy_kwargs={"activation_fn": activation})
            save_policy(model.learn(64), env, tmp_path / "policy.json")
    assert not (tmp_path / "policy.json").exists()


def test_example_beats_boulware_against_basic(tmp_path):
    path = tmp_path / "policy.json"
    subprocess.run(
        [sys.executable, Path(__file__).parents[1] / "examples/train_ppo.py", "--out", path], check=True
    )
    utilities = {row["name"]: row["utility"] for row in run_bench(f"{path},boulware")["agents"]}
    assert utilities[str(path)] > utilities["boulware"]
