import type { ActionController } from "../../envs/core/codec.ts";
import type { Seat } from "../../envs/core/game.ts";
import type { LiveGame } from "../../envs/core/live-adapter.ts";
import { withErrorContext } from "../../src/errors.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Explanation, OpenOptions } from "../contract.ts";
import { type ControllerFactory, type SessionLog, SessionReplayer } from "./session-replayer.ts";
import { createSeed, validateSeed } from "./session-seed.ts";
import { type SessionFormat, SessionSerializer } from "./session-serializer.ts";
import { TermsCache } from "./terms-cache.ts";

export interface SessionRuntimeOptions {
  readonly sessionFormat: SessionFormat;
  /** The data that must be unchanged for a stored session to be resumed. */
  readonly configuration: unknown;
  /** Returns `configuration` with the agent's side replaced by that of a session. Without it, sessions take no terms. */
  readonly getTermsConfiguration?: (profile: unknown) => unknown;
  /** Enables the conduct rules in every session, and overrides those of the policy. */
  readonly conduct?: ConductRules;
}

/** Opens, replays and stores the sessions of one agent, in any environment. A subclass makes the decisions. */
export abstract class SessionRuntime<AdapterGame extends LiveGame = LiveGame> {
  /** The game with the agent's own terms. `replayer.game` is that of the loaded session. */
  readonly game: AdapterGame;
  readonly replayer: SessionReplayer<AdapterGame>;
  readonly serializer: SessionSerializer;
  readonly termsCache: TermsCache;
  private readonly conduct: ConductRules | undefined;
  decisionCount = 0;
  fallbackCount = 0;

  constructor(
    game: AdapterGame,
    createController: ControllerFactory,
    { sessionFormat, configuration, getTermsConfiguration, conduct }: SessionRuntimeOptions,
  ) {
    this.game = game;
    this.conduct = conduct;
    this.replayer = new SessionReplayer(
      game,
      (sessionGame, termsConduct) => createController(sessionGame, this.mergeConduct(termsConduct)),
      (controller) => this.makeDecision(controller),
    );
    this.termsCache = new TermsCache(
      game,
      getTermsConfiguration &&
        ((terms) => {
          this.assertDeadline(terms.rounds);
          return addConduct(getTermsConfiguration(terms.profile), this.mergeConduct(terms.conduct));
        }),
    );
    this.serializer = new SessionSerializer(
      this.replayer,
      sessionFormat,
      addConduct(configuration, conduct),
      this.termsCache,
    );
  }

  /** Creates an empty log. @throws InputError if the agent cannot play `order`, or an option is invalid. */
  openSession(order: number, options: Omit<OpenOptions, "opens"> = {}): SessionLog {
    const seat = this.getSeat(order);
    const terms = this.termsCache.compileTerms(options.terms);
    const seed = validateSeed(options.seed) ?? (this.isRandomised(terms) ? createSeed() : undefined);
    return { seat, terms, seed, receivedMessages: [], decisions: [], isExpired: false };
  }

  /** Restores the log of a session state, and leaves the game at its last turn. */
  resumeSession(state: unknown): SessionLog {
    const sessionLog = withErrorContext("the session state", () => this.serializer.deserializeSession(state));
    this.getSeat(sessionLog.seat.order);
    return sessionLog;
  }

  /** Returns the conduct rules that the agent and a session's terms add to those of the policy, if any. */
  mergeConduct(termsConduct: ConductRules | undefined): ConductRules | undefined {
    return termsConduct === undefined ? this.conduct : { ...this.conduct, ...termsConduct };
  }

  /** Called once, when a move or `expire` ends a session. @param beforeLearning Runs before any update of a model. */
  onSessionEnd(_sessionLog: SessionLog, _beforeLearning?: () => void): void {}

  /** Explains the agent's move at `turn`. */
  abstract explainTurn(sessionLog: SessionLog, turn: number): Explanation;

  /** Returns the agent's seat with `order`. @throws InputError if the agent cannot play it. */
  protected getSeat(order: number): Seat {
    return { side: this.game.side, order };
  }

  /** Throws an `InputError` if the agent cannot play a deadline of `rounds`. */
  protected assertDeadline(_rounds: number): void {}

  /** Returns whether the moves of a session with `terms` depend on its seed. */
  protected isRandomised(terms: SessionLog["terms"]): boolean {
    return this.mergeConduct(terms?.gameTerms.conduct) !== undefined;
  }

  /** Returns a new encoded decision. */
  protected abstract makeDecision(controller: ActionController<Message>): number;
}

/** Leaves a configuration without conduct rules unchanged, because stored sessions have its digest. */
export function addConduct(configuration: unknown, conduct: ConductRules | undefined): unknown {
  return conduct === undefined ? configuration : [configuration, conduct];
}
