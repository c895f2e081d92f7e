"""Maps values between the protocol and the issues that src/scenarios/writers declares."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from host_protocol import HostError, JsonObject

# The value of an omitted optional attribute, as in src/scenarios/writers/issues.ts.
ABSENT_LABEL = "(absent)"
ROUNDING_ERROR = 1e-10


class IssueCodec:
    """Converts the values of one attribute. `None` stands for an omitted optional attribute."""

    def __init__(self, attribute: JsonObject, listed_values: Iterable[Any] | None) -> None:
        """`listed_values` are the issue's labels or numbers, or `None` if it is a range."""
        self.name: str = attribute["name"]
        self.is_range = listed_values is None
        self._attribute = attribute
        self._issue_values = {self.decode_value(value): value for value in listed_values or ()}

    def decode_value(self, issue_value: Any) -> Any:
        """Return the protocol's value for a label or a number of any numeric type."""
        if self._attribute.get("optional") and issue_value == ABSENT_LABEL:
            return None
        if self._attribute["type"] == "choice":
            return str(issue_value)
        if self._attribute["type"] == "boolean":
            return json.loads(issue_value)
        number = float(issue_value)
        return int(number) if self._attribute["type"] == "integer" and number % 1 == 0 else number

    def has_value(self, value: Any) -> bool:
        """Return whether the issue represents `value` exactly."""
        return self.is_range or value in self._issue_values or "value" in self._attribute

    def encode_value(self, value: Any) -> Any:
        """Return the issue's value for `value`, or the nearest one for a number between two."""
        if self.is_range:
            return self.decode_value(value)
        if "value" in self._attribute:
            return next(iter(self._issue_values.values()))
        if value in self._issue_values:
            return self._issue_values[value]
        if self._attribute["type"] != "real" or value is None:
            raise HostError(f"attribute {self.name!r} has no value {value!r}")
        numbers = (number for number in self._issue_values if number is not None)
        return self._issue_values[min(numbers, key=lambda number: abs(number - value))]


def decode_offer(codecs: Sequence[IssueCodec], issue_values: Mapping[str, Any]) -> JsonObject:
    """Return the protocol's object for an agent's offer, which must cover every issue."""
    offer = {}
    for codec in codecs:
        if issue_values.get(codec.name) is None:
            raise HostError(f"the agent's offer has no value for the issue {codec.name!r}")
        offer[codec.name] = codec.decode_value(issue_values[codec.name])
    return {name: value for name, value in offer.items() if value is not None}


def encode_offer(codecs: Sequence[IssueCodec], offer: JsonObject) -> dict[str, Any]:
    """Return the issues' values for the protocol's object `offer`, in the order of `codecs`."""
    return {codec.name: codec.encode_value(offer.get(codec.name)) for codec in codecs}


def is_exact_utility(
    scenario: JsonObject, codecs: Sequence[IssueCodec], offer: JsonObject, utility: float
) -> bool:
    """Return whether no value of `offer` is rounded, and the unwritten cap does not apply."""
    cap = scenario["profiles"][0]["utility"].get("cap", math.inf)
    return utility <= cap + ROUNDING_ERROR and all(codec.has_value(offer.get(codec.name)) for codec in codecs)
