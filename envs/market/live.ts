import * as z from "zod/mini";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { isArgument } from "../../src/persuasion/arguments.ts";
import {
  EMPTY_ACCOUNT,
  exportAccount,
  loadAccount,
  type PlainAccount,
} from "../../src/persuasion/plain-account.ts";
import { formatArgument, formatOffer } from "../../src/persuasion/sentences.ts";
import type { Violation } from "../../src/protocol/frame.ts";
import type { GameTerms, LiveAdapter, PlainMove } from "../core/live-adapter.ts";
import { type ArguingGame, type ArgumentTerms, readArgumentTerms } from "../core/live-arguments.ts";
import type { TranscriptEntry } from "../core/transcript.ts";
import { MARKET_ID } from "../versions.ts";
import { BaseMarketGame } from "./base-game.ts";
import { createMarketCodec, NEGOTIATION_DISCOUNT } from "./codec.ts";
import type { MarketState } from "./model/market-state.ts";
import { MARKET, type MarketMessage, NEGOTIATOR } from "./model/messages.ts";
import type { NegotiatorView } from "./model/negotiator-view.ts";
import { MARKET_LIMITS, type MarketScenario } from "./model/scenario.ts";
import { createTranscript } from "./transcript.ts";

const PARTIES = { own: NEGOTIATOR, theirs: MARKET };
/** The due day of a promise from an earlier run. It is after any run, because the operator settles such a promise. */
const CARRIED_DUE_DAY = MARKET_LIMITS.days + 2;

/** A market game against external partners, whose payoffs are unknown (NaN). */
export class LiveMarketGame extends BaseMarketGame implements ArguingGame {
  readonly side = NEGOTIATOR;
  readonly silence: MarketMessage = { primitive: "Close" };
  readonly profile: MarketScenario;
  readonly threatNames: readonly string[];
  /** Only a stored run from before threats needed permission has no terms. It may have made any threat. */
  private terms: ArgumentTerms | undefined = undefined;
  /** Compiling a market is slow, so all runs with terms take turns on one game. */
  private termsGame: LiveMarketGame | undefined = undefined;
  /** The debts that the scenario starts each run with. */
  private scenarioDebts: MarketState["ledger"]["debts"] = [];

  constructor(scenario: MarketScenario, roundCount: number) {
    super(scenario, roundCount);
    this.profile = scenario;
    this.threatNames = scenario.negotiator.abilities.filter((name) => {
      const action = this.marketState.actions.get(name);
      return action !== undefined && action.satisfies.length + action.thwarts.length > 0;
    });
  }

  get argumentTerms(): ArgumentTerms {
    return this.terms ?? { accounts: new Map(), threats: this.threatNames };
  }

  compileTerms(terms: object): GameTerms {
    const { otherTerms, ...argumentTerms } = readArgumentTerms(terms);
    parseWithSchema(z.strictObject({}), otherTerms);
    const createGame = (): LiveMarketGame => {
      this.termsGame ??= new LiveMarketGame(this.profile, this.frame.rounds);
      this.termsGame.terms = argumentTerms;
      return this.termsGame;
    };
    return {
      rounds: this.frame.rounds,
      profile: [argumentTerms.threats, [...argumentTerms.accounts]],
      createGame,
    };
  }

  /** Has an account for each partner so far, by name. Days count within a run, so obligations have no due day. */
  exportAccounts(omitsScenarioDebts = false): Map<string, PlainAccount> {
    const { ledger } = this.marketState;
    const { accounts } = this.argumentTerms;
    const debts = ledger.debts.filter(
      (debt) => !omitsScenarioDebts || accounts.has(debt.account.name) || !this.scenarioDebts.includes(debt),
    );
    return new Map(
      [...ledger.accounts].map(([name, account]) => [
        name,
        exportAccount({ debts }, account, PARTIES, accounts.get(name)),
      ]),
    );
  }

  view(): NegotiatorView {
    return this.negotiator;
  }

  override step(message: MarketMessage): Violation | undefined {
    if (message !== this.silence) return super.step(message);
    this.session.ending = "walkaway";
    return undefined;
  }

  override dialogue(): TranscriptEntry[] {
    return createTranscript(this.frame, this.session);
  }

  getMove(turn: number): PlainMove {
    const message = this.session.log[turn];
    if (this.terms === undefined || !isArgument(message)) return this.encodeTurn(turn);
    const text = `${formatArgument(message)} ${formatOffer(message.object as Outcome)}`;
    return { ...this.encodeTurn(turn), text } as PlainMove;
  }

  /** `turn` must belong to the current negotiation. */
  getMoveUtility(turn: number): number | null {
    return this.getMoveOutcome(turn)?.getUtility(this.negotiator.offers.utility) ?? null;
  }

  encodeTurn(turn: number): PlainMove {
    return JSON.parse(JSON.stringify({ ...this.session.log[turn], object: this.getMoveOutcome(turn) }));
  }

  /** The protocol engine validates the message during replay. */
  decodeMessage(encoded: unknown): MarketMessage {
    return encoded as MarketMessage;
  }

  protected override begin(): void {
    super.begin();
    const { ledger } = this.marketState;
    const { accounts, threats } = this.argumentTerms;
    this.negotiator.bdiState.allowedThreats = new Set(threats);
    this.scenarioDebts = [...ledger.debts];
    for (const [name, plain] of accounts) {
      const account = ledger.getOrCreateAccount(name);
      // A stored account replaces what the scenario says that the partner owes.
      for (const debt of this.scenarioDebts)
        if (debt.account === account && plain !== EMPTY_ACCOUNT) ledger.removeDebt(debt);
      loadAccount(ledger, account, plain, PARTIES, CARRIED_DUE_DAY);
    }
  }

  protected computePartnerPayoff(): number {
    return Number.NaN;
  }

  protected computePartnerNoDealPayoff(): number {
    return Number.NaN;
  }

  private getMoveOutcome(turn: number): Outcome | undefined {
    const { log } = this.session;
    return log[log[turn].primitive === "Accept" ? turn - 1 : turn].object as Outcome | undefined;
  }
}

export const MARKET_ADAPTER: LiveAdapter<LiveMarketGame> = {
  environmentId: MARKET_ID,
  agentClass: "MarketAgent",
  fallbackName: "silent",
  negotiationDiscount: NEGOTIATION_DISCOUNT,
  createCodec: createMarketCodec,
  createGame: (scenario: MarketScenario, _side, rounds) => new LiveMarketGame(scenario, rounds),
};
