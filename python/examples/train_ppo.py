"""Trains Stable-Baselines3's PPO on `offers`, writes a policy file, and scores it with `negym bench`."""

import argparse
import subprocess
import time
from pathlib import Path

import torch
from stable_baselines3 import PPO

from negotiation_gym.connection import find_command
from negotiation_gym.sb3 import MaskedMlpPolicy, Sb3VecEnv, save_policy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="used-car")
    parser.add_argument("--opponents", default="basic")
    parser.add_argument("--steps", type=int, default=300_000, help="the number of training steps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("sb3-policy.json"), help="the policy file to write")
    arguments = parser.parse_args()

    # The network is too small to gain from more threads.
    torch.set_num_threads(1)
    env = Sb3VecEnv(
        "offers",
        num_envs=128,
        observe_masks=True,
        scenario=arguments.scenario,
        opponents=arguments.opponents,
        observation="window",
        schedule="dense",
    )
    # The reward already includes the scenario's discount, so gamma is 1.
    model = PPO(
        MaskedMlpPolicy,
        env,
        n_steps=32,
        batch_size=512,
        n_epochs=4,
        learning_rate=lambda remaining_fraction: 2e-3 * remaining_fraction,
        gamma=1.0,
        ent_coef=0.01,
        seed=arguments.seed,
        device="cpu",
    )
    start_time, start_cpu_time = time.perf_counter(), time.process_time()
    model.learn(arguments.steps)
    print(
        f"trained for {env.episode_count:,} episodes in {time.perf_counter() - start_time:.0f} s "
        f"({time.process_time() - start_cpu_time:.0f} s of CPU time in Python)",
        flush=True,
    )
    save_policy(model, env, arguments.out)
    env.close()

    task_flags = ["--scenario", arguments.scenario, "--opponents", arguments.opponents]
    agent_flags = ["--agents", f"{arguments.out.resolve()},boulware"]
    subprocess.run([*find_command(), "bench", *agent_flags, *task_flags, "--no-save"], check=True)


if __name__ == "__main__":
    main()
