"""Negotiation environments for reinforcement learning. Importing this package registers `negym/ENV`."""

from importlib.util import find_spec

from negotiation_gym.errors import InputError, NegymError, ServerError

__all__ = ["ENVIRONMENT_NAMES", "InputError", "NegymError", "ServerError"]

ENVIRONMENT_NAMES = ("offers", "authority", "mediation", "barter", "split", "debate", "market", "persuasion")


def _register_environments() -> None:
    import gymnasium

    for name in ENVIRONMENT_NAMES:
        gymnasium.register(
            f"negym/{name}",
            entry_point="negotiation_gym.single_env:NegotiationEnv",
            vector_entry_point="negotiation_gym.vector_env:NegotiationVectorEnv",
            kwargs={"env": name},
        )


# The adapters for other frameworks also run in interpreters that have no Gymnasium.
if find_spec("gymnasium") is not None:
    _register_environments()
