import type { LiveGame } from "../../envs/core/live-adapter.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { getSender } from "../../src/protocol/session.ts";
import type { Move } from "../contract.ts";
import type { PolicyRuntime } from "./policy-runtime.ts";
import type { SessionLog } from "./session-replayer.ts";
import type { SessionRuntime } from "./session-runtime.ts";

/** The members common to all live sessions. The fields are private, so logging a session reveals no preferences. */
export abstract class BaseSession<
  AdapterGame extends LiveGame,
  State,
  Runtime extends SessionRuntime<AdapterGame> = PolicyRuntime<AdapterGame>,
> {
  readonly #runtime: Runtime;
  readonly #sessionLog: SessionLog;

  constructor(runtime: Runtime, sessionLog: SessionLog) {
    this.#runtime = runtime;
    this.#sessionLog = sessionLog;
  }

  get moves(): Move[] {
    const game = this.loadGame();
    return Array.from({ length: game.session.turns }, (_, turn) => game.getMove(turn));
  }

  toJSON(): State {
    return this.#runtime.serializer.serializeSession(this.#sessionLog) as State;
  }

  protected get runtime(): Runtime {
    return this.#runtime;
  }

  protected get sessionLog(): SessionLog {
    return this.#sessionLog;
  }

  /** Returns the shared game in this session's state. */
  protected loadGame(): AdapterGame {
    return this.#runtime.replayer.loadSession(this.#sessionLog);
  }

  /** Throws an `InputError` unless `turn` is one of the agent's turns and is below `turnCount`. */
  protected assertAgentTurn(turn: number, turnCount: number): void {
    if (!(Number.isInteger(turn) && turn >= 0 && turn < turnCount))
      throw new InputError(
        `turn must be an integer from 0 to below the move count ${turnCount}, got ${formatValue(turn)}`,
      );
    const { game } = this.#runtime;
    if (getSender({ ...game.session, opener: game.getOpener(this.#sessionLog.seat) }, turn) !== game.side)
      throw new InputError(`turn ${turn} is the counterpart's; expected one of the agent's turns`);
  }
}
