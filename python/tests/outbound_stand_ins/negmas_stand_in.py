"""The few names of NegMAS that negotiation_gym.negmas uses. This module stands in for all of `MODULES`."""

import enum
from collections import namedtuple
from types import SimpleNamespace

MODULES = ["negmas", "negmas.outcomes", "negmas.preferences.discounted", "negmas.sao", "negmas.serialization"]

ResponseType = enum.Enum("ResponseType", "ACCEPT_OFFER REJECT_OFFER END_NEGOTIATION")
SAOResponse = namedtuple("SAOResponse", "response outcome")
SAOState = namedtuple("SAOState", "step relative_time current_offer")


class CategoricalIssue:
    def __init__(self, name, values):
        self.name, self.values, self.all, self.cardinality = name, values, values, len(values)

    def is_discrete(self):
        return True


class ContiguousIssue:
    def __init__(self, name, low, high):
        self.name, self.values, self.min_value, self.max_value = name, [low, high], low, high
        self.all, self.cardinality = range(low, high + 1), high - low + 1


class ContinuousIssue:
    def __init__(self, name, low, high):
        self.name, self.values, self.min_value, self.max_value = name, [low, high], low, high
        self.cardinality = float("inf")


class CartesianOutcomeSpace(SimpleNamespace):
    pass


class AffineUtilityFunction(SimpleNamespace):
    def __call__(self, outcome):
        return sum(weight * value for weight, value in zip(self.weights, outcome, strict=True))


class MappingUtilityFunction(SimpleNamespace):
    def __call__(self, outcome):
        return self.mapping(outcome)


class DiscountedUtilityFunction(SimpleNamespace):
    pass


class ExpDiscountedUFun(DiscountedUtilityFunction):
    pass


class SAOCallNegotiator:
    def __init__(self, ufun=None, nmi=None):
        self.ufun, self.nmi, self.id = ufun, nmi, "id"

    def on_negotiation_end(self, state):
        pass


class SAONMI:
    pend = pend_per_second = 0
    atomic_steps = False

    def __init__(self, issues, n_steps=10, time_limit=float("inf"), n_negotiators=2):
        self.issues, self.n_steps, self.time_limit = issues, n_steps, time_limit
        self.outcome_space = CartesianOutcomeSpace(name="space", issues=issues)
        self.n_negotiators = n_negotiators

    def negotiator_index(self, negotiator_id):
        return 0


def serialize(value):
    fields = {key: item for key, item in vars(value).items() if key != "all"}
    if "issues" in fields:
        fields["issues"] = [serialize(issue) for issue in value.issues]
    return {"__python_class__": type(value).__name__, **fields}
