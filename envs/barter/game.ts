import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { Game } from "../core/game.ts";
import { type BarterFrame, createBarterFrame, getLastProposal } from "./model/frame.ts";
import { Language } from "./model/language.ts";
import { type CompiledBarterParty, compileParty } from "./model/party.ts";
import { type BarterMessage, formatProposal, type Proposal, reverseExchange } from "./model/proposal.ts";
import type { BarterScenario } from "./model/scenario.ts";
import { computeExchangePayoff } from "./model/solutions.ts";
import type { BarterView } from "./model/view.ts";

/**
 * Two agents argue for exchanges of objects and plans, until one accepts, one withdraws or the deadline passes
 * (Pilotti, Casali and Chesñevar). A deal pays each party `computeExchangePayoff`; both pay `roundCost` per round.
 */
export class BarterGame extends Game<BarterView, BarterMessage> {
  declare readonly frame: BarterFrame;
  private readonly views: readonly BarterView[];
  private readonly roundCost: number;

  /** @param knownSide The only party whose resources and goals are known. The other then has no view or payoff. */
  constructor(scenario: BarterScenario, roundCount: number, knownSide?: number) {
    const errorContext = `scenario ${formatValue(scenario.name)}`;
    const names = scenario.parties.map(({ name }) => name);
    if (names.length !== 2)
      throw new InputError(`${errorContext}: parties must have 2 entries, got ${names.length}`);
    const language = withErrorContext(errorContext, () => new Language(scenario));
    const parties = scenario.parties.map((party, side) =>
      side === (knownSide ?? side)
        ? withErrorContext(`${errorContext}: ${formatValue(party.name)}`, () => compileParty(language, party))
        : undefined,
    );
    super(scenario.name, createBarterFrame(language, names, parties, roundCount));
    const { session, randoms } = this;
    this.views = parties.map((party, side) => ({
      language,
      name: names[side],
      side,
      party: party as CompiledBarterParty,
      session,
      rounds: roundCount,
      random: randoms[side],
    }));
    this.roundCost = scenario.roundCost;
  }

  view(party: number): BarterView {
    return this.views[party];
  }

  payoff(party: number): number {
    const { session } = this;
    if (session.ending !== "deal") return this.noDealPayoff();
    const deal = getLastProposal(session) as Proposal;
    // After an acceptance the turn has passed back to the proposer.
    const exchange = party === session.toMove ? deal : reverseExchange(deal);
    return computeExchangePayoff(this.frame.object, this.views[party].party, exchange) + this.noDealPayoff();
  }

  noDealPayoff(): number {
    return -this.roundCost * this.session.round;
  }

  protected begin(): void {}

  protected override formatMessage(message: BarterMessage): string {
    const language = this.frame.object;
    if (message.primitive === "Withdraw") return "";
    if (message.primitive === "Propose") return formatProposal(language, message);
    const { asks, offers } = getLastProposal(this.session) as Proposal;
    return `I give you ${language.formatItems(asks)} and you give me ${language.formatItems(offers)}`;
  }
}
