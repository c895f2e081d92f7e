import { withErrorContext } from "../../../src/errors.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import {
  createOffersFrame,
  type OffersFrame,
  type OffersMessage,
} from "../../../src/protocol/alternating-offers.ts";
import { openSession, type Session } from "../../../src/protocol/session.ts";
import { type LibraryFrame, type MarketScenario, type Service, STANDARD_FRAMES } from "./scenario.ts";

/** Returns all frames. The scenario's come first, so they override standard frames of the same name. */
export function getFrameLibrary({ frames }: MarketScenario): LibraryFrame[] {
  return [...frames, ...STANDARD_FRAMES];
}

/** Returns the frame called `name`, which `checkMarket` has found in the library. */
export function getLibraryFrame(scenario: MarketScenario, name: string): LibraryFrame {
  return getFrameLibrary(scenario).find((frame) => frame.name === name) as LibraryFrame;
}

/** The frame, outcome space and session in which one service is negotiated. */
export class ServiceContext {
  readonly service: Service;
  /** Index in `scenario.services`. */
  readonly serviceIndex: number;
  /** The frame of a negotiation for which the facilitator supplies none. */
  readonly libraryFrame: LibraryFrame;
  /** The alternating-offers frame, which sees the offers without their arguments. */
  readonly frame: OffersFrame;
  readonly session: Session<OffersMessage> = openSession(2);
  /** The terms that a CompareO may cite: `service.offered`, then the deals of this run. */
  readonly offeredTerms: Outcome[];

  constructor(service: Service, serviceIndex: number, libraryFrame: LibraryFrame, roundCount: number) {
    const space = new OutcomeSpace(service.attributes);
    this.service = service;
    this.serviceIndex = serviceIndex;
    this.libraryFrame = libraryFrame;
    this.frame = createOffersFrame(space, ["customer", "provider"], roundCount);
    this.offeredTerms = withErrorContext("offered", () =>
      service.offered.map((terms) => space.parseOutcome(terms)),
    );
  }

  reset(): void {
    this.offeredTerms.length = this.service.offered.length;
  }
}
