import { assertPolicyCompatible, getDeadlineWarnings } from "../../policies/file/load.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, getErrorMessage, InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { createOffersFrame } from "../../src/protocol/alternating-offers.ts";
import { clampRounds } from "../../src/protocol/round-range.ts";
import { isExternalName } from "../external/external-agent.ts";
import {
  PROTOCOL_VERSION,
  type ProtocolRequest,
  type ProtocolResponse,
  REQUEST_SCHEMA,
  type StartRequest,
} from "../external/protocol.ts";
import { InputResolver } from "../setup/input-resolver.ts";
import { isolateAgent } from "../setup/isolate-agent.ts";
import type { ScenarioRecord } from "../setup/scenario-match.ts";
import type { AgentFactory } from "../setup/task.ts";
import { hashContent } from "../support/digest.ts";
import { AgentSession, type AgentSessionOptions } from "./agent/agent-session.ts";
import { type AgentSide, loadAgentSide } from "./agent/agent-side.ts";
import { findPolicySide } from "./agent/policy-side.ts";
import { loadScenarioRecord } from "./deploy/training-scenario.ts";

/** The agent's deadline in a session that has only a time limit. A policy takes the closest that it was trained for. */
const TIMED_SESSION_ROUNDS = 1000;
const MAX_CACHED_SIDES = 16;

type Role = Pick<AgentSessionOptions, "parties" | "rounds" | "assertOrder">;

/** Plays a heuristic, a policy or a module of `offers` as the agent's end of the line protocol. */
export class ProtocolAgent {
  private readonly factory: AgentFactory;
  /** Set if `factory` is a policy. */
  private readonly record: ScenarioRecord | undefined;
  private readonly onWarning: (message: string) => void;
  private readonly warnings = new Set<string>();
  /** Keeps each side's offer index, which costs more than a session. Oldest first. */
  private readonly sides = new Map<string, AgentSide>();
  private session: AgentSession | undefined;

  private constructor(
    factory: AgentFactory,
    record: ScenarioRecord | undefined,
    onWarning: (message: string) => void,
  ) {
    this.factory = factory;
    this.record = record;
    this.onWarning = onWarning;
  }

  /**
   * Loads the agent `name`.
   * @param onWarning Receives each distinct warning once.
   * @throws InputError Unless `name` is exactly one agent of `offers`, and is not external.
   */
  static async load(name: string, onWarning: (message: string) => void): Promise<ProtocolAgent> {
    if (isExternalName(name))
      throw new InputError(
        `${formatValue(name)} is an external agent; expected a heuristic, a policy, a fitted agent or a module`,
      );
    const resolver = await InputResolver.create({ env: "offers" });
    const [factory, ...others] = await resolver.resolveAgentSource(name);
    if (others.length > 0) {
      throw new InputError(
        `${formatValue(name)} is a group of ${others.length + 1} agents; expected one agent, such as ${formatValue(factory.name)}`,
      );
    }
    const record = factory instanceof PolicyAgent ? await loadScenarioRecord(factory.policy) : undefined;
    return new ProtocolAgent(
      isolateAgent(factory, { environment: resolver.environment, options: {} }),
      record,
      onWarning,
    );
  }

  /** Returns the response to one request line. Any failure is an `error` response, and ends the session. */
  async handleLine(line: string): Promise<ProtocolResponse> {
    try {
      return await this.handleRequest(parseRequest(line));
    } catch (error) {
      this.session = undefined;
      return { type: "error", message: getErrorMessage(error) };
    }
  }

  private async handleRequest(request: ProtocolRequest): Promise<ProtocolResponse> {
    if (request.type === "hello") {
      if (request.version !== PROTOCOL_VERSION)
        throw new InputError(`protocol version must be ${PROTOCOL_VERSION}, got ${request.version}`);
      return { type: "hello", version: PROTOCOL_VERSION };
    }
    if (request.type === "turn") {
      if (this.session === undefined || this.session.isOver)
        throw new InputError('got a "turn" request with no session running; expected "start"');
      return this.session.takeTurn(request);
    }
    this.session = request.type === "start" ? await this.startSession(request) : undefined;
    return { type: "ready" };
  }

  private async startSession(request: StartRequest): Promise<AgentSession> {
    const { party, parties, opener = 0 } = request;
    if (parties !== undefined && parties.length !== 2)
      throw new InputError(`the agent plays sessions of 2 parties, got ${parties.length}`);
    if (party > 1 || opener > 1)
      throw new InputError(`party and opener must be 0 or 1, got ${party} and ${opener}`);
    const side = await this.getSide(request);
    return new AgentSession(request, {
      ...this.getRole(request, side),
      factory: this.factory as OffersFactory,
      preferences: side.preferences,
      warn: (message) => this.warn(message),
    });
  }

  private async getSide(request: StartRequest): Promise<AgentSide> {
    const { scenario, files, texts, table, name, parties, party } = request;
    // A file may have changed since the last session.
    if (scenario === undefined && files !== undefined) return loadAgentSide(request);
    const key = hashContent(JSON.stringify([scenario, texts, table, name, parties?.[party]]));
    const side = this.sides.get(key) ?? (await loadAgentSide(request));
    this.sides.delete(key);
    this.sides.set(key, side);
    if (this.sides.size > MAX_CACHED_SIDES) this.sides.delete(this.sides.keys().next().value as string);
    return side;
  }

  private getRole({ party, parties = ["", ""], rounds }: StartRequest, side: AgentSide): Role {
    const { factory, record } = this;
    const sessionRounds = Math.min(rounds ?? TIMED_SESSION_ROUNDS, LIMITS.rounds);
    if (!(factory instanceof PolicyAgent) || record === undefined) {
      return {
        parties: parties.with(party, side.preferences.name),
        rounds: sessionRounds,
        assertOrder() {},
      };
    }
    const { name, policy } = factory;
    const { roundRange } = policy.frame;
    let policyRounds = policy.frame.rounds;
    if (roundRange !== undefined)
      policyRounds = rounds === undefined ? clampRounds(sessionRounds, roundRange) : sessionRounds;
    const sideIndex = withErrorContext(name, () => findPolicySide(policy, record, side, party));
    const sideName = policy.observation.sides[sideIndex] ?? side.preferences.name;
    const frame = createOffersFrame(side.preferences.utility.space, [sideName, sideName], policyRounds);
    for (const warning of getDeadlineWarnings(name, policy, frame)) this.warn(warning);
    if (roundRange === undefined && rounds !== policyRounds)
      this.warn(`${name} was trained for ${policyRounds} rounds, which are scaled to the session's deadline`);
    return {
      parties: parties.with(party, sideName),
      rounds: policyRounds,
      assertOrder: (order) =>
        withErrorContext(name, () => assertPolicyCompatible(policy, frame, { side: sideIndex, order })),
    };
  }

  private warn(message: string): void {
    if (!this.warnings.has(message)) this.onWarning(message);
    this.warnings.add(message);
  }
}

function parseRequest(line: string): ProtocolRequest {
  let data: unknown;
  try {
    data = JSON.parse(line);
  } catch {
    throw new InputError(`expected a request as one line of JSON, got ${formatValue(line)}`);
  }
  return withErrorContext("invalid request", () => parseWithSchema(REQUEST_SCHEMA, data));
}
