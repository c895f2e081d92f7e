import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import { ABSENT } from "../../src/outcomes/axis.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import {
  createOffersFrame,
  findStandingOfferTurn,
  getStandingOffer,
  type OffersFrame,
  type OffersMessage,
} from "../../src/protocol/alternating-offers.ts";
import { getElapsedTime } from "../../src/protocol/session.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Profile, Scenario } from "../../src/scenarios/scenario.ts";
import { getDefaultCounterpartName } from "../../src/scenarios/sides.ts";
import type { Units } from "../../src/utilities/units.ts";
import type { Utility } from "../../src/utilities/utility.ts";
import { Game } from "../core/game.ts";
import type { GameTerms, LiveAdapter, LiveGame, PlainMove } from "../core/live-adapter.ts";
import { OFFERS_ID } from "../versions.ts";
import { createOffersCodec, createOffersNetworkCodec } from "./codec.ts";
import { assertPlayable } from "./game.ts";
import { OperatorDeadlineView } from "./hidden-deadline.ts";
import { createLiveFrame, DetailedMessage, type MessageDetails, NonBindingOffer } from "./live-messages.ts";
import { compilePreferences, readTerms } from "./live-terms.ts";

/** Slot count of the direct-mapped cache of received offers. A power of two. */
const INTERN_CACHE_SIZE = 1 << 16;

/** The index of a primitive, then a code for each attribute. */
type MessageCodes = readonly (number | null)[];
type EncodedMessage = MessageCodes | (MessageDetails & { readonly codes: MessageCodes });

/** What all games of one agent share. */
interface SharedState {
  readonly name: string;
  readonly frame: OffersFrame;
  readonly side: number;
  /** The agent's own utility function. */
  readonly utility: Utility;
  readonly internCache: (OffersMessage | undefined)[];
}

class LiveOffersGame extends Game<OffersView, OffersMessage> implements LiveGame<EncodedMessage> {
  declare readonly frame: OffersFrame;
  readonly side: number;
  readonly profile: Profile;
  private readonly shared: SharedState;
  private readonly preferences: Preferences;
  private readonly agentView: OffersView;

  constructor(shared: SharedState, profile: Profile, preferences: Preferences, rounds: number) {
    super(shared.name, createLiveFrame(shared.frame, rounds, shared.side, preferences));
    const { side } = shared;
    this.side = side;
    this.profile = profile;
    this.shared = shared;
    this.preferences = preferences;
    this.agentView = new OperatorDeadlineView(
      this.frame,
      this.session,
      side,
      preferences,
      this.randoms[side],
    );
  }

  compileTerms(terms: object): GameTerms {
    const { shared, frame } = this;
    const { profile, conduct, rounds = frame.rounds } = readTerms(terms, this.profile, frame.object);
    const getPreferences = compilePreferences(profile, this.profile, this.preferences);
    assertPlayable(getPreferences());
    const createGame = (): LiveOffersGame => new LiveOffersGame(shared, profile, getPreferences(), rounds);
    return { rounds, profile, conduct, createGame };
  }

  override get isMultilateral(): boolean {
    return this.frame.parties.length > 2;
  }

  get units(): Units | undefined {
    return this.preferences.utility.units;
  }

  view(): OffersView {
    return this.agentView;
  }

  payoff(party: number): number {
    return this.computePayoff(
      party,
      this.session.ending === "deal" ? getStandingOffer(this.session) : undefined,
    );
  }

  noDealPayoff(party: number): number {
    return this.computePayoff(party, undefined);
  }

  get requiresCounterOffer(): boolean {
    return getStandingOffer(this.session) instanceof NonBindingOffer;
  }

  getMove(turn: number): PlainMove {
    const message = this.session.log[turn];
    const { primitive } = message;
    const outcome = this.getMoveOutcome(turn);
    const move = outcome === undefined ? { primitive } : { primitive, object: outcome.toJSON() };
    if (!(message instanceof DetailedMessage)) return move;
    const warnings = this.getWarnings(turn);
    return { ...move, ...copyDetails(message), ...(warnings && { warnings }) };
  }

  getWarnings(turn: number): string[] | undefined {
    const { object } = this.session.log[turn];
    return object instanceof NonBindingOffer ? [...object.warnings] : undefined;
  }

  getMoveUtility(turn: number): number | null {
    return this.getMoveOutcome(turn)?.getUtility(this.preferences.utility) ?? null;
  }

  internMessage(message: OffersMessage): OffersMessage {
    if (message.primitive !== "ModifReq" || message instanceof DetailedMessage) return message;
    // An outcome refers to the utility function that evaluated it, so the cache would retain those of ended sessions.
    if (this.preferences.utility !== this.shared.utility) return message;
    const outcome = message.object as Outcome;
    const slot = outcome.hash & (INTERN_CACHE_SIZE - 1);
    const cached = this.shared.internCache[slot];
    if (cached !== undefined && outcome.equals(cached.object as Outcome)) return cached;
    this.shared.internCache[slot] = message;
    return message;
  }

  encodeTurn(turn: number): EncodedMessage {
    const message = this.session.log[turn];
    const { primitive, object } = message;
    const encoded: (number | null)[] = [this.frame.primitives.indexOf(primitive)];
    // JSON has neither infinity nor a negative zero.
    for (const code of (object as Outcome | undefined)?.codes ?? [])
      encoded.push(code === ABSENT ? null : code + 0);
    return message instanceof DetailedMessage ? { codes: encoded, ...copyDetails(message) } : encoded;
  }

  decodeMessage(encoded: EncodedMessage): OffersMessage {
    if (!("codes" in encoded)) return this.decodeCodes(encoded);
    const { primitive, object } = this.decodeCodes(encoded.codes);
    const { sent = object, note, final } = encoded;
    return { primitive, object: sent, note, final } as OffersMessage;
  }

  protected begin(): void {
    this.agentView.reset();
  }

  private decodeCodes(encoded: MessageCodes): OffersMessage {
    const { primitives, object: space } = this.frame;
    const primitive = primitives[encoded[0] ?? -1] as OffersMessage["primitive"];
    if (encoded.length === 1) return { primitive };
    const object = space.encodeValues(space.axes.map((axis, i) => axis.decode(encoded[i + 1] ?? ABSENT)));
    if (
      encoded.length !== object.codes.length + 1 ||
      object.codes.some((code, i) => code !== (encoded[i + 1] ?? ABSENT))
    )
      throw new InputError(
        `encoded offer ${JSON.stringify(encoded)} does not match the scenario's attributes`,
      );
    return { primitive, object };
  }

  /** Returns NaN for the counterpart, whose preferences are unknown. */
  private computePayoff(party: number, deal: Outcome | undefined): number {
    return party === this.side
      ? this.preferences.payoff(deal, getElapsedTime(this.frame, this.session))
      : Number.NaN;
  }

  private getMoveOutcome(turn: number): Outcome | undefined {
    const { log } = this.session;
    return log[log[turn].primitive === "Accept" ? findStandingOfferTurn(log, turn) : turn].object as
      | Outcome
      | undefined;
  }
}

function copyDetails({ details }: DetailedMessage): MessageDetails {
  return details.sent === undefined ? details : { ...details, sent: { ...details.sent } };
}

function createLiveGame(
  { name, attributes, profiles: [profile] }: Scenario,
  side: number,
  rounds: number,
  parties: readonly string[] = new Array(2).fill(getDefaultCounterpartName(profile.name)),
): LiveOffersGame {
  const space = new OutcomeSpace(attributes);
  const frame = createOffersFrame(space, parties.with(side, profile.name), rounds);
  const internCache = new Array(INTERN_CACHE_SIZE).fill(undefined);
  const preferences = assertPlayable(new Preferences(space, profile));
  const shared: SharedState = { name, frame, side, utility: preferences.utility, internCache };
  return new LiveOffersGame(shared, profile, preferences, rounds);
}

export const OFFERS_ADAPTER: LiveAdapter = {
  environmentId: OFFERS_ID,
  agentClass: "LiveAgent",
  fallbackName: "boulware",
  createCodec: createOffersCodec,
  createNetworkCodec: createOffersNetworkCodec,
  createGame: (scenario: Scenario, side, rounds, parties) =>
    withErrorContext(`scenario ${formatValue(scenario.name)}`, () =>
      createLiveGame(scenario, side, rounds, parties),
    ),
};
