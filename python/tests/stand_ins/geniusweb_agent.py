"""A party that offers each issue's last value, and accepts only a high utility."""

from time import time
from typing import Any

import geniusweb as api
import stand_in_behaviour as behaviour

ISSUE_NAMES = ["price", "colour", "insured", "grade", "bonus"]


class Agent(api.Party):
    def notifyChange(self, inform: Any) -> None:
        if isinstance(inform, api.Settings):
            self.settings = inform
            self.profile = api.ProfileConnectionFactory.create(inform.profile.value, None)
            self.received_bid: api.Bid | None = None
            self.actors: list[str] = []
            self.turns: list[dict[str, float]] = []
        elif isinstance(inform, api.ActionDone):
            self.actors.append(inform.value.actor.value)
            if isinstance(inform.value, api.Offer) and inform.value.actor != self.settings.party_id:
                self.received_bid = inform.value.bid
        elif isinstance(inform, api.YourTurn):
            self.play_turn()
        else:
            reservation_bid = self.profile.getReservationBid()
            behaviour.append_record(
                self.settings.parameters.value["storage_dir"],
                turns=self.turns,
                isDeal=bool(inform.value.value),
                actors=self.actors,
                reservation=reservation_bid and float(self.profile.getUtility(reservation_bid)),
            )

    def play_turn(self) -> None:
        behaviour.run_turn_side_effects()
        progress = self.settings.progress.get(1000 * time())
        self.turns.append({**behaviour.observe_environment(), "progress": progress})
        bid, party_id = self.received_bid, self.settings.party_id
        if bid and self.profile.getUtility(bid) >= behaviour.ACCEPTANCE_THRESHOLD:
            self.connection.send(api.Accept(party_id, bid))
        elif bid and self.profile.getUtility(bid) == 0:
            self.connection.send(api.EndNegotiation(party_id))
        else:
            bid = api.Bid({name: self.profile.getValues(name)[-1] for name in ISSUE_NAMES})
            self.connection.send(api.Offer(party_id, bid))
