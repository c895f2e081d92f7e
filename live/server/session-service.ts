import { hash, randomUUID } from "node:crypto";
import { ComponentError } from "../../envs/core/plugins/isolation.ts";
import { InputError } from "../../src/errors.ts";
import { IllegalMove } from "../../src/protocol/engine.ts";
import type { Agent, Message, Move, Reply, Session, Terms } from "../contract.ts";
import { isAgentTurn } from "../runtime/seat.ts";
import type { AgentRegistry, ServedAgent } from "./agent-registry.ts";
import { createUnauthorizedError } from "./auth.ts";
import { BoundedCache } from "./bounded-cache.ts";
import { isOffersAgent } from "./create-agent.ts";
import { HttpError } from "./http-error.ts";
import { abbreviateId, type Logger } from "./logger.ts";
import type { Metrics } from "./metrics.ts";
import { validateInput } from "./request-parsing.ts";
import { OFFERS_MESSAGE } from "./schemas.ts";
import { createSessionLedgerStatements, loadAccounts } from "./session-ledger.ts";
import type { SessionLimits } from "./session-limits.ts";
import { type SessionResult, serializeProgress } from "./session-progress.ts";
import type { SessionTokens } from "./session-token.ts";
import { createEpisodeStatement } from "./storage/learning-store.ts";
import type { LedgerStore } from "./storage/ledger-store.ts";
import { NO_OPERATOR_COLUMNS, type SessionRow, type SessionStore } from "./storage/session-store.ts";

/** A session as of one read or write. Another instance may have advanced it since. */
export interface LoadedSession {
  readonly row: Omit<SessionRow, "state">;
  readonly servedAgent: ServedAgent;
  /** The agent that runs `session`. */
  readonly agent: Agent;
  readonly session: Session;
}

export interface OperatorRequest extends Terms {
  readonly opens: boolean;
  readonly reference?: string;
  readonly idempotencyKey?: string;
  /** The ids of the accounts that the session starts from and changes. */
  readonly counterpart?: string | readonly string[];
}

/** The operator; or a counterpart with a session's token, which is not yet verified, or with the shared token. */
export type Caller = "operator" | { readonly sessionToken: string | undefined };

export interface SessionServiceDependencies {
  /** The agent of new sessions. */
  readonly agentId: string;
  /** Whether the deadline is hidden even for an agent that knows it. */
  readonly hiddenDeadline: boolean;
  readonly registry: AgentRegistry;
  readonly store: SessionStore;
  readonly ledger: LedgerStore;
  readonly limits: SessionLimits;
  readonly tokens: SessionTokens;
  readonly metrics: Metrics;
  readonly logger: Logger;
}

/** A cached session takes up to about 20 kB. An uncached one is read and replayed, which is slower. */
const CACHE_CAPACITY = 10_000;

/**
 * Passes requests to the agents. A change is stored before its response, and only if the stored session is the one
 * that it was computed from. Otherwise the request starts again from the database, so no move is applied twice.
 */
export class SessionService {
  private readonly dependencies: SessionServiceDependencies;
  /** Running sessions. A request removes its entry, so no other request sees a change that is not stored. */
  private readonly cache = new BoundedCache<LoadedSession>(CACHE_CAPACITY);

  constructor(dependencies: SessionServiceDependencies) {
    this.dependencies = dependencies;
  }

  /** Opens a session on the server's own terms, for a counterpart with the shared token. */
  async openSession(opens: boolean): Promise<LoadedSession> {
    return (await this.insertSession({ id: randomUUID(), ...NO_OPERATOR_COLUMNS }, opens)) as LoadedSession;
  }

  /** Opens a session with its own terms and token, or returns the one that has the request's idempotency key. */
  async openOperatorSession({ idempotencyKey, ...request }: OperatorRequest): Promise<LoadedSession> {
    const { agentId, registry, store, ledger, tokens } = this.dependencies;
    const { opens, reference = null, counterpart, ...ownTerms } = request;
    const { agent } = await registry.getAgent(agentId);
    const accounts =
      counterpart === undefined ? undefined : await loadAccounts(ledger, agent, [counterpart].flat());
    const terms = { ...ownTerms, ...(accounts && { accounts }) };
    const id = randomUUID();
    const requestDigest = idempotencyKey === undefined ? null : computeRequestDigest(request);
    const columns = {
      id,
      reference,
      idempotencyKey: idempotencyKey ?? null,
      requestDigest,
      ...tokens.createColumns(id),
    };
    for (;;) {
      const existing =
        idempotencyKey === undefined ? undefined : await store.findSessionByKey(idempotencyKey);
      if (existing?.requestDigest === requestDigest) return this.resumeSession(existing);
      if (existing !== undefined)
        throw new HttpError(
          "conflict",
          `idempotencyKey opened session ${existing.id} with a different request`,
        );
      const opened = await this.insertSession(
        columns,
        opens,
        Object.keys(terms).length > 0 ? terms : undefined,
      );
      if (opened !== undefined) return opened;
    }
  }

  /** Returns what the counterpart may know of a session when it opens. */
  describeOpening({ row, agent, session }: LoadedSession): { id: string; rounds?: number; move?: Move } {
    const isHidden = this.dependencies.hiddenDeadline || agent.hiddenDeadline;
    return { id: row.id, rounds: isHidden ? undefined : session.rounds, move: session.opening };
  }

  /** Applies a move, or repeats the reply to a retry. @param turn The move count that the counterpart expects. */
  async applyMove(id: string, caller: Caller, turn: number, message: Message): Promise<Reply> {
    for (;;) {
      const loaded = this.takeCachedSession(id, caller, turn) ?? (await this.loadSession(id, caller));
      const { session, agent } = loaded;
      if (isOffersAgent(agent)) validateInput("the body", OFFERS_MESSAGE, message);
      if (turn < session.turns) return getOriginalReply(session, turn, message);
      if (turn > session.turns && session.status === "running")
        throw new HttpError(
          "out-of-turn",
          `turn must be ${session.turns}, the number of moves so far; got ${turn}`,
        );
      const [reply, recordDecisions] = this.trackDecisions(agent, () => receiveMove(session, message));
      if (!(await this.saveSession(loaded))) continue;
      recordDecisions();
      this.dependencies.metrics.moves.inc();
      return reply;
    }
  }

  /** Reads a session from the database. One that has been idle too long is first recorded as expired. */
  async loadSession(id: string, caller: Caller): Promise<LoadedSession> {
    const { store, limits } = this.dependencies;
    for (;;) {
      const row = await store.findSession(id);
      if (row === undefined) throw new HttpError("not-found", "there is no such session");
      this.assertAccess(row, caller);
      if (!limits.isIdle(row)) return this.resumeSession(row);
      await this.expireSession(row);
    }
  }

  /** Records a running session as expired, unless it has changed since `row` was read. */
  async expireSession(row: SessionRow): Promise<void> {
    this.cache.takeValue(row.id);
    const loaded = await this.resumeSession(row);
    loaded.session.expire();
    await this.saveSession(loaded);
  }

  async deleteSession(id: string): Promise<void> {
    const { store, logger } = this.dependencies;
    const row = await store.findSession(id);
    if (row?.status === "running")
      throw new HttpError(
        "not-now",
        'cannot delete a session with status "running"; expected an ended session',
      );
    if (row === undefined || !(await store.deleteSession(row)))
      throw new HttpError("not-found", "there is no such session");
    logger.logEvent("info", "session-deleted", getLogFields(row));
  }

  /** Returns `undefined` if the idempotency key is taken. */
  private async insertSession(
    columns: Pick<SessionRow, "id" | keyof typeof NO_OPERATOR_COLUMNS>,
    opens: boolean,
    terms?: Terms,
  ): Promise<LoadedSession | undefined> {
    const { agentId, registry, store, limits, metrics, logger } = this.dependencies;
    const servedAgent = await registry.getAgent(agentId);
    const { agent } = servedAgent;
    const [session, recordDecisions] = this.trackDecisions(agent, () =>
      openAgentSession(agent, opens, terms),
    );
    const createdAt = Date.now();
    const { state, ...progress } = serializeProgress(session, createdAt);
    const row = { ...columns, agentId, createdAt, ...progress };
    if (!(await limits.withCapacity(() => store.insertSession({ ...row, state })))) return undefined;
    recordDecisions();
    metrics.openedSessions.inc();
    logger.logEvent("info", "session-opened", getLogFields(row));
    const loaded = { row, servedAgent, agent, session };
    this.cache.setValue(row.id, loaded);
    return loaded;
  }

  /** Stores a changed session. Returns false if another request has changed it first. */
  private async saveSession(loaded: LoadedSession): Promise<boolean> {
    const { servedAgent, session } = loaded;
    const { learner } = servedAgent;
    const { id, turnCount } = loaded.row;
    const progress = serializeProgress(session, Date.now());
    const { status, updatedAt } = progress;
    const isEpisode = learner !== undefined && status !== "running";
    const effects = status === "running" ? [] : createSessionLedgerStatements(id, session);
    if (isEpisode) effects.push(createEpisodeStatement(servedAgent.id, progress.state));
    if (!(await this.dependencies.store.updateSession(id, turnCount, progress, effects))) return false;
    const row = { ...loaded.row, status, turnCount: progress.turnCount, updatedAt };
    if (status === "running") this.cache.setValue(id, { ...loaded, row });
    else this.recordEnding(row, JSON.parse(progress.result as string));
    // The move is stored, so it must be answered. The next update applies the episode if this one fails.
    if (isEpisode) await learner.updateTable().catch(() => {});
    return true;
  }

  private recordEnding(row: LoadedSession["row"], { payoff, noDealPayoff }: SessionResult): void {
    const { metrics, logger } = this.dependencies;
    const { status, turnCount } = row;
    metrics.endedSessions.inc({ status });
    logger.logEvent("info", "session-ended", { ...getLogFields(row), status, moves: turnCount });
    if (status !== "deal") return;
    metrics.deals.inc();
    metrics.dealValue.observe(payoff);
    metrics.dealGain.observe(payoff - noDealPayoff);
  }

  /** Returns the cached session only for its next turn, where the conditional write detects a stale entry. */
  private takeCachedSession(id: string, caller: Caller, turn: number): LoadedSession | undefined {
    const cached = this.cache.takeValue(id);
    if (cached === undefined) return undefined;
    const { row, agent, servedAgent } = cached;
    this.assertAccess(row, caller);
    const isUsable =
      row.turnCount === turn && agent === servedAgent.agent && !this.dependencies.limits.isIdle(row);
    return isUsable ? cached : undefined;
  }

  private async resumeSession({ state, ...row }: SessionRow): Promise<LoadedSession> {
    const servedAgent = await this.dependencies.registry.getAgent(row.agentId);
    const { agent } = servedAgent;
    return { row, servedAgent, agent, session: agent.resume(JSON.parse(state)) };
  }

  private assertAccess(row: LoadedSession["row"], caller: Caller): void {
    if (caller === "operator") return;
    const { sessionToken } = caller;
    if (
      sessionToken === undefined
        ? row.tokenHash !== null
        : !this.dependencies.tokens.isValidToken(sessionToken, row)
    )
      throw createUnauthorizedError("this session needs its own token, as Authorization: Bearer TOKEN");
  }

  /** Runs `operation`, and returns its result with a function that adds its decisions to the metrics. */
  private trackDecisions<Result>(agent: Agent, operation: () => Result): [Result, () => void] {
    const { decisions, fallbacks } = agent;
    const result = operation();
    const [decisionCount, fallbackCount] = [agent.decisions - decisions, agent.fallbacks - fallbacks];
    const { metrics } = this.dependencies;
    const recordDecisions = (): void => {
      metrics.decisions.inc(decisionCount);
      metrics.fallbacks.inc(fallbackCount);
    };
    return [result, recordDecisions];
  }
}

/** Only the operator sends `terms`, so only the operator can see an error about them. */
function openAgentSession(agent: Agent, opens: boolean, terms: Terms | undefined): Session {
  if (!agent.orders.includes(opens ? "opening" : "answering"))
    throw new HttpError(
      "malformed",
      `this agent only ${opens ? "answers" : "opens"}; send "opens": ${!opens}`,
    );
  try {
    return agent.open({ opens, terms });
  } catch (error) {
    const isTermsError =
      terms !== undefined && error instanceof InputError && !(error instanceof ComponentError);
    throw isTermsError ? new HttpError("malformed", error.message) : error;
  }
}

/** The protocol engine has no access to utilities, so its error details are safe to send to the counterpart. */
function receiveMove(session: Session, message: Message): Reply {
  try {
    return session.receive(message);
  } catch (error) {
    throw error instanceof IllegalMove ? new HttpError(error.reason, error.detail) : error;
  }
}

/** Returns the reply that `message` received when it was first sent. */
function getOriginalReply(session: Session, turn: number, message: Message): Reply {
  const { moves, status, opens } = session;
  if (session.isSameMove(turn, message)) {
    const wasLastMove = turn + 2 >= moves.length && status !== "expired";
    return {
      move: moves[turn + 1],
      status: wasLastMove ? status : "running",
      warnings: moves[turn].warnings,
    };
  }
  const cause = isAgentTurn(opens, turn) ? "was the agent's" : "holds a different move";
  const hint =
    status === "running" ? `the next turn is ${moves.length}` : `the negotiation has ended (${status})`;
  throw new HttpError("turn-taken", `turn ${turn} ${cause}; ${hint}`);
}

/** The digest does not depend on the order of keys. */
function computeRequestDigest(request: object): string {
  const sortKeys = (_key: string, value: unknown): unknown =>
    value instanceof Object && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return hash("sha256", JSON.stringify(request, sortKeys));
}

function getLogFields({ id, agentId, reference }: LoadedSession["row"]): Record<string, string | undefined> {
  return { session: abbreviateId(id), agent: agentId, reference: reference ?? undefined };
}
