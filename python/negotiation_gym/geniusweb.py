"""A GeniusWeb party that plays a policy, a heuristic or a module of negotiation-gym."""

# GeniusWeb is the user's, and is absent where this file is type-checked.
# mypy: disable-error-code="import-not-found, import-untyped", allow-subclassing-any

import itertools
import json
import math
import os
import time
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from geniusweb.actions.Accept import Accept
from geniusweb.actions.EndNegotiation import EndNegotiation
from geniusweb.actions.LearningDone import LearningDone
from geniusweb.actions.Offer import Offer
from geniusweb.inform.ActionDone import ActionDone
from geniusweb.inform.Finished import Finished
from geniusweb.inform.Settings import Settings
from geniusweb.inform.YourTurn import YourTurn
from geniusweb.issuevalue.Bid import Bid
from geniusweb.issuevalue.NumberValue import NumberValue
from geniusweb.issuevalue.NumberValueSet import NumberValueSet
from geniusweb.party.Capabilities import Capabilities
from geniusweb.party.DefaultParty import DefaultParty
from geniusweb.profileconnection.ProfileConnectionFactory import ProfileConnectionFactory
from geniusweb.progress.ProgressRounds import ProgressRounds
from pyson.ObjectMapper import ObjectMapper

from .agent_client import AgentError, AgentSession, Json, create_table, normalize_name, preload_agent

__all__ = ["AgentError", "NegymParty"]


class NegymParty(DefaultParty):
    """Plays `agent` in a bilateral SAOP session. Set `agent` in a subclass, or as the party's parameter.

    `agent` is a heuristic's name, or the path of a policy file or a module. The parameter `seed` seeds the
    agent. By default, each session draws a seed from Python's `random`.
    """

    agent: str | os.PathLike[str] | None = None

    def __init__(self, reporter: Any = None) -> None:
        super().__init__(reporter)
        self._session: AgentSession | None = None
        self._settings: Any = None
        self._domain: Any = None
        self._received_bid: Any = None
        self._opponent_id: Any = None
        self._round_number = 0
        self._start_time = 0.0
        if self.agent is not None:
            preload_agent(os.fspath(self.agent))

    def getCapabilities(self) -> Any:
        return Capabilities({"SAOP", "Learn"}, {"geniusweb.profile.utilityspace.UtilitySpace"})

    def getDescription(self) -> str:
        return f"Plays {self.agent or 'the parameter agent'} of negotiation-gym"

    def notifyChange(self, info: Any) -> None:
        if isinstance(info, Settings):
            self._start_session(info)
        elif isinstance(info, ActionDone):
            self._record_action(info.getAction())
        elif isinstance(info, YourTurn):
            self._send_action(self._select_action())
        elif isinstance(info, Finished):
            self.terminate()

    def terminate(self) -> None:
        if self._session is not None:
            self._session.close()
        super().terminate()

    def _send_action(self, action: Any) -> None:
        connection = self.getConnection()
        if connection is not None:
            connection.send(action)

    def _start_session(self, settings: Any) -> None:
        protocol = str(settings.getProtocol().getURI().getPath())
        if protocol == "Learn":
            self._send_action(LearningDone(settings.getID()))
            return
        if protocol != "SAOP":
            raise AgentError(f"the protocol must be 'SAOP', got {protocol!r}")
        self._settings, self._start_time = settings, time.time()
        self._received_bid, self._opponent_id, self._round_number = None, None, 0
        parameters = settings.getParameters()
        agent = parameters.get("agent") or self.agent
        if agent is None:
            raise AgentError("agent is not set; expected a heuristic's name or the path of a policy file")
        connector = ProfileConnectionFactory.create(settings.getProfile().getURI(), self.getReporter())
        try:
            profile: Any = connector.getProfile()
        finally:
            connector.close()
        if not hasattr(profile, "getUtility"):
            raise AgentError(f"the profile must be a UtilitySpace, got a {type(profile).__name__}")
        self._domain = profile.getDomain()
        progress = settings.getProgress()
        start = {
            "name": self._domain.getName(),
            "party": 0,
            "parties": [profile.getName(), "opponent"],
            "rounds": progress.getTotalRounds() if isinstance(progress, ProgressRounds) else None,
            "seed": parameters.get("seed"),
        }
        texts = {"profile": json.dumps(ObjectMapper().toJson(profile), default=float)}
        self._session = AgentSession(os.fspath(agent), start, texts, lambda: _create_profile_table(profile))

    def _record_action(self, action: Any) -> None:
        actor = action.getActor()
        if self._settings is None or actor == self._settings.getID():
            return
        if self._opponent_id is not None and actor != self._opponent_id:
            raise AgentError("the agent plays sessions of 2 parties, got at least 3")
        self._opponent_id = actor
        if isinstance(action, Offer):
            self._received_bid = action.getBid()

    def _select_action(self) -> Any:
        if self._session is None:
            raise AgentError("got YourTurn before Settings")
        party_id, received = self._settings.getID(), self._received_bid
        self._round_number += 1
        offer = None if received is None else _encode_bid(received)
        move = self._session.take_turn(self._round_number, self._get_elapsed_fraction(), offer)
        if move["primitive"] == "Reject":
            return EndNegotiation(party_id)
        if move["primitive"] == "Accept":
            return Accept(party_id, received)
        return Offer(party_id, _decode_bid(move["object"], self._domain))

    def _get_elapsed_fraction(self) -> float:
        """Measures wall-clock time, since a deadline in rounds has a time limit too."""
        progress, now = self._settings.getProgress(), time.time()
        if not isinstance(progress, ProgressRounds):
            return float(progress.get(int(now * 1000)))
        duration: float = progress.getTerminationTime().timestamp() - self._start_time
        return (now - self._start_time) / duration if duration > 0 else 1.0


def _encode_bid(bid: Any) -> Json:
    return {
        issue: float(value.getValue()) if isinstance(value, NumberValue) else value.getValue()
        for issue, value in bid.getIssueValues().items()
    }


def _decode_bid(offer: Json, domain: Any) -> Any:
    values = {}
    for issue in domain.getIssues():
        value_set, value = domain.getValues(issue), offer[normalize_name(issue)]
        if isinstance(value_set, NumberValueSet):
            # The range's own decimal, which a float may only approximate.
            grid = value_set.getRange()
            values[issue] = value_set.get(round((Decimal(value) - grid.getLow()) / grid.getStep()))
        else:
            values[issue] = next(
                item for item in _list_values(value_set) if normalize_name(item.getValue()) == value
            )
    return Bid(values)


def _list_values(value_set: Any) -> Iterator[Any]:
    return (value_set.get(index) for index in range(value_set.size()))


def _create_profile_table(profile: Any) -> Json:
    domain, reservation_bid = profile.getDomain(), profile.getReservationBid()
    value_sets = {issue: domain.getValues(issue) for issue in sorted(domain.getIssues())}

    def list_utilities() -> Iterator[float]:
        for values in itertools.product(*map(_list_values, value_sets.values())):
            yield float(profile.getUtility(Bid(dict(zip(value_sets, values, strict=True)))))

    return create_table(
        [_describe_issue(issue, value_set) for issue, value_set in value_sets.items()],
        math.prod(value_set.size() for value_set in value_sets.values()),
        list_utilities(),
        0.0 if reservation_bid is None else float(profile.getUtility(reservation_bid)),
    )


def _describe_issue(issue: str, value_set: Any) -> Json:
    name = normalize_name(issue)
    if not isinstance(value_set, NumberValueSet):
        choices = [normalize_name(value.getValue()) for value in _list_values(value_set)]
        return {"name": name, "type": "choice", "choices": choices}
    grid = value_set.getRange()
    bounds = {"min": float(grid.getLow()), "max": float(grid.getHigh()), "step": float(grid.getStep())}
    return {"name": name, "type": "real", **bounds}
