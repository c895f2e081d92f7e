"""Files that cross between negym and Python's libraries, checked by those libraries' own readers."""

import csv
import json
import os
import shlex
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from negotiation_gym.errors import InputError
from negotiation_gym.network import save_network

QUICK = ["--opponents", "basic", "--hold-out-opponents", "none", "--sessions", "1", "--no-report"]


def run_negym(*arguments):
    command = [*shlex.split(os.environ["NEGYM_COMMAND"]), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def create_network(env, activation):
    input_size = gymnasium.spaces.flatdim(env.single_observation_space)
    return torch.nn.Sequential(
        torch.nn.Linear(input_size, 16), activation(), torch.nn.Linear(16, env.single_action_space.n)
    )


def assert_onnx_matches_policy(policy, directory):
    path = directory / "policy.onnx"
    run_negym("export", policy, "--out", path)
    onnx.checker.check_model(path, full_check=True)
    script = Path(__file__).with_name("record-decisions.js")
    decisions = json.loads(
        subprocess.run(["node", script, policy], check=True, stdout=subprocess.PIPE).stdout
    )
    session = onnxruntime.InferenceSession(path)
    inputs = {"features": np.float32(decisions["features"]), "mask": np.array(decisions["masks"])}
    (actions,) = session.run(["action"], {value.name: inputs[value.name] for value in session.get_inputs()})
    assert len(actions) == 10_000
    assert len(set(decisions["actions"])) > 1
    np.testing.assert_allclose(actions, decisions["actions"], atol=1e-5)


def test_tensorboard_reads_the_curves_of_training_csv(tmp_path):
    run_negym("train", *QUICK, "--episodes", 2000, "--seeds", 2, "--workers", 2, "--out", tmp_path)
    with (tmp_path / "training.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["seed"] == "1"]
    events = EventAccumulator(str(tmp_path / "tensorboard" / "policy-seed1")).Reload()
    for tag, column, count in [
        ("utility/exploring", "utility", 100),
        ("utility/greedy", "greedy_utility", 20),
    ]:
        expected = [(int(row["episode"]), pytest.approx(float(row[column]))) for row in rows if row[column]]
        assert len(expected) == count
        assert [(event.step, event.value) for event in events.Scalars(tag)] == expected


def test_onnxruntime_gives_the_actions_of_the_bundled_network(tmp_path):
    assert_onnx_matches_policy("pretrained", tmp_path)


@pytest.mark.parametrize(
    "options",
    [["--algorithm", "dqn", "--observation", "default"], ["--algorithm", "ppo", "--actions", "target"]],
)
def test_onnxruntime_gives_the_actions_of_a_trained_network(tmp_path, options):
    run_negym("train", *QUICK, *options, "--episodes", 500, "--rollout", 256, "--out", tmp_path)
    assert_onnx_matches_policy(tmp_path / "policy.json", tmp_path)


def test_pytorch_networks_are_benchmarked_over_their_seeds_and_export(close_later, tmp_path):
    env = close_later(gymnasium.make_vec("negym/offers", num_envs=128))
    for seed in range(3):
        torch.manual_seed(seed)
        network = create_network(env, torch.nn.Tanh)
        save_network(network, env, tmp_path / "seeds" / f"policy-{seed}.json", seed=seed, episodes=0)
    result = json.loads(run_negym("bench", "--agents", tmp_path / "seeds", "--no-save", "--json"))
    assert len(set(result["agents"][0]["bySeed"])) == 3
    assert_onnx_matches_policy(tmp_path / "seeds" / "policy-0.json", tmp_path)


def test_save_network_rejects_a_network_that_does_not_fit(close_later, tmp_path):
    env = close_later(gymnasium.make_vec("negym/offers", num_envs=4))
    network = create_network(env, torch.nn.ReLU)
    for modules, message in [
        ([*network, torch.nn.Softmax(1)], "got Linear, ReLU, Linear, Softmax"),
        (network[:1], "got 16"),
    ]:
        with pytest.raises(InputError, match=message):
            save_network(torch.nn.Sequential(*modules), env, tmp_path / "policy.json", seed=0, episodes=0)
    assert not (tmp_path / "policy.json").exists()
