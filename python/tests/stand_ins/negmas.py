"""A stand-in for the part of NegMAS that the host uses.

It reads its files as JSON, because the standard library has no YAML parser.
"""

import json
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import SimpleNamespace
from typing import Any

ResponseType = Enum("ResponseType", "ACCEPT_OFFER REJECT_OFFER END_NEGOTIATION")


@dataclass
class SAOResponse:
    response: ResponseType
    outcome: Any


@dataclass
class Issue:
    all: list[Any]


class ContiguousIssue(Issue): ...


class ContinuousIssue(Issue): ...


@dataclass
class UtilityFunction:
    outcome_space: Any
    body: dict[str, Any]

    def __call__(self, outcome: tuple[Any, ...]) -> float:
        terms = zip(self.body["weights"], self.body["values"], outcome, strict=True)
        return float(sum(weight * _compute_score(fun, value) for weight, fun, value in terms))


def _compute_score(fun: dict[str, Any], value: Any) -> Any:
    if fun["type"] == "AffineFun":
        return fun["slope"] * value + fun["bias"]
    return fun["mapping"][str(value)]


class Scenario:
    @staticmethod
    def from_yaml_files(domain: Path, ufuns: list[Path]) -> SimpleNamespace:
        classes = {"ContiguousIssue": ContiguousIssue, "ContinuousIssue": ContinuousIssue}
        entries = json.loads(domain.read_bytes())["issues"]
        space = SimpleNamespace(
            issues=[classes.get(entry["type"], Issue)(entry["values"]) for entry in entries]
        )
        functions = [UtilityFunction(space, json.loads(path.read_bytes())) for path in ufuns]
        return SimpleNamespace(outcome_space=space, ufuns=functions)


class Negotiator:
    def __init__(self, name: str = "agent") -> None:
        self.id = name
        self.nmi: Any = None
        self.ufun: Any = None

    def on_negotiation_end(self, state: Any) -> None:
        pass


class SAONegotiator(Negotiator): ...


class SAOMechanism:
    """Also stands in for the negotiators' NMI."""

    def __init__(self, outcome_space: Any, n_steps: int, annotation: dict[str, Any]) -> None:
        self.outcome_space = outcome_space
        self.n_steps = n_steps
        self.annotation = annotation
        self.negotiators: list[Any] = []

    def add(self, negotiator: Negotiator, preferences: Any) -> bool:
        negotiator.nmi, negotiator.ufun = self, preferences
        self.negotiators.append(negotiator)
        return True

    def run(self) -> SimpleNamespace:
        state = SimpleNamespace(
            current_offer=None, current_proposer=None, agreement=None, broken=False, has_error=False
        )
        for negotiator in self.negotiators * self.n_steps:
            response = negotiator(state=state, dest=None)
            if response.response != ResponseType.REJECT_OFFER:
                state.broken = response.response == ResponseType.END_NEGOTIATION
                state.agreement = None if state.broken else state.current_offer
                break
            state.current_offer, state.current_proposer = response.outcome, negotiator.id
        for negotiator in self.negotiators:
            negotiator.on_negotiation_end(state)
        return state
