import * as z from "zod/mini";
import { type LiveMarketGame, MARKET_ADAPTER } from "../../envs/market/live.ts";
import { NEGOTIATOR } from "../../envs/market/model/messages.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import { withErrorContext } from "../../src/errors.ts";
import { ArguingAgent } from "../arguing/agent.ts";
import type { ArguingAgentOptions, ArguingOpenOptions } from "../arguing/contract.ts";
import { LiveArguingSession } from "../arguing/session.ts";
import type { Explanation } from "../contract.ts";
import { Checksum } from "../runtime/checksum.ts";
import { parsePolicy } from "../runtime/policy-runtime.ts";
import type { SessionLog } from "../runtime/session-replayer.ts";
import { type SessionFormat, STATE_FIELDS } from "../runtime/session-serializer.ts";
import { extractNegotiatorSide } from "./negotiator-side.ts";

const SESSION_FORMAT: SessionFormat = {
  id: "negotiation-gym/market-session",
  schema: z.object({ ...STATE_FIELDS, opens: z.literal(true) }),
  computeChecksum: (moves, { decisions }) =>
    new Checksum().addText(JSON.stringify(moves)).addNumbers(decisions).value,
};

/** A run in which the agent and the market strictly alternate, so the market sends each Acknowledge. */
export class MarketTurnSession extends LiveArguingSession {
  /** Returns the game in this run's state. */
  override loadGame(): LiveMarketGame {
    return super.loadGame() as LiveMarketGame;
  }

  /** Returns `undefined` for a move that needed no decision. */
  override explain(turn: number): Explanation {
    const { replayer } = this.runtime;
    this.assertAgentTurn(turn, this.turns);
    replayer.replayToTurn(this.sessionLog, turn);
    const { negotiator, marketState } = replayer.game as LiveMarketGame;
    if (negotiator.decisionType !== "bargaining" && replayer.controller.holds()) return undefined as never;
    const { round } = marketState;
    return { ...super.explain(turn), round };
  }
}

/** Runs a `market` policy with the interface of the other agents, for the server and the commands. */
export class MarketTurnAgent extends ArguingAgent<LiveMarketGame> {
  /** @see MarketAgent */
  constructor(policyInput: unknown, scenario: MarketScenario, options: ArguingAgentOptions = {}) {
    const policy = parsePolicy(policyInput, MARKET_ADAPTER);
    const ownScenario = withErrorContext("the scenario", () => extractNegotiatorSide(scenario));
    const configuration = [ownScenario, policy.observation, policy.actions];
    const runtimeOptions = {
      scenario: ownScenario,
      side: NEGOTIATOR,
      rounds: options.rounds,
      sessionFormat: SESSION_FORMAT,
      configuration,
      getTermsConfiguration: (terms: unknown) => [configuration, terms],
    };
    super(policy, MARKET_ADAPTER, runtimeOptions, options);
  }

  override open(options: ArguingOpenOptions = {}): MarketTurnSession {
    return super.open({ opens: true, ...options }) as MarketTurnSession;
  }

  override resume(state: unknown): MarketTurnSession {
    return super.resume(migrateState(state)) as MarketTurnSession;
  }

  override learnFromSession(state: unknown): void {
    super.learnFromSession(migrateState(state));
  }

  protected override createSession(sessionLog: SessionLog): MarketTurnSession {
    return new MarketTurnSession(this.runtime, sessionLog);
  }
}

/** Converts a state of release 0.1.0, which had the format id of `run.json`. Returns any other value unchanged. */
function migrateState(state: unknown): unknown {
  if (Object(state).format !== "negotiation-gym/run") return state;
  return { ...Object(state), format: SESSION_FORMAT.id, opens: true };
}
