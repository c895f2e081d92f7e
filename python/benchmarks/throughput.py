"""Measures the steps per second of `offers` from Python, by wall-clock time and by CPU time."""

import argparse
import os
import time
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

import negotiation_gym  # noqa: F401

REPETITION_COUNT = 5


def read_process_usage(pids: list[int]) -> tuple[float, float]:
    """Return the total CPU seconds and resident megabytes of the processes. Linux only."""
    rows = [Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids]
    cpu_seconds = sum(int(fields[11]) + int(fields[12]) for fields in rows) / os.sysconf("SC_CLK_TCK")
    return cpu_seconds, sum(int(fields[21]) for fields in rows) * os.sysconf("SC_PAGE_SIZE") / 1e6


def measure_throughput(size: int, step_count: int, action_count: int, **options: Any) -> None:
    """Print the median rates of one environment or a vector, with random actions below `action_count`."""
    start_time = time.perf_counter()
    env: Any = (
        gymnasium.make("negym/offers", **options)
        if size == 1
        else gymnasium.make_vec("negym/offers", num_envs=size, **options)
    )
    env.reset(seed=0)
    creation_seconds = time.perf_counter() - start_time
    servers = [env.unwrapped] if size == 1 else env.shards
    pids = [server.remote.connection.process.pid for server in servers]
    actions = np.random.default_rng(0).integers(action_count, size=(step_count // size, size))
    timings = []
    for _ in range(1 + REPETITION_COUNT):
        start = np.array([time.perf_counter(), time.process_time(), read_process_usage(pids)[0]])
        if size == 1:
            for action in actions[:, 0].tolist():
                if env.step(action)[2]:
                    env.reset()
        else:
            for row in actions:
                env.step(row)
        timings.append(
            np.array([time.perf_counter(), time.process_time(), read_process_usage(pids)[0]]) - start
        )
    # The first repetition warms up the compiler and the caches.
    wall_seconds, python_seconds, server_seconds = np.median(timings[1:], axis=0) / actions.size
    print(
        f"{size:5} envs, actions 0-{action_count - 1}, {options.get('observation', 'default'):7}: "
        f"{1 / wall_seconds:9,.0f} steps/s, {1 / (python_seconds + server_seconds):9,.0f} per CPU second "
        f"(Python {1e6 * python_seconds:.2f} us + negym {1e6 * server_seconds:.2f} us); "
        f"created in {creation_seconds:.2f} s, {read_process_usage(pids)[1]:.0f} MB in {len(pids)} processes",
        flush=True,
    )
    env.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of steps")
    scale = parser.parse_args().scale
    # All nine actions end an episode every few steps. The first two, hold and concede 4%, make long episodes.
    for action_count in (9, 2):
        measure_throughput(1024, int(1e6 * scale), action_count)
    measure_throughput(1024, int(1e6 * scale), 9, observation="window")
    measure_throughput(1, int(2e4 * scale), 9)


if __name__ == "__main__":
    main()
