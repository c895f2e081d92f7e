"""Runs a party of GeniusWeb's Python API under the SAOP protocol.

Usage: python geniusweb_host.py MODULE CLASS
"""

import inspect
import logging
import queue
import re
import sys
import threading
import traceback
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from host_protocol import (
    OFFER_PRIMITIVES,
    Channel,
    HostError,
    JsonObject,
    ProfileCache,
    format_error,
    import_module,
    load_agent_class,
    run_host,
    seed_generators,
)
from issue_codec import IssueCodec, decode_offer, encode_offer, is_exact_utility
from virtual_clock import SESSION_SECONDS, VirtualClock

# GeniusWeb has one module per class, named after the class.
CLASS_NAMES_BY_PACKAGE = {
    "geniusweb.party": ["Party"],
    "geniusweb.actions": ["Accept", "EndNegotiation", "Offer", "PartyId"],
    "geniusweb.inform": ["ActionDone", "Agreements", "Finished", "Settings", "YourTurn"],
    "geniusweb.issuevalue": ["Bid", "DiscreteValue", "NumberValue", "NumberValueSet"],
    "geniusweb.profileconnection": ["FileProfileConnector", "ProfileConnectionFactory"],
    "geniusweb.progress": ["ProgressTime"],
    "geniusweb.references": ["Parameters", "ProfileRef", "ProtocolRef"],
    "tudelft_utilities_logging": ["ReportToLogger"],
}
# The main thread and the one that reads stdin.
HOST_THREAD_COUNT = 2
MAX_PARTY_NAME_LENGTH = 100


def import_framework() -> SimpleNamespace:
    """Return GeniusWeb's classes by name."""
    classes = {
        name: getattr(import_module(f"{package}.{name}", "GeniusWeb"), name)
        for package, names in CLASS_NAMES_BY_PACKAGE.items()
        for name in names
    }
    return SimpleNamespace(**classes, URI=import_module("uri.uri", "GeniusWeb").URI)


def redirect_reporter(reporter_class: Any) -> None:
    """Send warnings to stderr. The default reporter opens a log file per party and leaks it."""

    def log_message(_: object, level: int, msg: str, thrown: BaseException | None = None) -> None:
        if level >= logging.WARNING:
            print(msg, "" if thrown is None else format_error(thrown), file=sys.stderr)

    reporter_class.__init__ = lambda *_, **__: None
    reporter_class.log = log_message


class LoadedProfile:
    """A parsed profile, and the conversion of its bids."""

    def __init__(self, api: SimpleNamespace, path: str, scenario: JsonObject) -> None:
        self._api = api
        self._scenario = scenario
        self.connector = api.FileProfileConnector(path)
        profile = self.connector.getProfile()
        self._get_utility = profile.getUtility
        self._codecs = []
        for attribute in scenario["attributes"]:
            values = profile.getDomain().getValues(attribute["name"])
            is_range = isinstance(values, api.NumberValueSet)
            labels = None if is_range else [value.getValue() for value in values]
            self._codecs.append(IssueCodec(attribute, labels))
        reservation_bid = profile.getReservationBid()
        if reservation_bid is not None:
            # The file has only the nearest bid, since no bid need have the reservation value.
            reservation = Decimal(str(scenario["profiles"][0]["reservation"]))
            profile.getUtility = lambda bid: reservation if bid is reservation_bid else self._get_utility(bid)

    def encode_bid(self, offer: JsonObject) -> Any:
        """Return the bid for the protocol's object `offer`."""
        return self._api.Bid(
            {
                name: self._api.DiscreteValue(value)
                if isinstance(value, str)
                else self._api.NumberValue(Decimal(str(value)))
                for name, value in encode_offer(self._codecs, offer).items()
            }
        )

    def decode_bid(self, bid: Any) -> JsonObject:
        """Return the protocol's object for `bid`."""
        if not isinstance(bid, self._api.Bid):
            raise HostError(f"the agent's offer must be a Bid, got {bid!r}")
        values = {name: value.getValue() for name, value in bid.getIssueValues().items()}
        return decode_offer(self._codecs, values)

    def report_utility(self, key: str, offer: JsonObject, bid: Any) -> dict[str, float]:
        """Return the utility of `bid` under `key`, or nothing if the file approximates it."""
        # GeniusWeb rounds the score of a range to 8 decimals.
        if any(codec.is_range for codec in self._codecs):
            return {}
        utility = float(self._get_utility(bid))
        is_exact = is_exact_utility(self._scenario, self._codecs, offer, utility)
        return {key: utility} if is_exact else {}


class PartyConnection:
    """The party's `ConnectionEnd`. The method names are GeniusWeb's."""

    def __init__(self) -> None:
        self.actions: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.listeners: list[Any] = []

    def addListener(self, listener: Any) -> None:
        self.listeners.append(listener)

    def removeListener(self, listener: Any) -> None:
        self.listeners.remove(listener)

    def send(self, data: Any) -> None:
        self.actions.put(data)

    def getError(self) -> None:
        return None

    def close(self) -> None:
        self.listeners.clear()


class PartySession:
    """Translates between requests and the informs and actions of one party."""

    def __init__(self, api: SimpleNamespace, profile: LoadedProfile, start: JsonObject, party: Any) -> None:
        self._api = api
        self._profile = profile
        self.own_id = self._create_party_id(type(party).__name__, start["party"])
        self._opponent_id = self._create_party_id(start["opponent"], 1 - start["party"])
        self._received_bid: Any = None
        self._offered_bid: Any = None
        self._received_utility: dict[str, float] = {}
        self._last_error: Exception | None = None
        self._connection = PartyConnection()
        party.connect(self._connection)

    def _create_party_id(self, name: str, index: int) -> Any:
        """Agents recognise an opponent by the text before the last underscore."""
        word = re.sub(r"[^A-Za-z0-9]", "_", name)[-MAX_PARTY_NAME_LENGTH:]
        return self._api.PartyId(f"{word if word[:1].isalpha() else 'party' + word}_{index + 1}")

    def notify_party(self, inform: Any) -> None:
        """Deliver `inform`, and raise any exception of the party."""
        for listener in list(self._connection.listeners):
            listener.notifyChange(inform)

    def _notify_and_log(self, inform: Any) -> None:
        """Deliver `inform`. As in GeniusWeb, an exception does not end the session."""
        try:
            self.notify_party(inform)
        except Exception as error:  # noqa: BLE001
            traceback.print_exception(error)
            self._last_error = error

    def deliver_messages(self, messages: list[JsonObject]) -> None:
        """Tell the party of the opponent's actions."""
        for message in messages:
            if message["primitive"] in OFFER_PRIMITIVES:
                self._received_bid = self._profile.encode_bid(message["object"])
                self._received_utility = self._profile.report_utility(
                    "received", message["object"], self._received_bid
                )
                action = self._api.Offer(self._opponent_id, self._received_bid)
            elif message["primitive"] == "Accept":
                action = self._api.Accept(self._opponent_id, self._offered_bid)
            else:
                action = self._api.EndNegotiation(self._opponent_id)
            self._notify_and_log(self._api.ActionDone(action))

    def play_turn(self) -> JsonObject:
        """Return the fields of the party's move."""
        self._last_error = None
        self._notify_and_log(self._api.YourTurn())
        # A party may act later, from a thread of its own.
        may_act_later = self._last_error is None and threading.active_count() > HOST_THREAD_COUNT
        if self._connection.actions.empty() and not may_act_later:
            if self._last_error is not None:
                raise HostError(format_error(self._last_error))
            raise HostError("the agent sent no action in its turn")
        action = self._connection.actions.get()
        move = self._decode_action(action)
        self._notify_and_log(self._api.ActionDone(action))
        if move["primitive"] == "Propose" and not self._connection.actions.empty():
            raise HostError("the agent sent more than 1 action in its turn")
        return move

    def _decode_action(self, action: Any) -> JsonObject:
        utilities = self._received_utility
        if isinstance(action, self._api.Offer):
            self._offered_bid = action.getBid()
            offer = self._profile.decode_bid(self._offered_bid)
            utilities = utilities | self._profile.report_utility("offered", offer, self._offered_bid)
            return {"primitive": "Propose", "object": offer, "utilities": utilities}
        if isinstance(action, self._api.EndNegotiation):
            return {"primitive": "Reject", "utilities": utilities}
        if not isinstance(action, self._api.Accept):
            raise HostError(f"expected an Offer, Accept or EndNegotiation, got {action!r}")
        if self._received_bid is None or action.getBid() != self._received_bid:
            raise HostError(
                f"the agent accepted {action.getBid()}, expected {self._received_bid},"
                " the last offer received"
            )
        return {"primitive": "Accept", "utilities": utilities}

    def finish_session(self, deal: JsonObject | None) -> None:
        """Send `Finished`, on which a learning party saves its data."""
        party_ids = [self.own_id, self._opponent_id]
        bids = {} if deal is None else dict.fromkeys(party_ids, self._profile.encode_bid(deal))
        self._notify_and_log(self._api.Finished(self._api.Agreements(bids)))


class GeniusWebHost:
    """Creates a party for each session."""

    def __init__(self, module: str, class_name: str, storage: str, clock: VirtualClock) -> None:
        self._api = import_framework()
        redirect_reporter(self._api.ReportToLogger)
        self._party_class = load_agent_class(module, class_name, self._api.Party)
        self._storage = storage
        self._clock = clock
        self._profiles: ProfileCache[LoadedProfile] = ProfileCache()

    def _create_party(self) -> Any:
        """Pass a reporter if the constructor has that parameter, since some require it."""
        if "reporter" in inspect.signature(self._party_class).parameters:
            return self._party_class(reporter=self._api.ReportToLogger(self._party_class.__name__))
        return self._party_class()

    def play_session(self, start: JsonObject, channel: Channel) -> None:
        """Answer the requests of one session."""
        api, clock, path = self._api, self._clock, start["files"]["profile"]
        profile = self._profiles.get_or_load(
            start["key"], lambda: LoadedProfile(api, path, start["scenario"])
        )
        api.ProfileConnectionFactory.create = staticmethod(lambda *_, **__: profile.connector)
        seed_generators(start["seed"])
        session = PartySession(api, profile, start, self._create_party())
        # Agents compare it with the naive `datetime.now()`.
        start_time = datetime.fromtimestamp(clock.start_seconds)  # noqa: DTZ006
        session.notify_party(
            api.Settings(
                session.own_id,
                api.ProfileRef(api.URI(Path(path).as_uri())),
                api.ProtocolRef(api.URI("SAOP")),
                api.ProgressTime(1000 * SESSION_SECONDS, start_time),
                api.Parameters({"storage_dir": self._storage}),
            )
        )
        channel.send_response("ready")
        round_number = 0
        while (request := channel.receive_request("turn", "end"))["type"] == "turn":
            round_number = request["round"]
            clock.advance_to_round(round_number)
            session.deliver_messages(request["messages"])
            channel.send_response("move", **session.play_turn())
        if request["messages"] and start["party"] != start["opener"]:
            clock.advance_to_round(round_number + 1)
        session.deliver_messages(request["messages"])
        if request["ending"] == "deadline":
            clock.advance_to_deadline()
        session.finish_session(request["deal"])
        channel.send_response("ready")


if __name__ == "__main__":
    run_host(GeniusWebHost)
