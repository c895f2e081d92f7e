import { Game } from "../../../envs/core/game.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import { assertPlayable } from "../../../envs/offers/game.ts";
import { InputError } from "../../../src/errors.ts";
import { type OffersFactory, OffersView } from "../../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  ACCEPT,
  createOffersFrame,
  getCounterOffer,
  type OffersFrame,
  type OffersMessage,
  REJECT,
} from "../../../src/protocol/alternating-offers.ts";
import { catchInputError } from "../../../src/scenarios/candidates.ts";
import type { Preferences } from "../../../src/scenarios/preferences.ts";
import type { MoveResponse, StartRequest, TurnRequest } from "../../external/protocol.ts";
import { RoundClock } from "./round-clock.ts";

/** A game of offers with one party's view. The client computes the payoffs. */
class AgentGame extends Game<OffersView, OffersMessage> {
  declare readonly frame: OffersFrame;
  private readonly agentView: OffersView;

  constructor(frame: OffersFrame, party: number, preferences: Preferences) {
    super(preferences.name, frame);
    this.agentView = new OffersView(frame, this.session, party, preferences, this.randoms[party]);
  }

  view(): OffersView {
    return this.agentView;
  }

  payoff(): number {
    return Number.NaN;
  }

  noDealPayoff(): number {
    return Number.NaN;
  }

  protected begin(): void {
    this.agentView.reset();
  }
}

export interface AgentSessionOptions {
  readonly factory: OffersFactory;
  readonly preferences: Preferences;
  /** The party names, as `factory` expects them. */
  readonly parties: readonly string[];
  /** The deadline of the agent's own game. */
  readonly rounds: number;
  /** Throws if the agent cannot open (0) or answer (1). */
  assertOrder(order: number): void;
  warn(message: string): void;
}

/**
 * One session of the line protocol. The agent plays a game with its own deadline, which `RoundClock` keeps level
 * with the session: within one of the agent's rounds its offer is repeated, and a skipped round is played unseen.
 */
export class AgentSession {
  private readonly options: AgentSessionOptions;
  private readonly request: StartRequest;
  private readonly game: AgentGame;
  private readonly runner: SessionRunner<OffersView, OffersMessage>;
  private readonly clock: RoundClock;
  /** The agent's latest offer. */
  private offer: Outcome | undefined;
  private playedRoundCount = 0;

  constructor(request: StartRequest, options: AgentSessionOptions) {
    const { preferences, parties, rounds } = options;
    const { party, opener } = request;
    if (opener !== undefined) options.assertOrder(opener === party ? 0 : 1);
    this.options = options;
    this.request = request;
    this.game = new AgentGame(
      createOffersFrame(preferences.utility.space, parties, rounds),
      party,
      preferences,
    );
    this.runner = new SessionRunner(this.game);
    this.clock = new RoundClock(rounds, request.rounds);
    if (this.hasAcceptableOutcome()) assertPlayable(preferences);
  }

  /** Returns the agent's move. @throws InputError If the agent fails, or sends an illegal message. */
  async takeTurn(turn: TurnRequest): Promise<MoveResponse> {
    const { utility } = this.options.preferences;
    const received = this.parseReceivedOffer(turn);
    const { primitive, object } = await this.selectMessage(received, this.clock.advance(turn));
    const offered = object as Outcome | undefined;
    return {
      type: "move",
      primitive,
      object: offered?.toJSON(),
      utilities: { received: received?.getUtility(utility), offered: offered?.getUtility(utility) },
    };
  }

  private hasAcceptableOutcome(): boolean {
    const { index, reservation } = this.options.preferences;
    return index.best >= reservation;
  }

  /** Other frameworks relay partial and invalid offers. Those are declined, and must not forfeit our session. */
  private parseReceivedOffer({ messages }: TurnRequest): Outcome | undefined {
    const object = messages.at(-1)?.object;
    if (object === undefined) return undefined;
    const outcome = catchInputError(() => this.game.frame.object.parseOutcome(object));
    if (!(outcome instanceof InputError)) return outcome;
    this.options.warn(`declined an invalid offer: ${outcome.message}`);
    return undefined;
  }

  private async selectMessage(received: Outcome | undefined, round: number): Promise<OffersMessage> {
    if (!this.hasAcceptableOutcome()) return REJECT;
    let message = this.playedRoundCount === 0 ? await this.playFirstRound(received) : undefined;
    while (received && this.playedRoundCount < round && this.game.session.ending === undefined) {
      this.game.step(getCounterOffer(received));
      message = await this.playRound();
    }
    if (message !== undefined) return message;
    const { utility } = this.options.preferences;
    const offer = this.offer as Outcome;
    return received && received.getUtility(utility) >= offer.getUtility(utility)
      ? ACCEPT
      : getCounterOffer(offer);
  }

  private playFirstRound(received: Outcome | undefined): Promise<OffersMessage> {
    const { party, seed } = this.request;
    this.options.assertOrder(received ? 1 : 0);
    this.game.reset({ seed: seed ?? 0, opener: received ? 1 - party : party });
    this.runner.assignNegotiator(party, this.options.factory);
    if (received) this.game.step({ primitive: "Propose", object: received });
    return this.playRound();
  }

  private async playRound(): Promise<OffersMessage> {
    const { session } = this.game;
    await this.runner.takeTurn();
    this.playedRoundCount++;
    const message = session.log[session.turns - 1];
    this.offer = (message.object as Outcome | undefined) ?? this.offer;
    return message;
  }

  /** Whether the agent has accepted or walked away. */
  get isOver(): boolean {
    const { ending } = this.game.session;
    return ending !== undefined && ending !== "deadline";
  }
}
