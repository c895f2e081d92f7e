import { type ArgumentConstants, DEFAULT_CONSTANTS } from "../../../src/persuasion/constants.ts";
import type { Account } from "../../../src/persuasion/ledger.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { MarketState } from "./market-state.ts";
import type { MarketMessage } from "./messages.ts";
import type { NegotiatorView } from "./negotiator-view.ts";
import type { MarketScenario } from "./scenario.ts";
import type { PartnerContext } from "./society.ts";

/** The partners' information: the message log and their BDI states. One `Negotiator` plays all partners. */
export class PartnerView {
  readonly scenarioName: string;
  readonly negotiatorName: string;
  readonly society: ReadonlyMap<string, PartnerContext>;
  readonly marketState: MarketState;
  readonly constants: ArgumentConstants;
  readonly random: Random;
  readonly #session: Session<MarketMessage>;

  constructor(
    scenario: MarketScenario,
    society: ReadonlyMap<string, PartnerContext>,
    marketState: MarketState,
    session: Session<MarketMessage>,
    random: Random,
  ) {
    this.scenarioName = scenario.name;
    this.negotiatorName = scenario.negotiator.name;
    this.society = society;
    this.marketState = marketState;
    this.constants = { ...DEFAULT_CONSTANTS, ...scenario.constants };
    this.random = random;
    this.#session = session;
  }

  /** The partner of the current negotiation. */
  get partner(): PartnerContext {
    return this.society.get((this.marketState.account as Account).name) as PartnerContext;
  }

  /** The message to answer. */
  get receivedMessage(): MarketMessage {
    return this.#session.log[this.#session.turns - 1];
  }
}

export type MarketView = NegotiatorView | PartnerView;
