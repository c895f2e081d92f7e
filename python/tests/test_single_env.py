import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from negotiation_gym import ENVIRONMENT_NAMES, InputError

ACCEPT = 7


def test_every_environment_of_negym_is_registered(typescript_episodes):
    assert set(ENVIRONMENT_NAMES) == set(typescript_episodes)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in ENVIRONMENT_NAMES),
        ("offers", {"action": "continuous", "observation": "window"}),
    ],
)
def test_check_env_passes(close_later, name, options):
    check_env(close_later(gymnasium.make(f"negym/{name}", **options)).unwrapped)


@pytest.mark.parametrize("name", ENVIRONMENT_NAMES)
def test_seed_gives_the_typescript_episodes(close_later, typescript_episodes, name):
    env = close_later(gymnasium.make(f"negym/{name}"))
    for index, expected in enumerate(typescript_episodes[name]["single"]):
        if expected.get("action") is None:
            features, info = env.reset(seed=typescript_episodes[name]["seed"] if index == 0 else None)
        else:
            features, reward, terminated, truncated, info = env.step(expected["action"])
            assert (reward, terminated, truncated) == (expected["reward"], expected["terminated"], False)
            assert not info["illegal_action"]
        assert features.tolist() == expected["observation"]["features"]
        assert info["action_mask"].tolist() == expected["observation"]["mask"]
        assert env.unwrapped.action_masks().tolist() == expected["observation"]["mask"]
        assert info["pairing"]["opponent"] == expected["info"]["pairing"]["opponent"]
        assert list(info.get("result", {}).values()) == list(expected["info"].get("result", {}).values())


@pytest.mark.parametrize("name", ENVIRONMENT_NAMES)
def test_unmasked_actions_are_replaced_and_reported(close_later, name):
    env = close_later(gymnasium.make(f"negym/{name}"))
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    illegal_count = 0
    for _ in range(200):
        action = env.action_space.sample()
        is_illegal = not info["action_mask"][action]
        _, _, terminated, _, info = env.step(action)
        assert info["illegal_action"] == is_illegal
        illegal_count += is_illegal
        if terminated:
            _, info = env.reset()
    assert illegal_count > 0


def test_rejected_action_raises_and_changes_nothing(close_later):
    env = close_later(gymnasium.make("negym/offers", illegal_action="raise", order="opening")).unwrapped
    with pytest.raises(InputError, match="call reset first"):
        env.step(0)
    env.reset(seed=1)
    for action, message in [
        (ACCEPT, "mask forbids"),
        (9, "from 0 to 8"),
        (0.5, "got 0.5"),
        ("a", "one number"),
    ]:
        with pytest.raises(InputError, match=message):
            env.step(action)
    assert env.step(0)[4]["turns"] == 2


def test_continuous_target_bounds_the_deal(close_later):
    env = close_later(gymnasium.make("negym/offers", action="continuous", opponents="conceder"))
    utilities = []
    for target in (0.55, 0.8):
        _, info = env.reset(seed=1)
        while "result" not in info:
            info = env.step(np.array([target], np.float32))[4]
        utilities.append(info["result"]["utility"])
    assert 0.55 <= utilities[0] < 0.8 <= utilities[1]


def test_unseeded_environments_differ(close_later):
    envs = [close_later(gymnasium.make("negym/offers")) for _ in range(2)]
    first_pairings, second_pairings = ([env.reset()[1]["pairing"] for _ in range(20)] for env in envs)
    assert first_pairings != second_pairings


def test_render_returns_the_transcript(close_later):
    env = close_later(gymnasium.make("negym/offers", render_mode="ansi", order="opening"))
    env.reset(seed=1)
    env.step(0)
    assert [line.split()[2] for line in env.render().splitlines()] == ["Propose", "ModifReq"]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("offers", {"opponents": "bulware"}, 'did you mean "boulware"'),
        ("offers", {"oponents": "basic"}, 'did you mean "opponents"'),
        ("offers", {"rounds": 0}, "rounds"),
        ("offers", {"reward": 1}, "reward must be"),
        ("offers", {"reward": object()}, "JSON data or a path"),
        ("split", {"action": "continuous"}, "only to offers"),
    ],
)
def test_invalid_option_raises_input_error(name, options, message):
    with pytest.raises(InputError, match=message):
        gymnasium.make(f"negym/{name}", **options)
