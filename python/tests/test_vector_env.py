import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers.vector import DictInfoToList

from negotiation_gym import ENVIRONMENT_NAMES, InputError


@pytest.mark.parametrize(("name", "workers"), [*((name, 1) for name in ENVIRONMENT_NAMES), ("offers", 2)])
def test_seed_gives_the_typescript_batch(close_later, typescript_episodes, name, workers):
    env = close_later(gymnasium.make_vec(f"negym/{name}", num_envs=3, workers=workers))
    env.reset(seed=typescript_episodes[name]["seed"])
    for expected in typescript_episodes[name]["vector"]:
        features, rewards, terminated, _, info = env.step(expected["actions"])
        assert features in env.observation_space
        assert features.ravel().tolist() == expected["features"]
        assert env.action_masks().ravel().tolist() == expected["masks"]
        assert (rewards.tolist(), terminated.tolist()) == (expected["rewards"], expected["terminated"])
        for row in np.flatnonzero(terminated):
            assert (
                info["final_obs"][row].tolist()
                == np.reshape(expected["finalFeatures"], (3, -1))[row].tolist()
            )
            assert info["final_info"]["result"]["utility"][row] == expected["infos"][row]["result"]["utility"]


@pytest.mark.parametrize("options", [{}, {"action": "continuous", "observation": "window"}])
def test_vector_agrees_with_gymnasiums_sync_vector_env(close_later, options):
    env = close_later(gymnasium.make_vec("negym/offers", num_envs=3, workers=2, **options))
    vector_kwargs = {"autoreset_mode": AutoresetMode.SAME_STEP}
    reference = close_later(gymnasium.make_vec("negym/offers", 3, "sync", vector_kwargs, **options))
    assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    np.testing.assert_array_equal(env.reset(seed=[5, 6, 7])[0], reference.reset(seed=5)[0], strict=True)
    env.action_space.seed(0)
    episode_count = 0
    for _ in range(100):
        actions = env.action_space.sample()
        (*arrays, info), (*expected_arrays, expected_info) = env.step(actions), reference.step(actions)
        for array, expected_array in zip(arrays, expected_arrays, strict=True):
            np.testing.assert_array_equal(array, expected_array, strict=True)
        np.testing.assert_array_equal(info["action_mask"], expected_info["action_mask"], strict=True)
        if arrays[2].any():
            episode_count += arrays[2].sum()
            np.testing.assert_equal(list(info["final_obs"]), list(expected_info["final_obs"]))
            np.testing.assert_equal(info["_final_obs"], expected_info["_final_obs"])
            for group in ("pairing", "result"):
                np.testing.assert_equal(info["final_info"][group], expected_info["final_info"][group])
    assert episode_count > 5


def test_infos_convert_to_a_list(close_later):
    env = DictInfoToList(close_later(gymnasium.make_vec("negym/offers", num_envs=2, order="answering")))
    env.reset(seed=0)
    running_info, ended_info = env.step(np.array([0, 8]))[4]
    assert "final_obs" not in running_info
    assert ended_info["final_info"]["result"]["ending"] == "walkaway"


@pytest.mark.parametrize("workers", [1, 2])
def test_rejected_action_steps_no_row(close_later, workers):
    options = {"illegal_action": "raise", "order": "opening", "observation": "window"}
    env = close_later(gymnasium.make_vec("negym/offers", num_envs=4, workers=workers, **options))
    env.reset(seed=1)
    expected_features = env.step([0] * 4)[0]
    env.reset(seed=1)
    for actions, message in [
        ([0, 0, 0, 7], "environment 3: the mask forbids action 7"),
        ([0, 0, -1, 0], "environment 2: action must be an integer"),
        ([0, 0, 0, np.nan], "got NaN"),
        ([0], "expected 4 actions, got 1"),
    ]:
        with pytest.raises(InputError, match=message):
            env.step(actions)
    np.testing.assert_array_equal(env.step([0] * 4)[0], expected_features)


def test_later_steps_do_not_modify_returned_arrays(close_later):
    env = close_later(gymnasium.make_vec("negym/offers", num_envs=1024, observation="window"))
    features, _ = env.reset(seed=0)
    expected_features = features.copy()
    assert not np.array_equal(env.step(np.zeros(1024))[0], expected_features)
    np.testing.assert_array_equal(features, expected_features)
