import * as z from "zod/mini";
import type { LiveDialogueGame } from "../../envs/core/live-dialogue.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { validatePolicy } from "../../policies/file/schema.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { assertNoConduct, LearningAgent } from "../learning-agent.ts";
import { PolicyRuntime, withPolicyContext } from "../runtime/policy-runtime.ts";
import { resolveOrder } from "../runtime/seat.ts";
import { addThreats, getThreatVetoReason, parseAllowedThreats } from "../threats.ts";
import type { DialogueAgentApi, DialogueAgentOptions, DialogueOpenOptions } from "./contract.ts";
import { DIALOGUE_SESSION_FORMAT, LiveDialogueSession } from "./session.ts";
import { extractSide, getDialogueAdapter } from "./side.ts";

const OPEN_SCHEMA = z.partial(
  z.strictObject({
    opens: z.boolean(),
    opener: z.string(),
    terms: z.record(z.string(), z.unknown()),
    seed: z.union([z.number(), z.string()]),
  }),
);

/** Runs a trained policy of `authority`, `barter`, `debate`, `mediation` or `split` for one party of one scenario. */
export class DialogueAgent
  extends LearningAgent<PolicyRuntime<LiveDialogueGame>>
  implements DialogueAgentApi
{
  readonly #allowedThreats: readonly string[];

  /**
   * @param policyInput A policy, or a policy file's parsed JSON. The agent copies it.
   * @param scenario A whole scenario, or one side. Only what the agent's party knows is kept.
   * @throws InputError if an argument is malformed, or if the policy is incompatible with `scenario`.
   */
  constructor(
    policyInput: unknown,
    scenario: object,
    { side, rounds, learn, allowThreats, conduct }: DialogueAgentOptions = {},
  ) {
    const policy = withPolicyContext(() => validatePolicy(policyInput));
    assertNoConduct(conduct, policy);
    const adapter = withPolicyContext(() => getDialogueAdapter(policy.environment));
    const ownScenario = withErrorContext("the scenario", () =>
      extractSide(policy.environment, scenario, side),
    );
    withPolicyContext(() => assertSideLearned(policy, ownScenario.side));
    const { translator } = adapter;
    const parties = translator.listParties(ownScenario);
    const sideIndex = parties.indexOf(ownScenario.side);
    const allowedThreats = parseAllowedThreats(
      allowThreats,
      translator.listThreats?.(ownScenario, sideIndex) ?? [],
    );
    const configuration = [ownScenario, policy.environment, policy.observation, policy.actions];
    const runtime = new PolicyRuntime(policy, adapter, {
      scenario: ownScenario,
      side: sideIndex,
      rounds,
      sessionFormat: DIALOGUE_SESSION_FORMAT,
      configuration,
      getTermsConfiguration: (terms) => [configuration, terms],
      getVetoReason: (label, game) =>
        getThreatVetoReason(label, (game as LiveDialogueGame).threats, allowedThreats),
    });
    super(runtime, learn);
    this.#allowedThreats = allowedThreats;
  }

  override open(options: DialogueOpenOptions = {}): LiveDialogueSession {
    const { runtime } = this;
    const { opens, opener, terms, seed } = parseWithSchema(OPEN_SCHEMA, options);
    const sessionOptions = { terms: addThreats(terms, this.#allowedThreats), seed };
    return new LiveDialogueSession(
      runtime,
      runtime.openSession(this.#resolveOrder(opens, opener), sessionOptions),
    );
  }

  override resume(state: unknown): LiveDialogueSession {
    return new LiveDialogueSession(this.runtime, this.runtime.resumeSession(state));
  }

  #resolveOrder(opens: boolean | undefined, opener: string | undefined): number {
    const { seats, game } = this.runtime;
    const isOnlySeat = seats.length === 1 && (opens === undefined || opens === (seats[0].order === 0));
    return isOnlySeat && opener === undefined ? seats[0].order : resolveOrder(game, opens, opener);
  }
}

/** A policy trained on one scenario may identify its sides by name. */
function assertSideLearned({ observation: { sides } }: Policy, side: string): void {
  if (sides.length > 0 && !sides.includes(side))
    throw new InputError(
      `has not learned to play ${formatValue(side)}; its sides are ${sides.map(formatValue).join(" and ")}`,
    );
}
