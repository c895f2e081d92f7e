"""A stand-in for the part of GeniusWeb's Python API that the host uses.

GeniusWeb has one module per class. This module registers itself under each of those names.
"""

import json
import sys
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Value:
    value: Any

    def getValue(self) -> Any:
        return self.value


class DiscreteValue(Value): ...


class NumberValue(Value): ...


class NumberValueSet: ...


class PartyId(Value): ...


class URI(Value): ...


class ProfileRef(Value): ...


class ProtocolRef(Value): ...


class Parameters(Value): ...


class ActionDone(Value): ...


class Agreements(Value): ...


class Finished(Value): ...


class YourTurn: ...


class ReportToLogger: ...


@dataclass
class Bid:
    values: dict[str, Value]

    def getIssueValues(self) -> dict[str, Value]:
        return self.values


@dataclass
class EndNegotiation:
    actor: PartyId


@dataclass
class ActionWithBid:
    actor: PartyId
    bid: Bid

    def getBid(self) -> Bid:
        return self.bid


class Offer(ActionWithBid): ...


class Accept(ActionWithBid): ...


@dataclass
class ProgressTime:
    duration_ms: int
    start: datetime

    def get(self, time_ms: float) -> float:
        return (time_ms - 1000 * self.start.timestamp()) / self.duration_ms


@dataclass
class Settings:
    party_id: PartyId
    profile: ProfileRef
    protocol: ProtocolRef
    progress: ProgressTime
    parameters: Parameters


class FileProfileConnector:
    """Also stands in for the profile and its domain. Supports only discrete issues."""

    def __init__(self, path: str) -> None:
        data = json.loads(Path(path).read_bytes(), parse_float=Decimal)
        self._body = data["LinearAdditiveUtilitySpace"]
        labels = self._body.get("reservationBid", {}).get("issuevalues", {})
        values: dict[str, Value] = {name: DiscreteValue(label) for name, label in labels.items()}
        self._reservation_bid = Bid(values) if values else None

    def getProfile(self) -> "FileProfileConnector":
        return self

    def getDomain(self) -> "FileProfileConnector":
        return self

    def getValues(self, issue: str) -> list[DiscreteValue]:
        return list(map(DiscreteValue, self._body["domain"]["issuesValues"][issue]["values"]))

    def getReservationBid(self) -> Bid | None:
        return self._reservation_bid

    def getUtility(self, bid: Bid) -> Decimal:
        utility = Decimal(0)
        for name, value in bid.values.items():
            table = self._body["issueUtilities"][name]["DiscreteValueSetUtilities"]
            utility += self._body["issueWeights"][name] * table["valueUtilities"][value.value]
        return utility


class ProfileConnectionFactory:
    @staticmethod
    def create(uri: URI, reporter: object) -> FileProfileConnector:
        raise NotImplementedError("the host replaces this method")


class Party:
    def connect(self, connection: Any) -> None:
        self.connection = connection
        connection.addListener(self)


MODULE_NAMES = {
    "geniusweb.party": "Party",
    "geniusweb.actions": "Accept EndNegotiation Offer PartyId",
    "geniusweb.inform": "ActionDone Agreements Finished Settings YourTurn",
    "geniusweb.issuevalue": "Bid DiscreteValue NumberValue NumberValueSet",
    "geniusweb.profileconnection": "FileProfileConnector ProfileConnectionFactory",
    "geniusweb.progress": "ProgressTime",
    "geniusweb.references": "Parameters ProfileRef ProtocolRef",
    "tudelft_utilities_logging": "ReportToLogger",
    "uri": "uri",
}
__path__: list[str] = []
for package, names in MODULE_NAMES.items():
    for module_name in [package, *(f"{package}.{name}" for name in names.split())]:
        sys.modules[module_name] = sys.modules[__name__]
