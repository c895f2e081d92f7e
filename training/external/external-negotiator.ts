import { basename } from "node:path";
import type { AsyncNegotiator, SessionEnd } from "../../envs/core/async-negotiator.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import { InputError } from "../../src/errors.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";
import { getTranscript } from "../../src/protocol/session.ts";
import type { ProcessLease } from "./process-pool.ts";
import type { PartyMessage, StartRequest } from "./protocol.ts";

/** The largest allowed difference between an agent's utility and ours, relative to the larger of 1 and ours. */
const UTILITY_TOLERANCE = 1e-9;

/** What a negotiator needs of its `ExternalAgent`. */
export interface ExternalSide {
  readonly description: Pick<StartRequest, "scenario" | "key" | "files">;
  readonly timeoutSeconds: number;
  acquireProcess(): Promise<ProcessLease>;
}

/** Plays one party of an `offers` game through a process, which it holds from its first turn to the session's end. */
export class ExternalNegotiator implements AsyncNegotiator<OffersMessage> {
  private readonly view: OffersView;
  private readonly game: OffersGame;
  private readonly side: ExternalSide;
  private lease: ProcessLease | undefined;
  private opponentName = "";
  /** The number of messages that the process knows of. */
  private reportedTurnCount = 0;

  constructor(view: OffersView, game: OffersGame, side: ExternalSide) {
    this.view = view;
    this.game = game;
    this.side = side;
  }

  reset(opponentName: string): void {
    this.opponentName = basename(opponentName);
  }

  async respond(): Promise<OffersMessage> {
    const { view } = this;
    const { process } = this.lease ?? (await this.startSession());
    const request = {
      type: "turn",
      round: view.round,
      time: view.time,
      messages: this.takeNewMessages(),
    } as const;
    const { primitive, object, utilities } = await process.request(request, "move", this.side.timeoutSeconds);
    const isOffer = primitive === "Propose" || primitive === "ModifReq";
    const offer = isOffer ? view.space.parseOutcome(object) : undefined;
    this.assertSameUtility(view.received.last, utilities?.received);
    this.assertSameUtility(offer, utilities?.offered);
    return offer === undefined ? { primitive } : view.offer(offer);
  }

  async onSessionEnd({ ending, payoff }: SessionEnd): Promise<void> {
    const { lease } = this;
    if (lease === undefined) return;
    this.lease = undefined;
    const request = {
      type: "end",
      ending,
      payoff,
      deal: this.game.deal?.toJSON() ?? null,
      messages: this.takeNewMessages(),
    } as const;
    // The outcome is decided by now, so a failure costs the agent only its process.
    await lease.process.request(request, "ready", this.side.timeoutSeconds).catch(() => {});
    lease.release();
  }

  private async startSession(): Promise<ProcessLease> {
    const { view, game, side } = this;
    const lease = await side.acquireProcess();
    this.lease = lease;
    this.reportedTurnCount = 0;
    const { parties, rounds } = game.frame;
    const seating = {
      party: view.side,
      parties: [...parties],
      opener: game.session.opener,
      opponent: this.opponentName,
    };
    const request = {
      type: "start",
      ...side.description,
      ...seating,
      rounds,
      seed: view.random.nextInt(2 ** 31),
    } as const;
    await lease.process.request(request, "ready", side.timeoutSeconds);
    return lease;
  }

  private takeNewMessages(): PartyMessage[] {
    const entries = getTranscript(this.game.session, this.reportedTurnCount);
    this.reportedTurnCount = this.game.session.turns;
    return entries
      .filter(({ party }) => party !== this.view.side)
      .map(({ party, message: { primitive, object } }) => ({
        party,
        primitive,
        object: (object as Outcome | undefined)?.toJSON(),
      }));
  }

  private assertSameUtility(outcome: Outcome | undefined, reported: number | null | undefined): void {
    if (outcome === undefined || typeof reported !== "number") return;
    const expected = outcome.getUtility(this.view.utility);
    if (Math.abs(reported - expected) > UTILITY_TOLERANCE * Math.max(1, Math.abs(expected)))
      throw new InputError(
        `the agent values ${JSON.stringify(outcome)} at ${reported}; expected ${expected}`,
      );
  }
}
