import { z } from "zod";
import type { Conduct, Explanation, Move, Status } from "../../../live/contract.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { Network } from "../../../policies/neural/network.ts";
import {
  createUnknownNameError,
  formatValue,
  InputError,
  lookUpByName,
  withErrorContext,
} from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import { parseJson } from "../../../src/parsing/versioned.ts";
import type { RoundRange } from "../../../src/protocol/round-range.ts";
import { ROUNDS_SCHEMA } from "../../setup/option-schemas.ts";
import { computeSum } from "../../statistics/scores.ts";
import { readSourceFile } from "../../support/read-file.ts";
import { resolvePolicy, SIDE_OPTIONS, setDefaultRounds } from "./inputs.ts";
import { type AgentSideOptions, getRuntime } from "./runtimes.ts";
import { type StateSummary, summarizeStates } from "./states.ts";
import { restoreSession } from "./transcript.ts";

export interface PolicyQuery {
  /** Maps feature names to value labels. Only matching states are returned. */
  readonly state?: Readonly<Record<string, string>>;
  /** The maximum number of states to return. @defaultValue 10 */
  readonly top?: number;
}

export interface PolicyExplanation extends Pick<Policy, "environment" | "training"> {
  readonly rounds: number;
  /** Set if the policy was trained for a range of deadlines. `rounds` is then the default. */
  readonly roundRange?: RoundRange;
  /** What training knew of the counterparts: `known`, `partly known`, `unknown`, `ranges` or `ranges:WIDTH`. */
  readonly counterpart: string;
  /** A network's input and layer sizes; null for a table. A network's `states` are its action histograms. */
  readonly network: readonly number[] | null;
  /** The number of visited states. `visits` is the number of decisions in all of them. */
  readonly size: number;
  readonly visits: number;
  /** The number of visited states that match the query. */
  readonly matches: number;
  /** The `top` most visited matching states. */
  readonly states: readonly StateSummary[];
}

export interface TranscriptOptions extends AgentSideOptions {
  /** The session's deadline, for a policy that was trained for a range. @defaultValue the transcript's, or the policy's */
  readonly rounds?: number;
  /** The option `conduct` of the agent that played the session. */
  readonly conduct?: boolean | Conduct;
}

export interface TranscriptExplanation {
  readonly scenario: string;
  readonly side: string;
  readonly opens: boolean;
  readonly status: Status;
  /** The agent's payoff; null while the session is running. */
  readonly payoff: number | null;
  /** Only the agent's decided moves have an `explanation`. */
  readonly moves: readonly (Move & { readonly explanation?: Explanation; readonly sender?: string })[];
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

const QUERY_SCHEMA = z
  .strictObject({ state: z.record(z.string(), z.string()), top: z.int().min(1) })
  .partial();
const SIDE_SCHEMA = z
  .strictObject({
    ...SIDE_OPTIONS,
    rounds: ROUNDS_SCHEMA,
    conduct: z.unknown(),
    allowThreats: z.array(z.string()),
  })
  .partial();

/** Summarizes the action values of a policy, or a policy file, in its most visited states. */
export async function explainPolicy(
  source: string | Policy,
  query: PolicyQuery = {},
): Promise<PolicyExplanation> {
  const { state = {}, top = 10 } = parseWithSchema(QUERY_SCHEMA, query);
  const { policy } = await resolvePolicy(source);
  const filters = Object.entries(state);
  const features = Object.fromEntries(policy.observation.features.map(({ name, labels }) => [name, labels]));
  for (const [name, value] of filters) {
    const labels = lookUpByName("feature", name, features);
    if (!labels.includes(value)) throw createUnknownNameError(`${formatValue(name)} value`, value, labels);
  }
  const allStates = summarizeStates(policy);
  const matches = allStates.filter((summary) =>
    filters.every(([name, value]) => summary.state[name] === value),
  );
  return {
    environment: policy.environment,
    rounds: policy.frame.rounds,
    ...(policy.frame.roundRange && { roundRange: policy.frame.roundRange }),
    counterpart: policy.training.counterpart ?? "known",
    network: "network" in policy ? Network.from(policy.network.layers).sizes : null,
    training: policy.training,
    size: allStates.length,
    visits: computeSum(allStates.map(({ visits }) => visits)),
    matches: matches.length,
    states: matches.sort((a, b) => b.visits - a.visits).slice(0, top),
  };
}

/**
 * Lists the moves of a session, with an explanation of each move of the agent.
 * @param transcript A session's state or a document of `{ moves }`, or the path of a JSON file with either.
 */
export async function explainTranscript(
  source: string | Policy,
  transcript: string | object,
  options: TranscriptOptions,
): Promise<TranscriptExplanation> {
  parseWithSchema(SIDE_SCHEMA, options);
  const namedPolicy = await resolvePolicy(source);
  const file =
    typeof transcript === "string" ? await readSourceFile(transcript, LIMITS.policyBytes) : undefined;
  const context = file?.name ?? "transcript";
  const document =
    file === undefined ? transcript : withErrorContext(context, () => parseJson(file.bytes, "transcript"));
  const recordedRounds =
    namedPolicy.policy.frame.roundRange && ROUNDS_SCHEMA.safeParse(Object(document).rounds).data;
  const deployment = await getRuntime(namedPolicy.policy).loadSide(
    setDefaultRounds(namedPolicy, options.rounds ?? recordedRounds),
    options,
  );
  if (deployment === undefined) throw new InputError("--transcript needs --scenario");
  const { agent, sideScenario } = deployment;
  const notes = [...deployment.notes, ...agent.notes];
  const session = withErrorContext(context, () => restoreSession(agent, document));
  const { opens, status, payoff = null } = session;
  const { senders } = session;
  const moves = session.moves.map((move, turn) => ({
    ...move,
    sender: senders[turn],
    ...(senders[turn] === agent.side && { explanation: session.explain(turn) }),
  }));
  return { scenario: sideScenario.name, side: agent.side, opens, status, payoff, moves, notes };
}
