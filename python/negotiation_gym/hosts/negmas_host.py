"""Runs a NegMAS negotiator in a real `SAOMechanism`, against a proxy of the opponent.

Usage: python negmas_host.py MODULE CLASS
"""

import copy
from pathlib import Path
from typing import Any

from host_protocol import (
    OFFER_PRIMITIVES,
    Channel,
    HostError,
    JsonObject,
    ProfileCache,
    import_module,
    load_agent_class,
    run_host,
    seed_generators,
)
from issue_codec import IssueCodec, decode_offer, encode_offer, is_exact_utility
from virtual_clock import VirtualClock


class LoadedProfile:
    """A parsed utility function, and the conversion of its outcomes."""

    def __init__(self, negmas: Any, start: JsonObject) -> None:
        self._scenario = start["scenario"]
        files = start["files"]
        scenario = negmas.Scenario.from_yaml_files(Path(files["domain"]), [Path(files["profile"])])
        # No negotiator owns this instance, so it applies no discount.
        self.ufun = scenario.ufuns[0]
        range_classes = (negmas.ContiguousIssue, negmas.ContinuousIssue)
        self._codecs = [
            IssueCodec(attribute, None if isinstance(issue, range_classes) else issue.all)
            for attribute, issue in zip(
                self._scenario["attributes"], scenario.outcome_space.issues, strict=True
            )
        ]

    def encode_outcome(self, offer: JsonObject) -> tuple[Any, ...]:
        """Return the outcome for the protocol's object `offer`."""
        return tuple(encode_offer(self._codecs, offer).values())

    def decode_outcome(self, outcome: Any) -> JsonObject:
        """Return the protocol's object for `outcome`."""
        if not isinstance(outcome, tuple) or len(outcome) != len(self._codecs):
            raise HostError(
                f"the agent's offer must be a tuple of {len(self._codecs)} values, got {outcome!r}"
            )
        names = (codec.name for codec in self._codecs)
        return decode_offer(self._codecs, dict(zip(names, outcome, strict=True)))

    def report_utility(self, key: str, offer: JsonObject) -> dict[str, float]:
        """Return the utility of `offer` under `key`, or nothing if the file approximates it."""
        utility = float(self.ufun(self.encode_outcome(offer)))
        is_exact = is_exact_utility(self._scenario, self._codecs, offer, utility)
        return {key: utility} if is_exact else {}


class OpponentProxy:
    """Plays the opponent's turns: sends the agent's move, then waits for the next request."""

    def __init__(self, negmas: Any, profile: LoadedProfile, channel: Channel, clock: VirtualClock) -> None:
        self._negmas = negmas
        self._profile = profile
        self._channel = channel
        self._clock = clock
        self._request: JsonObject = {}
        self._messages: list[JsonObject] = []
        self._received_utility: dict[str, float] = {}
        self._error: Exception | None = None

    def run_mechanism(self, mechanism: Any, agent_id: str) -> None:
        """Answer every request from the first turn to `end`."""
        self._agent_id = agent_id
        self._receive_request()
        # A session can end before the first move, by the opponent's forfeit.
        if self._request["type"] == "turn" or self._messages:
            state = mechanism.run()
            if self._error is not None:
                raise self._error
            if self._request["type"] == "turn":
                self._send_move(state)
                self._channel.receive_request("end")
        self._channel.send_response("ready")

    def play_turn(self, state: Any, *_: object, **__: object) -> Any:
        """Return the opponent's `SAOResponse`."""
        try:
            if self._request["type"] == "turn" and not self._messages:
                self._send_move(state)
                self._receive_request()
            if self._messages:
                return self._encode_message(self._messages.pop(0), state)
        except Exception as error:  # noqa: BLE001
            # The mechanism would call a negotiator that raises an exception a second time.
            self._error = error
        return self._negmas.SAOResponse(self._negmas.ResponseType.END_NEGOTIATION, None)

    def _receive_request(self) -> None:
        self._request = self._channel.receive_request("turn", "end")
        self._messages = list(self._request["messages"])
        if self._request["type"] == "turn":
            self._clock.advance_to_round(self._request["round"])
        elif self._request["ending"] == "deadline":
            self._clock.advance_to_deadline()

    def _encode_message(self, message: JsonObject, state: Any) -> Any:
        create_response, response_types = self._negmas.SAOResponse, self._negmas.ResponseType
        if message["primitive"] == "Accept":
            return create_response(response_types.ACCEPT_OFFER, state.current_offer)
        if message["primitive"] not in OFFER_PRIMITIVES:
            return create_response(response_types.END_NEGOTIATION, None)
        self._received_utility = self._profile.report_utility("received", message["object"])
        outcome = self._profile.encode_outcome(message["object"])
        return create_response(response_types.REJECT_OFFER, outcome)

    def _send_move(self, state: Any) -> None:
        """Send the agent's last action, as `state` records it."""
        utilities = self._received_utility
        if state.has_error:
            raise HostError(f"the mechanism reported an error: {state.error_details}")
        if state.agreement is not None:
            self._channel.send_response("move", primitive="Accept", utilities=utilities)
        elif state.broken:
            self._channel.send_response("move", primitive="Reject", utilities=utilities)
        elif state.current_proposer == self._agent_id:
            offer = self._profile.decode_outcome(state.current_offer)
            utilities = utilities | self._profile.report_utility("offered", offer)
            self._channel.send_response("move", primitive="Propose", object=offer, utilities=utilities)
        else:
            raise HostError("the agent made no offer, and neither accepted nor ended the session")


class NegmasHost:
    """Creates a negotiator and a mechanism for each session."""

    def __init__(self, module: str, class_name: str, storage: str, clock: VirtualClock) -> None:
        negmas: Any = import_module("negmas", "NegMAS")
        self._negmas = negmas
        self._agent_class = load_agent_class(module, class_name, negmas.Negotiator)
        self._mechanism_class = type(
            "VirtualTimeMechanism",
            (negmas.SAOMechanism,),
            {"time": property(lambda _: clock.elapsed_seconds)},
        )
        self._proxy_class = type(
            "ProxyNegotiator",
            (negmas.SAONegotiator,),
            {
                "__call__": lambda this, *args, **kwargs: this.play_turn(*args, **kwargs),
                # Abstract in the base class, and called only by the `__call__` replaced above.
                "propose": None,
            },
        )
        self._storage = storage
        self._clock = clock
        self._profiles: ProfileCache[LoadedProfile] = ProfileCache()

    def play_session(self, start: JsonObject, channel: Channel) -> None:
        """Answer the requests of one session."""
        profile = self._profiles.get_or_load(start["key"], lambda: LoadedProfile(self._negmas, start))
        # A negotiator may change its utility function.
        ufun = copy.deepcopy(profile.ufun)
        seed_generators(start["seed"])
        mechanism = self._mechanism_class(
            outcome_space=ufun.outcome_space,
            n_steps=start["rounds"],
            annotation={"storage_dir": self._storage},
        )
        proxy = OpponentProxy(self._negmas, profile, channel, self._clock)
        opponent = self._proxy_class(name=start["opponent"])
        opponent.play_turn = proxy.play_turn
        agent = self._agent_class()
        entries = [(agent, ufun), (opponent, None)]
        for negotiator, preferences in entries[:: 1 if start["party"] == start["opener"] else -1]:
            if not mechanism.add(negotiator, preferences=preferences):
                raise HostError(f"{type(negotiator).__name__} cannot join an SAOMechanism")
        channel.send_response("ready")
        proxy.run_mechanism(mechanism, agent.id)


if __name__ == "__main__":
    run_host(NegmasHost)
