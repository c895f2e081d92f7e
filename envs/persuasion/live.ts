import * as z from "zod/mini";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { describeIssues } from "../../src/parsing/schema-issue.ts";
import { isArgument, isThreat, type PersuasionArgument } from "../../src/persuasion/arguments.ts";
import {
  EMPTY_ACCOUNT,
  exportAccount,
  loadAccount,
  type Obligation,
  type PlainAccount,
} from "../../src/persuasion/plain-account.ts";
import { findStandingOfferTurn, type OffersMessage } from "../../src/protocol/alternating-offers.ts";
import { isPrimitiveAllowed } from "../../src/protocol/engine.ts";
import type { Violation } from "../../src/protocol/frame.ts";
import { getElapsedTime } from "../../src/protocol/session.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Profile, Scenario } from "../../src/scenarios/scenario.ts";
import type { Units } from "../../src/utilities/units.ts";
import { Game } from "../core/game.ts";
import type { GameTerms, LiveAdapter, PlainMove } from "../core/live-adapter.ts";
import { type ArguingGame, type ArgumentTerms, readArgumentTerms } from "../core/live-arguments.ts";
import { assertPlayable } from "../offers/game.ts";
import { readTerms } from "../offers/live-terms.ts";
import { PERSUASION_ID } from "../versions.ts";
import { createPersuasionCodec, createPersuasionNetworkCodec } from "./codec.ts";
import { Exchange } from "./model/exchange.ts";
import { createPersuasionFrame, type PersuasionFrame } from "./model/frame.ts";
import type { PersuasionMessage } from "./model/messages.ts";
import { resolvePersuasionProfile } from "./model/profiles.ts";
import { formatPersuasionMessage } from "./model/transcript.ts";
import { PersuasionView } from "./model/view.ts";

/** The id of the account with a single counterpart, if the terms give none. */
const DEFAULT_COUNTERPART_ID = "counterpart";
const NO_TERMS: ArgumentTerms = { accounts: new Map(), threats: [] };
/** The protocol engine validates the values. */
const MESSAGE_SCHEMA = z.strictObject(
  Object.fromEntries(
    ["primitive", "object", "about", "other", "reaction", "to", "final", "text"].map((key) => [
      key,
      z.optional(z.unknown()),
    ]),
  ),
);

/** A negotiation against real counterparts, whose payoffs are unknown (NaN). */
export class LivePersuasionGame extends Game<PersuasionView, PersuasionMessage> implements ArguingGame {
  declare readonly frame: PersuasionFrame;
  readonly side: number;
  readonly argumentTerms: ArgumentTerms;
  private readonly agentView: PersuasionView;
  private readonly scenario: Scenario;

  /**
   * @param scenario Has the agent's profile only, with its `persuasion`.
   * @param compiled That profile, compiled by another game.
   */
  constructor(scenario: Scenario, side: number, rounds: number, terms = NO_TERMS, compiled?: Preferences) {
    const [ownProfile] = scenario.profiles;
    const space = compiled?.utility.space ?? new OutcomeSpace(scenario.attributes);
    const parties = (
      ownProfile.persuasion?.others.map(({ name }) => name) ?? [DEFAULT_COUNTERPART_ID]
    ).toSpliced(side, 0, ownProfile.name);
    const exchange = new Exchange(parties.length);
    super(
      scenario.name,
      createPersuasionFrame(space, parties, rounds, exchange, (argument, offer, sender, receiver) =>
        this.validateArgument(argument, offer, sender, receiver),
      ),
    );
    const preferences = compiled ?? assertPlayable(new Preferences(space, ownProfile));
    const profile = resolvePersuasionProfile(scenario, ownProfile, side, parties, preferences);
    this.side = side;
    this.scenario = scenario;
    this.agentView = new PersuasionView(
      this.frame,
      this.session,
      side,
      preferences,
      this.randoms[side],
      profile,
      exchange,
    );
    this.argumentTerms = terms;
    for (const relationship of this.agentView.relationships) relationship.restrictThreats(terms.threats);
  }

  get profile(): Profile {
    return this.scenario.profiles[0];
  }

  /** The names of the actions that the agent's profile lists as threats. */
  get threatNames(): string[] {
    return this.agentView.profile.threats.map(({ name }) => name);
  }

  /** @param terms `accounts` and `threats`, and the terms of `offers`. */
  compileTerms(terms: object): GameTerms {
    const { side, frame, agentView } = this;
    const { otherTerms, ...argumentTerms } = readArgumentTerms(terms);
    const {
      profile: party,
      conduct,
      rounds = frame.rounds,
    } = readTerms(otherTerms, this.profile, frame.object);
    if (conduct !== undefined)
      throw new InputError("conduct applies only to the environment offers, got persuasion");
    const profile = { ...party, persuasion: this.profile.persuasion };
    const base = profile.utility === this.profile.utility ? agentView.preferences : undefined;
    const preferences = assertPlayable(new Preferences(frame.object, profile, base));
    const scenario = { ...this.scenario, profiles: [profile] };
    const createGame = (): LivePersuasionGame =>
      new LivePersuasionGame(scenario, side, rounds, argumentTerms, preferences);
    createGame().assertAccountIds();
    return { rounds, profile: [profile, argumentTerms.threats, [...argumentTerms.accounts]], createGame };
  }

  /** After a deal the accounts list its promises, and after a refusal or the deadline its threats. */
  exportAccounts(): Map<string, PlainAccount> {
    const { relationships, exchange } = this.agentView;
    const { ending } = this.session;
    const entries = relationships.map(
      ({ account, party, sentArguments, receivedArguments }): [string, PlainAccount] => {
        const id = this.getAccountId(party);
        const listObligations = (
          debtor: Obligation["debtor"],
          sent: readonly PersuasionArgument[],
        ): Obligation[] =>
          sent
            .filter(({ primitive }) =>
              ending === "deal" ? primitive === "Promise" : ending && isThreat(primitive),
            )
            .map(({ about = "" }) => ({ debtor, kind: ending === "deal" ? "promise" : "threat", about }));
        const parties = { own: this.side, theirs: party };
        const exported = exportAccount(
          exchange.ledger,
          account,
          parties,
          this.argumentTerms.accounts.get(id),
        );
        const obligations = [
          ...exported.obligations,
          ...listObligations("own", sentArguments),
          ...listObligations("theirs", receivedArguments),
        ];
        return [id, { ...exported, obligations }];
      },
    );
    return new Map(entries);
  }

  /** Rejects a counterpart's message with a field that would be dropped. */
  override step(message: PersuasionMessage): Violation | undefined {
    if (
      this.session.toMove !== this.side &&
      isPrimitiveAllowed(this.frame, this.session, message?.primitive)
    ) {
      const fields = Object.fromEntries(Object.entries(message).filter(([, value]) => value != null));
      const { error } = MESSAGE_SCHEMA.safeParse(fields);
      if (error)
        return { reason: "content", detail: describeIssues(error.issues, MESSAGE_SCHEMA, fields).message };
    }
    return super.step(message);
  }

  view(): PersuasionView {
    return this.agentView;
  }

  /** Charges the agent's own commitments in full, and weights those of the counterparts by their credibility. */
  payoff(party: number): number {
    const { ending, turns } = this.session;
    return this.computePayoff(party, ending === "deal" ? this.getMoveOutcome(turns - 1) : undefined);
  }

  noDealPayoff(party: number): number {
    return this.computePayoff(party, undefined);
  }

  get units(): Units | undefined {
    return this.agentView.utility.units;
  }

  getMove(turn: number): PlainMove {
    const message = this.session.log[turn];
    return { ...this.encodeTurn(turn), ...(isArgument(message) && { text: this.formatMessage(message) }) };
  }

  getMoveUtility(turn: number): number | null {
    return this.getMoveOutcome(turn)?.getUtility(this.agentView.utility) ?? null;
  }

  /** Has `about` or `other` in an argument, `reaction` in the answer to one, and `to` among more than two parties. */
  encodeTurn(turn: number): PlainMove {
    const message = this.session.log[turn];
    const to = this.frame.parties.length > 2 ? message.to : undefined;
    const outcome = this.getMoveOutcome(turn);
    // Each save encodes every turn, so the offer skips the round trip. A placeholder keeps the order of the keys.
    const move = JSON.parse(JSON.stringify({ ...message, object: outcome && null, to }));
    if (outcome !== undefined) move.object = outcome.toJSON();
    return move;
  }

  /** The protocol engine validates the message during replay. */
  decodeMessage(encoded: unknown): PersuasionMessage {
    return encoded as PersuasionMessage;
  }

  protected begin(): void {
    const { exchange, relationships } = this.agentView;
    exchange.reset();
    this.agentView.reset();
    for (const { account, party } of relationships) {
      const plainAccount = this.argumentTerms.accounts.get(this.getAccountId(party)) ?? EMPTY_ACCOUNT;
      loadAccount(exchange.ledger, account, plainAccount, { own: this.side, theirs: party });
    }
  }

  protected override formatMessage(message: PersuasionMessage): string {
    return formatPersuasionMessage(message, this.frame.parties);
  }

  /** A single counterpart has any id. Each of several has its party's name. */
  private getAccountId(party: number): string {
    const { parties } = this.frame;
    const [id = DEFAULT_COUNTERPART_ID] = this.argumentTerms.accounts.keys();
    return parties.length === 2 ? id : parties[party];
  }

  private assertAccountIds(): void {
    const ids = this.agentView.relationships.map(({ party }) => this.getAccountId(party));
    const givenIds = [...this.argumentTerms.accounts.keys()];
    if (givenIds.every((id) => ids.includes(id))) return;
    const expected = ids.length === 1 ? "one account" : `the ids ${formatValue(ids)}`;
    throw new InputError(`accounts: expected ${expected}, got ${formatValue(givenIds)}`);
  }

  override get isMultilateral(): boolean {
    return this.frame.parties.length > 2;
  }

  private validateArgument(
    argument: PersuasionArgument,
    offer: Outcome,
    sender: number,
    receiver: number,
  ): PersuasionArgument {
    const { agentView, side } = this;
    if (sender === side) return agentView.getRelationship(receiver).validateSentArgument(argument, offer);
    const relationship = agentView.getRelationship(sender);
    // The debts between two other parties are unknown.
    if (receiver !== side && argument.primitive === "Remember")
      return { primitive: argument.primitive, about: String(argument.about) };
    return relationship.validateReceivedArgument(argument);
  }

  private computePayoff(party: number, deal: Outcome | undefined): number {
    if (party !== this.side) return Number.NaN;
    const view = this.agentView;
    const isDeal = deal !== undefined;
    const payoff = view.preferences.payoff(deal, getElapsedTime(this.frame, this.session));
    return payoff + (view.computeReceivedUtility(isDeal) - view.computeCommitmentCost(isDeal));
  }

  private getMoveOutcome(turn: number): Outcome | undefined {
    const log = this.session.log as OffersMessage[];
    if (log[turn].primitive === "Reject") return undefined;
    return log[findStandingOfferTurn(log, turn + 1)].object as Outcome;
  }
}

export const PERSUASION_ADAPTER: LiveAdapter<LivePersuasionGame> = {
  environmentId: PERSUASION_ID,
  agentClass: "PersuasionAgent",
  fallbackName: "silent",
  createCodec: createPersuasionCodec,
  createNetworkCodec: createPersuasionNetworkCodec,
  createGame: (scenario: Scenario, side, rounds) =>
    withErrorContext(
      `scenario ${formatValue(scenario.name)}`,
      () => new LivePersuasionGame(scenario, side, rounds),
    ),
};
