import type { LiveAdapter } from "../../envs/core/live-adapter.ts";
import type { ArguingGame } from "../../envs/core/live-arguments.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { parseAccount, settleObligation } from "../../src/persuasion/plain-account.ts";
import { assertNoConduct, LearningAgent } from "../learning-agent.ts";
import { PolicyRuntime, type RuntimeOptions } from "../runtime/policy-runtime.ts";
import type { SessionLog } from "../runtime/session-replayer.ts";
import { addThreats, getThreatVetoReason, parseAllowedThreats } from "../threats.ts";
import type { Account, ArguingAgentApi, ArguingAgentOptions, ArguingOpenOptions } from "./contract.ts";
import { LiveArguingSession } from "./session.ts";

/** The members common to the agents of `persuasion` and `market`. */
export abstract class ArguingAgent<Game extends ArguingGame = ArguingGame>
  extends LearningAgent<PolicyRuntime<Game>>
  implements ArguingAgentApi
{
  readonly threats: readonly string[];
  readonly #allowedThreats: readonly string[];

  constructor(
    policy: Policy,
    adapter: LiveAdapter<Game>,
    runtimeOptions: RuntimeOptions,
    { learn, allowThreats, conduct }: ArguingAgentOptions,
  ) {
    assertNoConduct(conduct, policy);
    const runtime = new PolicyRuntime(policy, adapter, {
      ...runtimeOptions,
      getVetoReason: (label, game) =>
        getThreatVetoReason(label, (game as ArguingGame).argumentTerms.threats, this.#allowedThreats),
    });
    super(runtime, learn);
    this.threats = [...runtime.game.threatNames];
    this.#allowedThreats = parseAllowedThreats(allowThreats, this.threats);
  }

  override open(options: ArguingOpenOptions = {}): LiveArguingSession {
    return super.open({
      ...options,
      terms: addThreats(options.terms, this.#allowedThreats),
    }) as LiveArguingSession;
  }

  override resume(state: unknown): LiveArguingSession {
    return super.resume(state) as LiveArguingSession;
  }

  settleObligation(account: Account, index: number, isKept: boolean): Account {
    if (typeof isKept !== "boolean")
      throw new InputError(`isKept: expected boolean, got ${formatValue(isKept)}`);
    return settleObligation(parseAccount(account), index, isKept);
  }

  protected override createSession(sessionLog: SessionLog): LiveArguingSession {
    return new LiveArguingSession(this.runtime, sessionLog);
  }
}
