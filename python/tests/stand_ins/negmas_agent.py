"""A negotiator that offers each issue's last value, and accepts only a high utility."""

from typing import Any

import stand_in_behaviour as behaviour
from negmas import ResponseType, SAONegotiator, SAOResponse


class Agent(SAONegotiator):
    def __init__(self) -> None:
        super().__init__()
        self.turns: list[dict[str, float]] = []

    def __call__(self, state: Any, dest: str | None) -> SAOResponse:
        behaviour.run_turn_side_effects()
        self.turns.append(behaviour.observe_environment())
        offer = state.current_offer
        if offer and self.ufun(offer) >= behaviour.ACCEPTANCE_THRESHOLD:
            return SAOResponse(ResponseType.ACCEPT_OFFER, offer)
        if offer and self.ufun(offer) == 0:
            return SAOResponse(ResponseType.END_NEGOTIATION, None)
        outcome = tuple(issue.all[-1] for issue in self.nmi.outcome_space.issues)
        return SAOResponse(ResponseType.REJECT_OFFER, outcome)

    def on_negotiation_end(self, state: Any) -> None:
        behaviour.append_record(
            self.nmi.annotation["storage_dir"], turns=self.turns, isDeal=bool(state.agreement)
        )
