import { formatValue, InputError } from "../src/errors.ts";
import type { Agent, OpenOptions, SessionHeader } from "./contract.ts";
import { resolveOrder } from "./runtime/seat.ts";
import type { SessionLog } from "./runtime/session-replayer.ts";
import type { SessionRuntime } from "./runtime/session-runtime.ts";
import { LiveSession } from "./session.ts";

/** The members common to the agents of alternating offers. The runtime is private, so logging reveals no preferences. */
export abstract class BaseAgent<Runtime extends SessionRuntime> implements Agent {
  abstract readonly notes: readonly string[];
  abstract readonly orders: Agent["orders"];
  abstract readonly hiddenDeadline: boolean;
  abstract readonly fallback: string;
  abstract readonly learned: number;
  readonly side: string;
  readonly parties: readonly string[];
  readonly rounds: number;
  readonly #runtime: Runtime;

  constructor(runtime: Runtime) {
    const { side, rounds } = runtime.serializer.header;
    this.side = side;
    this.parties = [...runtime.game.frame.parties];
    this.rounds = rounds;
    this.#runtime = runtime;
  }

  get decisions(): number {
    return this.#runtime.decisionCount;
  }

  get fallbacks(): number {
    return this.#runtime.fallbackCount;
  }

  get sessionHeader(): SessionHeader {
    return { ...this.#runtime.serializer.header } as SessionHeader;
  }

  open(options: OpenOptions = {}): LiveSession {
    const { opens, opener, terms, seed, ...unknownOptions } = options;
    if (opens !== undefined && typeof opens !== "boolean")
      throw new InputError(`opens: expected boolean, got ${formatValue(opens)}`);
    // A misplaced `walkAway` must not silently leave the agent's own in force.
    for (const key of Object.keys(unknownOptions))
      throw new InputError(
        `unknown option ${formatValue(key)}; expected "opens", "opener", "terms" or "seed"`,
      );
    return this.createSession(
      this.#runtime.openSession(resolveOrder(this.#runtime.game, opens, opener), { terms, seed }),
    );
  }

  resume(state: unknown): LiveSession {
    return this.createSession(this.#runtime.resumeSession(state));
  }

  abstract learnFromSession(state: unknown): void;

  abstract toPolicy(): object;

  protected createSession(sessionLog: SessionLog): LiveSession {
    return new LiveSession(this.#runtime, sessionLog);
  }

  protected get runtime(): Runtime {
    return this.#runtime;
  }
}
