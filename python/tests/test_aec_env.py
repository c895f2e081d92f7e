import pytest

from negotiation_gym import ENVIRONMENT_NAMES

pettingzoo_test = pytest.importorskip("pettingzoo.test")

from negotiation_gym.aec_env import NegotiationAECEnv  # noqa: E402


@pytest.mark.parametrize("name", ENVIRONMENT_NAMES)
def test_api_test_passes(close_later, name):
    pettingzoo_test.api_test(close_later(NegotiationAECEnv(name)))


def test_continuous_actions_end_in_a_deal(close_later):
    env = close_later(NegotiationAECEnv("offers", action="continuous"))
    env.reset(seed=0, options={"opener": 1})
    assert env.agent_selection == "party_1"
    while not any(env.terminations.values()):
        env.step([0.5])
    assert [info["result"]["ending"] for info in env.infos.values()] == ["deal", "deal"]
    assert min(env.rewards.values()) >= 0.5


@pytest.mark.parametrize("name", ENVIRONMENT_NAMES)
def test_seed_gives_the_typescript_episode(close_later, typescript_episodes, name):
    env = close_later(NegotiationAECEnv(name))
    env.reset(seed=typescript_episodes[name]["seed"])
    for agent, expected in zip(env.agent_iter(), typescript_episodes[name]["turns"], strict=True):
        observation, reward, terminated, _, _ = env.last()
        assert agent == f"party_{expected['party']}"
        assert observation["observation"].tolist() == expected["observation"]["features"]
        assert observation["action_mask"].tolist() == expected["observation"]["mask"]
        assert env.action_masks().tolist() == expected["observation"]["mask"]
        assert (reward, terminated) == (expected["reward"], expected["terminated"])
        env.step(expected["action"])
