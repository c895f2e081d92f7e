import type { ConductRules } from "../../../src/negotiators/conduct-rules.ts";
import type { OffersFactory } from "../../../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import { mapMaybePromise } from "../../core/map-maybe-promise.ts";
import { ConductGuard } from "./guard.ts";

/** Returns a factory whose negotiators play like those of `factory`, with every message corrected to obey `rules`. */
export function withConduct(factory: OffersFactory, rules: ConductRules = {}): OffersFactory {
  return {
    name: factory.name,
    create(view) {
      const guard = new ConductGuard(view, rules);
      let negotiator = factory.create(view);
      let isUsed = false;
      const guarded = {
        reset(...details: []) {
          guard.reset();
          if (isUsed && negotiator.reset === undefined) negotiator = factory.create(view);
          isUsed = true;
          negotiator.reset?.(...details);
          // An asynchronous negotiator sets this hook when it is reset.
          Object.assign(guarded, { onSessionEnd: Object(negotiator).onSessionEnd?.bind(negotiator) });
        },
        respond: () =>
          mapMaybePromise(negotiator.respond(), (message) => guard.enforceRules(message)) as OffersMessage,
      };
      return guarded;
    },
  };
}
