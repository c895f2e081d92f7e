"""The Gymnasium `VectorEnv`."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from negotiation_gym.connection import encode_request, encode_step
from negotiation_gym.errors import InputError, NegymError
from negotiation_gym.remote_env import (
    ActionKind,
    Features,
    IllegalActionRule,
    Info,
    RemoteEnv,
    convert_to_snake_case,
    create_random_seed,
    format_seed,
)
from negotiation_gym.shard import Batch, Flags, Shard

VectorStep = tuple[Features, NDArray[np.float64], Flags, Flags, Info]

#: By default, a server holds at least this many environments, so that its work outweighs a round trip.
_MIN_SHARD_SIZE = 256
_DTYPES = {"integer": np.int64, "number": np.float64}


class NegotiationVectorEnv(VectorEnv[Features, Any, NDArray[Any]]):
    """`num_envs` environments that step together. The other arguments are those of `NegotiationEnv`.

    An episode that ends is reset in the same step. `info["final_obs"]` then holds its last observation,
    and `info["final_info"]` its pairing and result. Later calls never modify a returned array.

    Args:
        workers: The number of server processes. Results do not depend on it.
            The default is one for every 256 environments, up to the number of cores.
    """

    metadata = {"autoreset_mode": AutoresetMode.SAME_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self,
        env: str = "offers",
        num_envs: int = 1,
        *,
        action: ActionKind = "discrete",
        illegal_action: IllegalActionRule = "fallback",
        workers: int | None = None,
        **options: object,
    ) -> None:
        self.shards: list[Shard] = []
        self.num_envs = _validate_count("num_envs", num_envs)
        if workers is None:
            workers = max(1, min(_get_core_count(), self.num_envs // _MIN_SHARD_SIZE))
        shard_count = min(_validate_count("workers", workers), self.num_envs)
        edges = [index * self.num_envs // shard_count for index in range(shard_count + 1)]

        def open_shard(start: int, stop: int) -> None:
            remote = RemoteEnv(
                "vector", env, action, illegal_action, options, size=stop - start, first_row=start
            )
            self.shards.append(Shard(remote, start, stop))

        with ThreadPoolExecutor(shard_count) as executor:
            futures = [executor.submit(open_shard, *rows) for rows in pairwise(edges)]
        for error in filter(None, (future.exception() for future in futures)):
            self.close_extras()
            raise error
        self.shards.sort(key=lambda shard: shard.rows.start)
        self.remote = self.shards[0].remote
        self.single_observation_space = self.remote.observation_space
        self.single_action_space = self.remote.action_space
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.feature_names = self.remote.feature_names
        self.action_labels = self.remote.action_labels
        self._record_columns = [
            (column["group"], convert_to_snake_case(column["name"]), column["type"])
            for column in self.remote.description["recordColumns"]
        ]
        self._is_continuous = action == "continuous"
        self._allows_illegal_actions = illegal_action == "fallback"
        self._is_seeded = False
        self._masks: Flags = np.zeros((self.num_envs, len(self.action_labels)), np.bool_)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Features, Info]:
        """Reset every environment.

        An integer `seed` gives the episodes of TypeScript's `BatchEnv`. With a list, each row plays the
        episodes of a single environment with that row's seed.
        """
        if options:
            raise InputError(f"options must be empty, got the keys {list(options)}")
        row_seeds: list[str | None] = [None] * self.num_envs
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != self.num_envs:
                raise InputError(f"expected {self.num_envs} seeds, got {len(seed)}")
            row_seeds, seed = [format_seed(row_seed) for row_seed in seed], None
        batch_seed = format_seed(create_random_seed() if seed is None and not self._is_seeded else seed)
        super().reset(seed=None if seed is None else int(seed))
        requests = [
            {"type": "reset", "seed": batch_seed, "seeds": row_seeds[shard.rows]} for shard in self.shards
        ]
        features, _, _, _, info = self._exchange_frames([encode_request(request) for request in requests])
        self._is_seeded = True
        return features, {key: info[key] for key in ("action_mask", "_action_mask")}

    def step(self, actions: Any) -> VectorStep:
        """Step every environment. If an action is rejected, none steps."""
        try:
            values = np.asarray(actions, "<f8").ravel()
        except (TypeError, ValueError) as error:
            raise InputError(f"actions must be an array of numbers: {error}") from None
        if values.size != self.num_envs:
            raise InputError(f"expected {self.num_envs} actions, got {values.size}")
        frames = [encode_step(values[shard.rows].tobytes()) for shard in self.shards]
        if len(frames) > 1 and not (is_accepted := self._check_actions(values)).all():
            # Only the server that rejects its actions receives any. It raises the error, and no row steps.
            index = next(i for i, shard in enumerate(self.shards) if not is_accepted[shard.rows].all())
            self.shards[index].remote.connection.exchange_frame(frames[index])
        return self._exchange_frames(frames)

    def action_masks(self) -> Flags:
        """Return whether each discrete action is legal, with one row per environment."""
        return self._masks.copy()

    def close_extras(self, **kwargs: Any) -> None:
        """Stop the server processes."""
        for shard in self.shards:
            shard.remote.connection.close()

    def _check_actions(self, actions: NDArray[np.float64]) -> Flags:
        is_accepted: Flags = np.isfinite(actions)
        if not self._is_continuous:
            is_accepted = (
                (actions >= 0) & (actions < len(self.action_labels)) & (actions == np.floor(actions))
            )
            if not self._allows_illegal_actions:
                is_accepted &= self._masks[
                    np.arange(self.num_envs), np.where(is_accepted, actions, 0).astype(int)
                ]
        return is_accepted

    def _exchange_frames(self, frames: Sequence[bytes]) -> VectorStep:
        for shard, frame in zip(self.shards, frames, strict=True):
            shard.remote.connection.send_frame(frame)
        batches: list[Batch] = []
        errors: list[NegymError] = []
        # Every reply is read before an error is raised, so that a reset can follow.
        for shard in self.shards:
            try:
                batches.append(shard.receive_batch())
            except NegymError as error:
                errors.append(error)
        if errors:
            raise errors[0]
        batch = batches[0] if len(batches) == 1 else Batch(*map(np.concatenate, zip(*batches, strict=True)))
        self._masks = batch.masks
        info: Info = {
            "action_mask": batch.masks.astype(np.int8),
            "_action_mask": np.ones(self.num_envs, np.bool_),
            "illegal_action": batch.illegal_actions,
            "_illegal_action": np.ones(self.num_envs, np.bool_),
        }
        if len(batch.records) > 0:
            info |= self._create_final_info(batch)
        return batch.features, batch.rewards, batch.terminated, batch.truncated, info

    def _create_final_info(self, batch: Batch) -> Info:
        """Spread the ended episodes over all rows. As in Gymnasium, `_KEY` flags the rows that have `KEY`."""
        is_ended = batch.terminated | batch.truncated
        (ended_rows,) = is_ended.nonzero()
        final_observations = np.empty(self.num_envs, object)
        final_observations[ended_rows] = np.fromiter(batch.final_features, object, len(ended_rows))
        final_info: Info = {"pairing": {}, "_pairing": is_ended, "result": {}, "_result": batch.terminated}
        string_columns = iter(batch.record_strings.T)
        for (group, name, column_type), values in zip(self._record_columns, batch.records.T, strict=True):
            column = (
                np.empty(self.num_envs, object)
                if column_type == "string"
                else np.zeros(self.num_envs, _DTYPES[column_type])
            )
            column[ended_rows] = next(string_columns) if column_type == "string" else values
            final_info[group][name] = column
            final_info[group][f"_{name}"] = final_info[f"_{group}"]
        if len(batch.forfeits) > 0:
            final_info["result"]["ending"][batch.truncated] = None
            final_info["forfeit"] = np.empty(self.num_envs, object)
            final_info["forfeit"][batch.truncated] = batch.forfeits
            final_info["_forfeit"] = batch.truncated
        return {
            "final_obs": final_observations,
            "_final_obs": is_ended,
            "final_info": final_info,
            "_final_info": is_ended,
        }


def _validate_count(name: str, count: object) -> int:
    if not isinstance(count, int | np.integer) or count < 1:
        raise InputError(f"{name} must be a positive integer, got {count!r}")
    return int(count)


def _get_core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
