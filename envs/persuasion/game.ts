import { formatValue, withErrorContext } from "../../src/errors.ts";
import type { OffersFrame } from "../../src/protocol/alternating-offers.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { OffersGame, type OffersGameBase } from "../offers/game.ts";
import type { Sincerity } from "./model/character.ts";
import { Exchange } from "./model/exchange.ts";
import { createPersuasionFrame } from "./model/frame.ts";
import type { PersuasionMessage } from "./model/messages.ts";
import { resolvePersuasionProfile } from "./model/profiles.ts";
import { formatPersuasionMessage } from "./model/transcript.ts";
import { PersuasionView } from "./model/view.ts";

/**
 * Alternating offers with Florea and Kalisz's extended negotiation set. A deal makes the promises binding, and no
 * deal the threats; each party honours them according to its sincerity. Without arguments it equals `offers`.
 */
export class PersuasionGame extends OffersGame {
  declare readonly frame: OffersFrame;
  private readonly exchange: Exchange;
  private readonly persuasionViews: readonly PersuasionView[];
  private readonly getSincerity = (party: number): Sincerity => this.persuasionViews[party].sincerity;

  constructor(scenario: Scenario, rounds: number, base?: OffersGameBase) {
    super(scenario, rounds, base);
    const { parties, object: space } = this.frame;
    const exchange = new Exchange(parties.length);
    const frame = createPersuasionFrame(
      space,
      parties,
      rounds,
      exchange,
      (argument, offer, sender, receiver) =>
        this.persuasionViews[sender].getRelationship(receiver).validateSentArgument(argument, offer),
    );
    this.frame = frame as OffersFrame;
    this.exchange = exchange;
    this.persuasionViews = withErrorContext(`scenario ${formatValue(scenario.name)}`, () =>
      this.preferences.map((preferences, side) => {
        const ownProfile = this.scenario.profiles[side];
        const profile = resolvePersuasionProfile(this.scenario, ownProfile, side, parties, preferences);
        return new PersuasionView(
          frame,
          this.session,
          side,
          preferences,
          this.randoms[side],
          profile,
          exchange,
        );
      }),
    );
  }

  override view(party: number): PersuasionView {
    return this.persuasionViews[party];
  }

  override payoff(party: number): number {
    return super.payoff(party) + this.computeArgumentPayoff(party, this.session.ending === "deal");
  }

  override noDealPayoff(party: number): number {
    return super.noDealPayoff(party) + this.computeArgumentPayoff(party, false);
  }

  protected override begin(): void {
    this.exchange.reset();
    for (const view of this.persuasionViews) view.reset();
  }

  protected override formatMessage(message: PersuasionMessage): string {
    return formatPersuasionMessage(message, this.frame.parties);
  }

  private computeArgumentPayoff(party: number, isDeal: boolean): number {
    const view = this.persuasionViews[party];
    return view.computeReceivedUtility(isDeal, this.getSincerity) - view.computeCommitmentCost(isDeal);
  }
}
