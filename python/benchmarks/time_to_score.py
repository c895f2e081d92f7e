"""Measures how soon `negym train` reaches the score of Stable-Baselines3's PPO on `offers`. Linux only."""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import ConvertCallback
from throughput import read_process_usage

from negotiation_gym.connection import find_command
from negotiation_gym.sb3 import MaskedMlpPolicy, Sb3VecEnv, save_policy

SCENARIO = "used-car"
OPPONENTS = "basic"
TASK_FLAGS = ["--scenario", SCENARIO, "--opponents", OPPONENTS, "--workers", "1"]
# No training run has this seed.
SCORING_FLAGS = ["--seed", "1000000", "--sessions", "500"]
EPISODE_COUNTS = [12_500 * 2**exponent for exponent in range(6)]


def score_policy(path: Path) -> float:
    """Return the mean utility of a policy file."""
    command = [
        *find_command(),
        "bench",
        "--agents",
        str(path),
        *TASK_FLAGS,
        *SCORING_FLAGS,
        "--no-save",
        "--json",
    ]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return float(json.loads(output)["agents"][0]["utility"])


def train_with_sb3(path: Path, budget_seconds: float, seed: int) -> str:
    """Train with the settings of examples/train_ppo.py for `budget_seconds` of CPU time. Describe the run."""
    torch.set_num_threads(1)
    env = Sb3VecEnv(
        num_envs=128,
        observe_masks=True,
        scenario=SCENARIO,
        opponents=OPPONENTS,
        observation="window",
        schedule="dense",
    )
    pids = [shard.remote.connection.process.pid for shard in env.vector_env.shards]
    start_time = time.perf_counter()
    end_cpu_time = time.process_time() + read_process_usage(pids)[0] + budget_seconds

    def get_remaining_fraction() -> float:
        return max(0.0, end_cpu_time - time.process_time() - read_process_usage(pids)[0]) / budget_seconds

    model = PPO(
        MaskedMlpPolicy,
        env,
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=lambda _: 2e-3 * get_remaining_fraction(),
        gamma=1.0,
        ent_coef=0.01,
        seed=seed,
        device="cpu",
    )
    model.learn(10**12, ConvertCallback(lambda *_: get_remaining_fraction() > 0))
    wall_seconds = time.perf_counter() - start_time
    description = f"{env.episode_count:,} episodes, {budget_seconds:.1f} CPU s, {wall_seconds:.1f} wall s"
    save_policy(model, env, path)
    env.close()
    return description


def train_with_negym(label: str, output_directory: Path, seed: int, *flags: str) -> float:
    """Run `negym train`. Print its time, including start-up and saving, and return its policy's utility."""
    flags += ("--seed", str(seed), "--sessions", "1", "--hold-out-opponents", "none")
    flags += ("--out", str(output_directory))
    start_time, start_usage = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*find_command(), "train", *TASK_FLAGS, *flags], check=True, stdout=subprocess.DEVNULL)
    wall_seconds, usage = time.perf_counter() - start_time, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_seconds = usage.ru_utime + usage.ru_stime - start_usage.ru_utime - start_usage.ru_stime
    utility = score_policy(output_directory / "policy.json")
    print(f"{label}: utility {utility:.4f}, {cpu_seconds:.1f} CPU s, {wall_seconds:.1f} wall s", flush=True)
    return utility


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=300, help="the CPU time of Stable-Baselines3")
    parser.add_argument("--seed", type=int, default=0, help="the training seed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "sb3.json")
        description = train_with_sb3(path, arguments.seconds, arguments.seed)
        target_utility = score_policy(path)
        print(f"Stable-Baselines3: utility {target_utility:.4f}, {description}", flush=True)
        train_with_negym("negym, defaults", Path(directory, "defaults"), arguments.seed)
        # The schedules span a whole run, so each length is a run of its own.
        for episode_count in EPISODE_COUNTS:
            label = f"negym, PPO for {episode_count:,} episodes"
            flags = ["--algorithm", "ppo", "--episodes", str(episode_count)]
            output_directory = Path(directory, str(episode_count))
            if train_with_negym(label, output_directory, arguments.seed, *flags) >= target_utility:
                break


if __name__ == "__main__":
    main()
