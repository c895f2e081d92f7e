import type { ActionController } from "../../envs/core/codec.ts";
import type { Seat } from "../../envs/core/game.ts";
import type { LiveGame } from "../../envs/core/live-adapter.ts";
import { InputError } from "../../src/errors.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import { IllegalMove } from "../../src/protocol/engine.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Seed } from "../../src/random.ts";
import type { CompiledTerms } from "./terms-cache.ts";

const DECISION_SOURCES = ["policy", "fallback", "exploration"] as const;
type DecisionSource = (typeof DECISION_SOURCES)[number];

/** Encodes an action and the source of the decision as one integer. */
export function encodeDecision(action: number, source: DecisionSource): number {
  return action * DECISION_SOURCES.length + DECISION_SOURCES.indexOf(source);
}

/** Returns the action index of an encoded decision. */
export function decodeAction(decision: number): number {
  return Math.floor(decision / DECISION_SOURCES.length);
}

/** Returns the source of an encoded decision. */
export function decodeDecisionSource(decision: number): DecisionSource {
  return DECISION_SOURCES[decision % DECISION_SOURCES.length];
}

/** Creates the controller of `game`. @param conduct The conduct rules that a session's terms add. */
export type ControllerFactory = (game: LiveGame, conduct?: ConductRules) => ActionController<Message>;

/** What is fixed when a session opens. */
export interface SessionSetup {
  readonly seat: Seat;
  /** The session's own terms, if it has any. */
  readonly terms: CompiledTerms | undefined;
  readonly seed: Seed | undefined;
}

/** The complete state of a session. Determines the agent's past moves, even if the policy has changed since. */
export interface SessionLog extends SessionSetup {
  /** The counterpart's messages, as logged. */
  readonly receivedMessages: Message[];
  readonly decisions: number[];
  /** Whether the session ended because the counterpart went silent. */
  isExpired: boolean;
}

/** A game with its controller, in the state of one session. */
export interface GameInstance {
  readonly game: LiveGame;
  readonly controller: ActionController<Message>;
  /** The log whose final state the game is in, if any. */
  loadedLog: SessionLog | undefined;
  /** The number of decisions applied to the game so far. */
  decisionCount: number;
}

/**
 * Holds the game and action controller shared by all sessions of one agent. Switching sessions replays the
 * `SessionLog`, in O(turnCount). This saves memory: a controller is hundreds of times larger than a log.
 * Sessions with their own terms have their own instance, which is kept between moves only if its controller `isSmall`.
 */
export class SessionReplayer<AdapterGame extends LiveGame> {
  lastDecisionTurn = 0;
  /** The index of the first decision of that turn. */
  lastDecisionIndex = 0;
  /** Maps an action to its index in a mask. See `Discrete.getIndex`. */
  getActionIndex = (action: number): number => action;
  private readonly sharedInstance: GameInstance;
  private readonly createController: ControllerFactory;
  private readonly makeDecision: (controller: ActionController<Message>) => number;
  /** The instance that was used last, and its terms. */
  private instance: GameInstance;
  private instanceTerms: CompiledTerms | undefined = undefined;

  /** @param makeDecision Returns a new encoded decision. */
  constructor(
    game: AdapterGame,
    createController: ControllerFactory,
    makeDecision: (controller: ActionController<Message>) => number,
  ) {
    this.createController = createController;
    this.makeDecision = makeDecision;
    this.sharedInstance = this.createInstance(game, undefined);
    this.instance = this.sharedInstance;
  }

  /** The game of the session that was loaded or replayed last. */
  get game(): AdapterGame {
    return this.instance.game as AdapterGame;
  }

  get controller(): ActionController<Message> {
    return this.instance.controller;
  }

  get decisionCount(): number {
    return this.instance.decisionCount;
  }

  /** Replays `sessionLog` to its end, unless it is already loaded. */
  loadSession(sessionLog: SessionLog): AdapterGame {
    const instance = this.selectInstance(sessionLog.terms);
    if (instance.loadedLog !== sessionLog) {
      this.replayToTurn(sessionLog, Infinity);
      instance.loadedLog = sessionLog;
    }
    return this.game;
  }

  /** Returns a copy of the loaded log of the instance of `terms`, loaded in its place, if `isMatch` accepts that log. */
  forkLoadedSession(
    terms: CompiledTerms,
    isMatch: (sessionLog: SessionLog) => boolean,
  ): SessionLog | undefined {
    const instance = this.selectInstance(terms);
    const { loadedLog } = instance;
    if (loadedLog === undefined || !isMatch(loadedLog)) return undefined;
    const { receivedMessages, decisions } = loadedLog;
    instance.loadedLog = { ...loadedLog, receivedMessages: [...receivedMessages], decisions: [...decisions] };
    return instance.loadedLog;
  }

  /** Resets the game and replays the first `turnCount` turns of `sessionLog`. */
  replayToTurn(sessionLog: SessionLog, turnCount: number): void {
    const game = this.resetGame(sessionLog);
    const { session } = game;
    for (let messageIndex = 0; session.ending === undefined && session.turns < turnCount;) {
      if (session.toMove === game.side) this.sendAgentMessage(sessionLog);
      else if (messageIndex < sessionLog.receivedMessages.length)
        game.step(sessionLog.receivedMessages[messageIndex++]);
      else break;
    }
  }

  /** Applies the counterpart's message and, if the agent moves next, its reply, and appends both to `sessionLog`. */
  receiveMessage(sessionLog: SessionLog, message: Message): void {
    if (sessionLog.isExpired)
      throw new IllegalMove("the counterpart", {
        reason: "ended",
        detail: "the negotiation has ended (expired)",
      });
    const { session, side } = this.loadSession(sessionLog);
    this.applyReceivedMessage(sessionLog, message);
    const decisionCount = sessionLog.decisions.length;
    try {
      if (session.ending === undefined && session.toMove === side) this.sendAgentMessage(sessionLog);
    } catch (error) {
      // A user's component failed, so the session stays as it was before `message`.
      sessionLog.receivedMessages.pop();
      sessionLog.decisions.length = decisionCount;
      this.invalidateSession();
      throw error;
    }
  }

  /** Replays untrusted data: the protocol engine validates each message, and the action mask each decision. */
  restoreSession(
    { seat, terms, seed }: SessionSetup,
    messages: readonly Message[],
    decisions: readonly number[],
  ): SessionLog {
    const sessionLog: SessionLog = {
      seat,
      terms,
      seed,
      receivedMessages: [],
      decisions: [...decisions],
      isExpired: false,
    };
    const game = this.resetGame(sessionLog);
    const { session } = game;
    while (session.ending === undefined) {
      if (session.toMove === game.side) this.sendAgentMessage(sessionLog, true);
      else if (sessionLog.receivedMessages.length < messages.length)
        this.applyReceivedMessage(sessionLog, messages[sessionLog.receivedMessages.length]);
      else break;
    }
    if (sessionLog.receivedMessages.length < messages.length || this.decisionCount < decisions.length)
      throw new InputError(
        `replay used ${sessionLog.receivedMessages.length} of ${messages.length} entries of "heard" and ${this.decisionCount} of ${decisions.length} entries of "choices"`,
      );
    this.instance.loadedLog = sessionLog;
    return sessionLog;
  }

  /** Marks the game as holding no session. Call this before other code modifies the game. */
  invalidateSession(): void {
    this.instance.loadedLog = undefined;
    this.sharedInstance.loadedLog = undefined;
  }

  private assertDecisionLegal(decision: number): void {
    if (this.controller.observe().mask[this.getActionIndex(decodeAction(decision))]) return;
    throw new InputError(
      `choices[${this.decisionCount}] is ${decision ?? "missing"}, expected a legal decision for turn ${this.game.session.turns}`,
    );
  }

  private createInstance(game: LiveGame, conduct: ConductRules | undefined): GameInstance {
    return { game, controller: this.createController(game, conduct), loadedLog: undefined, decisionCount: 0 };
  }

  private selectInstance(terms: CompiledTerms | undefined): GameInstance {
    const { instance, instanceTerms } = this;
    if (terms === instanceTerms) return instance;
    this.instance =
      terms === undefined
        ? this.sharedInstance
        : (terms.instance ?? this.createInstance(terms.gameTerms.createGame(), terms.gameTerms.conduct));
    this.instanceTerms = terms;
    const { game, controller, loadedLog } = instance;
    const isWorthKeeping =
      controller.isSmall && game.session.ending === undefined && loadedLog?.isExpired === false;
    if (instanceTerms !== undefined) instanceTerms.instance = isWorthKeeping ? instance : undefined;
    return this.instance;
  }

  private resetGame({ seat, terms, seed = 0 }: SessionSetup): AdapterGame {
    const instance = this.selectInstance(terms);
    const { game, controller } = instance;
    instance.loadedLog = undefined;
    instance.decisionCount = 0;
    game.reset({ seed, opener: game.getOpener(seat) });
    controller.reset();
    return this.game;
  }

  private applyReceivedMessage(sessionLog: SessionLog, message: Message): void {
    const { game } = this;
    const violation = game.step(message);
    if (violation !== undefined) throw new IllegalMove("the counterpart", violation);
    const logged = game.session.log[game.session.turns - 1];
    sessionLog.receivedMessages.push(game.internMessage?.(logged) ?? logged);
  }

  /** Sends the agent's message. Makes a new decision only if all logged decisions are used. */
  private sendAgentMessage({ decisions }: SessionLog, isUntrusted = false): void {
    const { game, controller } = this;
    if (!controller.holds()) {
      this.lastDecisionTurn = game.session.turns;
      this.lastDecisionIndex = this.decisionCount;
      do {
        if (isUntrusted) this.assertDecisionLegal(decisions[this.decisionCount]);
        else if (this.decisionCount === decisions.length) decisions.push(this.makeDecision(controller));
        controller.choose(decodeAction(decisions[this.instance.decisionCount++]));
      } while (controller.needsAction?.());
    }
    const violation = game.step(controller.message());
    if (violation !== undefined)
      throw new Error(`the protocol engine rejected the agent's move: ${violation.detail}`);
  }
}
