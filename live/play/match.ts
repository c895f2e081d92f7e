import type { AsyncNegotiatorFactory } from "../../envs/core/async-negotiator.ts";
import type { Seat } from "../../envs/core/game.ts";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import { PersuasionGame } from "../../envs/persuasion/game.ts";
import { InputError } from "../../src/errors.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { getStandingOffer, type OffersMessage } from "../../src/protocol/alternating-offers.ts";
import { getRound, getTranscript } from "../../src/protocol/session.ts";
import type { Seed } from "../../src/random.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";
import type { Descriptions } from "../../src/scenarios/scenario.ts";
import { MatchArguments, type Remarks } from "./match-arguments.ts";

/** A message as shown to the human player. */
export interface MatchTurn {
  readonly round: number;
  readonly isHuman: boolean;
  readonly primitive: string;
  readonly offer: Outcome | undefined;
  /** Whether the sender called the offer final. */
  readonly isFinal: boolean;
  /** The sender's reaction and argument, as sentences. Empty if it has neither. */
  readonly remarks: string;
}

/** What the human player is told beside the rules. */
export interface MatchContext {
  readonly descriptions?: Descriptions;
  /** Whether the agent plays without knowing the deadline. */
  readonly hiddenDeadline?: boolean;
  /** The threats that the agent may make. @defaultValue none */
  readonly allowThreats?: readonly string[];
}

/** Returns the other seat of a two-party game. */
export function getOpposingSeat(game: OffersGame, { side, order }: Seat): Seat {
  return game.seats.filter((seat) => seat.side !== side && seat.order !== order)[0];
}

/** One negotiation between a human and an agent. After `waitForAgent`, the human is to move or the match is over. */
export class Match {
  readonly game: OffersGame;
  /** All the information available to the human before the match ends. */
  readonly humanView: OffersView;
  readonly humanPreferences: Preferences;
  readonly context: MatchContext;
  /** Present if the game has arguments. */
  readonly arguments: MatchArguments | undefined;
  readonly agentParty: number;
  /** The name of the agent's side. */
  readonly agentSide: string;
  private readonly runner: SessionRunner<OffersView, OffersMessage>;
  private pendingTurn: Promise<void> | undefined;

  /** @param seat The human's seat. */
  constructor(
    game: OffersGame,
    seat: Seat,
    agent: AsyncNegotiatorFactory<OffersView, OffersMessage>,
    seed: Seed,
    context: MatchContext = {},
  ) {
    this.game = game;
    this.context = context;
    this.humanPreferences = game.preferences[seat.side];
    this.humanView = game.view(seat.side);
    this.agentParty = getOpposingSeat(game, seat).side;
    this.agentSide = game.frame.parties[this.agentParty];
    this.runner = new SessionRunner(game);
    this.runner.startSession(game.getOpener(seat), seed);
    this.arguments =
      game instanceof PersuasionGame
        ? new MatchArguments(game, seat.side, context.allowThreats ?? [])
        : undefined;
    this.runner.assignNegotiator(this.agentParty, agent, "human");
    if (!this.humanView.opens) this.pendingTurn = this.runner.takeTurn();
  }

  /** Resolves when an asynchronous agent has replied, and has been told of any ending. */
  async waitForAgent(): Promise<void> {
    await this.pendingTurn;
    if (this.humanView.ending !== undefined) await this.runner.endSession();
  }

  get turns(): MatchTurn[] {
    return getTranscript(this.game.session).map(({ party, message }, turn) => ({
      round: getRound(this.game.session, turn),
      isHuman: party === this.humanView.side,
      primitive: message.primitive,
      offer: message.object as Outcome | undefined,
      isFinal: message.final === true,
      remarks: this.arguments?.formatRemarks(message) ?? "",
    }));
  }

  /** The offer that an Accept would accept. */
  get offerOnTable(): Outcome | undefined {
    return getStandingOffer(this.game.session);
  }

  /** The initial value of a new offer: the human's last offer, or else their best outcome. */
  get defaultOffer(): Outcome {
    return this.humanView.sent.last ?? this.humanView.index.outcomeAt(0);
  }

  /** A warning to show before the human's last turn. */
  get warning(): string | undefined {
    if (this.humanView.turnsLeft > 1) return undefined;
    return this.humanView.opens
      ? "This is your last turn."
      : "This is the last word: another offer would not be answered, and there would be no deal.";
  }

  /** Returns the human's undiscounted utility of `offer`. */
  getUtility(offer: Outcome): number {
    return offer.getUtility(this.humanView.utility);
  }

  /** Formats the undiscounted worth of `offer` to the human, in their units. */
  formatWorth(offer: Outcome): string {
    return this.humanPreferences.formatUtility(this.getUtility(offer));
  }

  /** Returns a warning if `offer` is worth less to the human than no deal. `subject` starts the sentence. */
  getLossWarning(subject: string, offer: Outcome | undefined): string | undefined {
    const { humanPreferences: preferences } = this;
    if (offer === undefined || this.getUtility(offer) >= preferences.reservation) return undefined;
    return `${subject} is worth less to you than no deal (${preferences.formatUtility(preferences.reservation)}).`;
  }

  /** Returns the message that offers `offer`, which the human may call final. */
  createOffer(offer: Outcome, isFinal: boolean): OffersMessage {
    const message = this.humanView.offer(offer);
    return isFinal ? { ...message, final: true } : message;
  }

  /** Applies the human's message and the agent's reply. An illegal message throws `InputError` and has no effect. */
  sendMessage(message: OffersMessage, remarks: Remarks = {}): void {
    const violation = this.game.step(this.arguments?.addRemarks(message, remarks) ?? message);
    if (violation?.reason === "not-now") throw new InputError("there is no offer yet; you open with one");
    if (violation !== undefined) throw new InputError(violation.detail);
    if (this.humanView.ending === undefined) this.pendingTurn = this.runner.takeTurn();
  }

  /** Returns the `--json` result. `ending` and the utilities are null if the human left before the first offer. */
  toJSON(): object {
    const { game, humanView } = this;
    const getPayoff = (side: number): number | null =>
      humanView.ending === undefined ? null : game.payoff(side);
    const describeValue = (key: string, side: number): object => {
      const { units } = game.preferences[side].utility;
      const payoff = getPayoff(side);
      return units ? { [key]: payoff === null ? null : units.toUnits(payoff) } : {};
    };
    return {
      side: humanView.name,
      ending: humanView.ending ?? null,
      deal: game.deal ?? null,
      utility: getPayoff(humanView.side),
      agentUtility: getPayoff(this.agentParty),
      ...describeValue("value", humanView.side),
      ...describeValue("agentValue", this.agentParty),
      ...(game.hasUnknownCounterpart && { drawnSide: game.frame.parties[1] }),
      moves: this.turns.map(({ primitive, offer, isFinal, remarks }) => ({
        primitive,
        object: offer,
        ...(isFinal && { final: true }),
        ...(remarks && { text: remarks }),
      })),
    };
  }
}
