"""A NegMAS negotiator that plays a policy, a heuristic or a module of negotiation-gym."""

# NegMAS is the user's, and is absent where this file is type-checked.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import itertools
import json
import math
import numbers
import os
import warnings
from typing import Any

from negmas.outcomes import ContiguousIssue, ContinuousIssue
from negmas.preferences.discounted import DiscountedUtilityFunction, ExpDiscountedUFun
from negmas.sao import ResponseType, SAOCallNegotiator, SAOResponse, SAOState
from negmas.serialization import serialize

from .agent_client import AgentError, AgentSession, Json, create_table, normalize_name, preload_agent

__all__ = ["AgentError", "NegymNegotiator"]


class NegymNegotiator(SAOCallNegotiator):
    """Plays `agent` in a bilateral SAOMechanism. Set `agent` in a subclass, or pass it as a parameter.

    Args:
        agent: A heuristic's name, or the path of a policy file or a module.
        seed: Seeds the agent. By default, each session draws a seed from Python's `random`.

    Raises:
        AgentError: If negym is not found, or `agent` does not load.
    """

    agent: str | os.PathLike[str] | None = None

    def __init__(
        self, *args: Any, agent: str | os.PathLike[str] | None = None, seed: int | None = None, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        agent = agent or self.agent
        if agent is None:
            raise AgentError("agent is not set; expected a heuristic's name or the path of a policy file")
        self.agent = self._agent_name = os.fspath(agent)
        self._seed = seed
        self._session: AgentSession | None = None
        self._issues: list[_IssueCodec] = []
        preload_agent(self._agent_name)

    def __call__(self, state: SAOState, dest: str | None = None) -> SAOResponse:
        # NegMAS discards an exception from on_negotiation_start, but reports one from here.
        session = self._session = self._session or self._start_session()
        received = state.current_offer
        round_number = state.step // (2 if self.nmi.atomic_steps else 1) + 1
        offer = None if received is None else self._encode_outcome(received)
        move = session.take_turn(round_number, state.relative_time, offer)
        if move["primitive"] == "Reject":
            return SAOResponse(ResponseType.END_NEGOTIATION, None)
        if move["primitive"] == "Accept":
            self._check_utility(received, move["utilities"]["received"])
            return SAOResponse(ResponseType.ACCEPT_OFFER, received)
        outcome = tuple(issue.decode_value(move["object"][issue.name]) for issue in self._issues)
        self._check_utility(outcome, move["utilities"]["offered"])
        return SAOResponse(ResponseType.REJECT_OFFER, outcome)

    def on_negotiation_end(self, state: SAOState) -> None:
        super().on_negotiation_end(state)
        if self._session is not None:
            self._session.close()
        self._session = None

    def _start_session(self) -> AgentSession:
        nmi = self.nmi
        ufun: Any = self.ufun
        if ufun is None:
            raise AgentError("ufun is not set; expected a utility function")
        if nmi.n_negotiators != 2:
            raise AgentError(f"the agent plays sessions of 2 negotiators, got {nmi.n_negotiators}")
        if nmi.n_steps is None and nmi.time_limit == math.inf and not (nmi.pend or nmi.pend_per_second):
            raise AgentError("the session has no deadline; set n_steps or time_limit")
        party = nmi.negotiator_index(self.id)
        rounds = nmi.n_steps
        if rounds is not None and nmi.atomic_steps:
            rounds = (rounds + 1 - party) // 2
        issues = self._issues = [_IssueCodec(issue) for issue in nmi.issues]
        base_ufun, discount = _remove_discount(ufun)
        reservation = -math.inf if ufun.reserved_value is None else float(ufun.reserved_value)

        def get_table() -> Json:
            outcome_count = math.prod(issue.cardinality for issue in nmi.issues)
            utilities = (float(base_ufun(outcome)) for outcome in _list_outcomes(nmi.issues))
            attributes = [issue.attribute for issue in issues]
            return create_table(attributes, outcome_count, utilities, reservation, discount)

        start = {
            "name": getattr(nmi.outcome_space, "name", None) or None,
            "party": party,
            "parties": [ufun.name if index == party else "opponent" for index in range(2)],
            "rounds": rounds,
            "seed": self._seed,
        }
        texts = None
        if all(issue.is_serializable for issue in issues):
            texts = _serialize_profile(nmi.outcome_space, base_ufun, reservation, discount)
        return AgentSession(self._agent_name, start, texts, get_table)

    def _encode_outcome(self, outcome: tuple[Any, ...]) -> Json:
        pairs = zip(self._issues, outcome, strict=False)
        return {issue.name: issue.encode_value(value) for issue, value in pairs}

    def _check_utility(self, outcome: Any, agent_utility: float) -> None:
        utility = float(_remove_discount(self.ufun)[0](outcome))
        if not math.isclose(utility, agent_utility, rel_tol=1e-9, abs_tol=1e-9):
            raise AgentError(
                f"the utility of {outcome} is {utility}, but {agent_utility} for the agent; "
                "expected a utility function that stays the same during a session"
            )


class _IssueCodec:
    """Maps an issue's values to the protocol's: numbers for a range, and text for a list of values."""

    def __init__(self, issue: Any) -> None:
        self.name = normalize_name(issue.name)
        self.is_serializable = True
        self._is_range = isinstance(issue, (ContiguousIssue, ContinuousIssue))
        self._is_real = isinstance(issue, ContinuousIssue)
        if self._is_range:
            bounds = {"min": float(issue.min_value), "max": float(issue.max_value)}
            grid = (
                {"type": "real"} if self._is_real else {"type": "integer", "step": getattr(issue, "step", 1)}
            )
            self.attribute: Json = {"name": self.name, **bounds, **grid}
            return
        if not issue.is_discrete():
            raise AgentError(f"issue {issue.name!r} is a {type(issue).__name__}; expected a list or a range")
        self._values = list(issue.all)
        labels = [_format_value(value) for value in self._values]
        are_labels_distinct = len(set(labels)) == len(labels)
        self._labels = labels if are_labels_distinct else [str(index) for index in range(len(labels))]
        self.is_serializable = are_labels_distinct and all(
            isinstance(value, (str, int, float)) for value in self._values
        )
        self.attribute = {"name": self.name, "type": "choice", "choices": self._labels}

    def encode_value(self, value: Any) -> str | float:
        if self._is_range:
            return float(value) if isinstance(value, numbers.Real) and math.isfinite(value) else repr(value)
        return self._labels[self._values.index(value)] if value in self._values else f"invalid {value!r}"

    def decode_value(self, value: Any) -> Any:
        if self._is_range:
            return float(value) if self._is_real else value
        return self._values[self._labels.index(value)]


def _format_value(value: Any) -> str:
    if isinstance(value, str):
        return normalize_name(value)
    return json.dumps(value) if isinstance(value, (int, float)) else str(value)


def _list_outcomes(issues: Any) -> Any:
    """Yields lazily, because a continuous issue cannot be listed."""
    yield from itertools.product(*(issue.all for issue in issues))


def _remove_discount(ufun: Any) -> tuple[Any, float]:
    discount = 1.0
    while isinstance(ufun, DiscountedUtilityFunction):
        if isinstance(ufun, ExpDiscountedUFun):
            discount *= ufun.discount or 1.0
        else:
            warnings.warn(f"the agent ignores the cost of time in a {type(ufun).__name__}", stacklevel=1)
        ufun = ufun.ufun
    return ufun, discount


def _serialize_profile(outcome_space: Any, ufun: Any, reservation: float, discount: float) -> Json | None:
    """Returns the texts of NegMAS's own files, or None if those would not describe `ufun`."""
    if getattr(ufun, "constraints", None):
        return None
    try:
        # The outcome space is sent once, as the domain.
        fields: Any = serialize(ufun)
        inner = {**fields, "outcome_space": None, "reserved_value": reservation}
        profile = {"type": "ExpDiscountedUFun", "discount": discount, "ufun": inner}
        domain: Any = serialize(outcome_space)
        return {"domain": json.dumps({**domain, "path": None}), "profile": json.dumps(profile)}
    except Exception:  # noqa: BLE001
        # A utility function may contain any object, such as a lambda.
        return None
