import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { NegotiationObject } from "../../src/outcomes/attribute.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Units } from "../../src/utilities/units.ts";
import type { AnyScenario, CodecFactories } from "./definition.ts";
import type { Game } from "./game.ts";

/** A message as plain data. An Accept includes the offer that it accepts. */
export interface PlainMove {
  readonly primitive: string;
  readonly object?: NegotiationObject;
}

/** A session's own terms, compiled by its environment. */
export interface GameTerms {
  readonly rounds: number;
  /** The agent's side under these terms, as plain data. */
  readonly profile: unknown;
  /** Enables the conduct rules, and overrides those of the agent. */
  readonly conduct?: ConductRules;
  /** Creates a game with these terms. Runs for every move unless the controller `isSmall`, so it must take only microseconds. */
  createGame(): LiveGame;
}

/** A game with the full rules, but with the view and payoff of `side` only. */
export interface LiveGame<Encoded = unknown> extends Game<unknown, Message> {
  readonly side: number;
  /** The agent's side, as plain data. */
  readonly profile?: unknown;
  /** The message that stands for a silent counterpart, when an expired session teaches. @defaultValue a Reject */
  readonly silence?: Message;
  /** Whether the last message must be answered with an offer, because it cannot become a deal. */
  readonly requiresCounterOffer?: boolean;
  /** Compiles the terms of one session, which override this game's. @throws InputError if they are invalid. */
  compileTerms?(terms: object): GameTerms;
  /** Converts the utilities and payoffs of `side` to the user's units, if it has a formula. */
  readonly units?: Units;
  /** Returns the message at `turn` of the current session, as plain data. */
  getMove(turn: number): PlainMove;
  /** Returns why the offer at `turn` cannot become a deal, or `undefined` if it can. */
  getWarnings?(turn: number): string[] | undefined;
  /** Returns the undiscounted utility, for `side`, of the outcome offered or accepted at `turn`. */
  getMoveUtility(turn: number): number | null;
  /** Returns the message at `turn` in the form that a session state stores. */
  encodeTurn(turn: number): Encoded;
  /** Inverts `encodeTurn`. @throws InputError if `encoded` is not a valid encoding. */
  decodeMessage(encoded: Encoded): Message;
  /** Returns a cached message equal to `message`, or `message` itself, so that sessions share memory. */
  internMessage?(message: Message): Message;
}

/** Lets an environment's policies run in a live agent. */
export interface LiveAdapter<AdapterGame extends LiveGame = LiveGame>
  extends CodecFactories<unknown, Message> {
  /** The versioned id of the environment whose policies the adapter runs. */
  readonly environmentId: string;
  /** The class that runs the adapter, which determines the scenario type and the session state format. */
  readonly agentClass: string;
  /** The name of the heuristic behind the action controller's fallback action. */
  readonly fallbackName: string;
  /** @see EnvironmentDefinition.negotiationDiscount */
  readonly negotiationDiscount?: number;
  /**
   * Creates the game.
   * @param scenario Has the agent's preferences only.
   * @param side The agent's party index.
   * @param parties The parties' names, for a policy that was trained with the option `parties`.
   */
  createGame(scenario: AnyScenario, side: number, rounds: number, parties?: readonly string[]): AdapterGame;
}

/** Converts a utility or a payoff of the agent to the user's units, if `game` has any. */
export function convertToUnits(game: LiveGame, utility: number): number {
  return game.units?.toUnits(utility) ?? utility;
}
