"""The rows of a vector that one server process holds."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from negotiation_gym.remote_env import Features, RemoteEnv

Flags = NDArray[np.bool_]


class Batch(NamedTuple):
    """The reply to a reset or a step. The arrays from `final_features` on have a row per ended episode."""

    features: Features
    masks: Flags
    rewards: NDArray[np.float64]
    terminated: Flags
    truncated: Flags
    illegal_actions: Flags
    final_features: Features
    records: NDArray[np.float64]
    #: The text of the string columns of `records`.
    record_strings: NDArray[np.object_]
    #: The cause of each truncated episode only.
    forfeits: NDArray[np.object_]


class Shard:
    """Decodes the binary replies of one server, which holds the rows from `start` to `stop - 1`."""

    def __init__(self, remote: RemoteEnv, start: int, stop: int) -> None:
        self.remote = remote
        self.rows = slice(start, stop)
        self._size = stop - start
        self._is_string_column = np.array(
            [column["type"] == "string" for column in remote.description["recordColumns"]]
        )
        self._strings: NDArray[np.object_] = np.empty(0, object)

    def receive_batch(self) -> Batch:
        """Wait for the server's next reply."""
        header, body = self.remote.connection.receive_reply()
        size, ended_count = self._size, header["endedCount"]
        feature_count, feature_dtype = len(self.remote.feature_names), self.remote.observation_space.dtype
        offset = 0

        def read_array(dtype: str, *shape: int) -> NDArray[Any]:
            nonlocal offset
            array: NDArray[Any] = np.ndarray(shape, dtype, body, offset)
            offset += array.nbytes
            return array

        rewards = read_array("<f8", size)
        records = read_array("<f8", ended_count, len(self._is_string_column))
        features = read_array("<f4", size, feature_count).astype(feature_dtype, copy=False)
        final_features = read_array("<f4", ended_count, feature_count).astype(feature_dtype, copy=False)
        masks = read_array("?", size, len(self.remote.action_labels))
        terminated, truncated, illegal_actions = read_array("?", 3, size)
        if header["strings"]:
            self._strings = np.append(self._strings, np.array(header["strings"], object))
        strings = self._strings[records[:, self._is_string_column].astype(np.intp)]
        forfeits = np.array(header["forfeits"], object)
        flags = (terminated, truncated, illegal_actions)
        return Batch(features, masks, rewards, *flags, final_features, records, strings, forfeits)
