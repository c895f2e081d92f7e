import * as z from "zod/mini";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { isPrimitiveAllowed } from "../../src/protocol/engine.ts";
import type { Message, Violation } from "../../src/protocol/frame.ts";
import { DIALOGUE_VERSIONS, formatEnvironmentId } from "../versions.ts";
import type { AnyScenario } from "./definition.ts";
import { Game, type Seat } from "./game.ts";
import type { GameTerms, LiveAdapter, LiveGame } from "./live-adapter.ts";
import type { TranscriptEntry } from "./transcript.ts";

/** A message as plain JSON. Each environment has its own fields. */
export interface PlainMessage {
  readonly primitive: string;
  readonly [field: string]: unknown;
}

type TrainingGame<Move extends Message = Message> = Game<object, Move>;

/** Connects an environment's training game to real counterparts, whose private data is unknown. */
export interface DialogueTranslator<
  Scenario extends AnyScenario = AnyScenario,
  Inner extends TrainingGame<Move> = TrainingGame<never>,
  Move extends Message = never,
> {
  /** Returns the party names of an unvalidated `scenario`. */
  listParties(scenario: unknown): readonly string[];
  /** Returns a validated copy of `scenario` without the private data of any party but `side`. Idempotent. */
  extractSide(scenario: unknown, side: number): Scenario;
  createGame(scenario: Scenario, side: number, rounds: number): Inner;
  /** Returns `scenario` with a session's `terms`. If omitted, a session has no terms. */
  applyTerms?(scenario: Scenario, terms: object): Scenario;
  /** Throws an `InputError` if a session cannot start on `scenario`, because it needs terms. */
  assertPlayable?(scenario: Scenario): void;
  /** Returns `scenario` with the knowledge that `message` discloses, or `scenario` itself if none is new. */
  addDisclosures?(scenario: Scenario, message: PlainMessage, game: Inner, side: number): Scenario;
  /** Converts the `message` of the party to move. @throws InputError If it is malformed. */
  parseMessage(message: PlainMessage, game: Inner, side: number): Move;
  /** Inverts `parseMessage` for the `move` that `sender` has just made. */
  formatMessage(move: Move, game: Inner, sender: number, side: number): PlainMessage;
  /** Returns the part of a formatted message that the other parties may see. @defaultValue all of it */
  redactMessage?(message: PlainMessage): PlainMessage;
  /** Returns the utility for `side` of what the `move` that it has just made offers or accepts. */
  getUtility?(move: Move, game: Inner, side: number): number | undefined;
  /** Returns whether `side` is out of a session that the other parties continue or conclude. */
  hasLeft?(game: Inner, side: number): boolean;
  /** Lists the acts that `side` can threaten. */
  listThreats?(scenario: Scenario, side: number): readonly string[];
  /** Limits `side` to the threats in `allowed`. */
  restrictThreats?(game: Inner, side: number, allowed: readonly string[]): void;
}

/** A scenario with the training game compiled from it. */
interface CompiledScenario {
  readonly scenario: AnyScenario;
  readonly game: TrainingGame<never>;
}

export interface DialogueAdapter extends LiveAdapter<LiveDialogueGame> {
  readonly translator: DialogueTranslator;
}

/** Creates the adapter with which `DialogueAgent` runs the policies of an environment. */
export function defineDialogueAdapter<
  Scenario extends AnyScenario,
  Inner extends TrainingGame<Move>,
  Move extends Message,
>(
  {
    name,
    ...adapter
  }: Pick<LiveAdapter, "fallbackName" | "createCodec"> & { readonly name: keyof typeof DIALOGUE_VERSIONS },
  typedTranslator: DialogueTranslator<Scenario, Inner, Move>,
): DialogueAdapter {
  const translator = typedTranslator as unknown as DialogueTranslator;
  return {
    ...adapter,
    environmentId: formatEnvironmentId({ name, version: DIALOGUE_VERSIONS[name] }),
    agentClass: "DialogueAgent",
    translator,
    createGame: (scenario, side, rounds) =>
      new LiveDialogueGame(
        translator,
        { scenario, game: translator.createGame(scenario, side, rounds) },
        side,
      ),
  };
}

const TERMS_SCHEMA = z.looseObject({ threats: z.optional(NAMES_SCHEMA) });
const SILENCE: Message = { primitive: "silence" };
const DISCLOSURE_ERROR = "the message contradicts the dialogue so far, or exceeds a search limit";

/**
 * Plays a training game on what one side knows, and logs plain JSON. When a message discloses new rules or
 * arguments, the game is compiled again with them and the log is replayed.
 * After a violation the game may be inconsistent, so reset it.
 */
export class LiveDialogueGame extends Game<unknown, Message> implements LiveGame<PlainMessage> {
  readonly side: number;
  readonly silence = SILENCE;
  /** The acts that the agent may threaten. */
  readonly threats: readonly string[];
  private readonly translator: DialogueTranslator;
  private readonly initial: CompiledScenario;
  private scenario: AnyScenario;
  private game: TrainingGame<never>;
  /** A controller keeps its view, so the fields of each new game's view are copied into this one. */
  private readonly agentView: object;
  /** By turn. */
  private readonly utilities: (number | undefined)[] = [];

  constructor(
    translator: DialogueTranslator,
    initial: CompiledScenario,
    side: number,
    threats: readonly string[] = [],
  ) {
    const { scenario, game } = initial;
    super(game.name, game.frame);
    this.side = side;
    this.translator = translator;
    this.threats = threats;
    this.initial = initial;
    this.scenario = scenario;
    this.game = game;
    const view = game.view(side);
    this.agentView = translator.addDisclosures === undefined ? view : { ...view };
  }

  get profile(): AnyScenario {
    return this.initial.scenario;
  }

  override get seats(): Seat[] {
    return this.game.seats;
  }

  view(): object {
    return this.agentView;
  }

  /** Returns NaN for the other parties, whose preferences are unknown. */
  payoff(party: number): number {
    return party === this.side ? this.game.payoff(party) : Number.NaN;
  }

  noDealPayoff(party: number): number {
    return party === this.side ? this.game.noDealPayoff(party) : Number.NaN;
  }

  /** Applies the controller's message in the agent's turn, and a `PlainMessage` in any other. */
  override step(message: Message): Violation | undefined {
    const { session, translator, side } = this;
    const { toMove: sender, turns: turn } = session;
    if (message === SILENCE) {
      session.ending = "walkaway";
      return undefined;
    }
    if (!isPrimitiveAllowed(this.frame, session, message?.primitive)) return super.step(message);
    let move: never;
    try {
      move = sender === side ? (message as never) : this.parseReceivedMessage(message as PlainMessage);
    } catch (error) {
      if (error instanceof InputError) return { reason: "content", detail: error.message };
      throw error;
    }
    const { game } = this;
    const violation = game.step(move);
    if (violation !== undefined) return violation;
    Object.assign(session, game.session, { log: session.log });
    if (translator.hasLeft?.(game, side)) session.ending = "walkaway";
    session.log[turn] = translator.formatMessage(move, game, sender, side);
    this.utilities[turn] = sender === side ? translator.getUtility?.(move, game, side) : undefined;
    return undefined;
  }

  override dialogue(): TranscriptEntry[] {
    return this.game.dialogue();
  }

  getMove(turn: number): PlainMessage {
    const message = this.encodeTurn(turn);
    return this.translator.redactMessage?.(message) ?? message;
  }

  getMoveUtility(turn: number): number | null {
    return this.utilities[turn] ?? null;
  }

  encodeTurn(turn: number): PlainMessage {
    return JSON.parse(JSON.stringify(this.session.log[turn]));
  }

  /** `step` validates the message during replay. */
  decodeMessage(encoded: PlainMessage): Message {
    return encoded;
  }

  /** @param terms The `threats` that the session may make, and the terms for `applyTerms`. */
  compileTerms(terms: object): GameTerms {
    const { translator, initial, side } = this;
    const { threats, ...otherTerms } = parseWithSchema(TERMS_SCHEMA, terms);
    if (translator.applyTerms === undefined) parseWithSchema(z.strictObject({}), otherTerms);
    const hasTerms = Object.keys(otherTerms).length > 0;
    const scenario = (hasTerms && translator.applyTerms?.(initial.scenario, otherTerms)) || initial.scenario;
    const compiled = { scenario, game: this.compileGame(scenario) };
    const createGame = (): LiveGame => new LiveDialogueGame(translator, compiled, side, threats);
    return { rounds: this.frame.rounds, profile: [threats, scenario], createGame };
  }

  protected begin(): void {
    const { translator, initial } = this;
    translator.assertPlayable?.(initial.scenario);
    this.setGame(initial.scenario, this.startGame(initial.scenario));
    translator.restrictThreats?.(this.game, this.side, this.threats);
  }

  private parseReceivedMessage(message: PlainMessage): never {
    const { translator, side } = this;
    const scenario = translator.addDisclosures?.(this.scenario, message, this.game, side) ?? this.scenario;
    if (scenario !== this.scenario) this.setGame(scenario, this.replayLog(scenario));
    return translator.parseMessage(message, this.game, side);
  }

  private replayLog(scenario: AnyScenario): TrainingGame<never> {
    const { translator, session, side } = this;
    try {
      const game = this.startGame(scenario);
      for (const message of session.log.slice(0, session.turns)) {
        if (game.step(translator.parseMessage(message as PlainMessage, game, side)) !== undefined)
          throw new InputError();
      }
      return game;
    } catch (error) {
      // The original message may quote the agent's private knowledge.
      throw error instanceof InputError ? new InputError(DISCLOSURE_ERROR) : error;
    }
  }

  private startGame(scenario: AnyScenario): TrainingGame<never> {
    const game = this.compileGame(scenario);
    game.reset({ opener: this.session.opener });
    return game;
  }

  private compileGame(scenario: AnyScenario): TrainingGame<never> {
    const { translator, initial, side, frame } = this;
    return scenario === initial.scenario ? initial.game : translator.createGame(scenario, side, frame.rounds);
  }

  private setGame(scenario: AnyScenario, game: TrainingGame<never>): void {
    if (game !== this.game) Object.assign(this.agentView, game.view(this.side));
    this.scenario = scenario;
    this.game = game;
  }
}
