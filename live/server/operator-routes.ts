import { z } from "zod";
import type { Policy } from "../../policies/file/policy.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { isAgentTurn } from "../runtime/seat.ts";
import { HttpError } from "./http-error.ts";
import { readCounter } from "./metrics.ts";
import { validateInput } from "./request-parsing.ts";
import { type AppDependencies, createResponse, defineRoute, type Route } from "./route.ts";
import * as schemas from "./schemas.ts";
import type { SessionResult } from "./session-progress.ts";
import type { OperatorRequest } from "./session-service.ts";
import { SESSION_STATUSES } from "./storage/session-store.ts";
import { generateTranscripts } from "./transcripts.ts";

const JSON_LINES_TYPE = "application/jsonl";

/** Creates the operator's routes for sessions. */
export function createSessionRoutes({ sessionService, store, registry, tokens }: AppDependencies): Route[] {
  return [
    defineRoute({
      method: "POST",
      path: "/operator/sessions",
      operationId: "createSession",
      summary: "Open a session with its own terms and token",
      access: "operator",
      body: schemas.OPERATOR_OPEN_REQUEST,
      response: schemas.OPERATOR_OPEN_RESPONSE,
      errorStatuses: [409, 429, 503],
      async handleRequest({ body, context }) {
        const idempotencyKey = resolveIdempotencyKey(
          body.idempotencyKey,
          context.req.header("idempotency-key"),
        );
        const opened = await sessionService.openOperatorSession({
          ...body,
          idempotencyKey,
        } as OperatorRequest);
        return { ...sessionService.describeOpening(opened), token: tokens.deriveToken(opened.row) };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/operator/sessions",
      operationId: "listSessions",
      summary: "List sessions in the order of their last changes",
      access: "operator",
      query: schemas.LIST_QUERY,
      response: schemas.LIST_RESPONSE,
      errorStatuses: [503],
      async handleRequest({ query: { status, reference, limit, cursor } }) {
        const filter = { statuses: status === undefined ? SESSION_STATUSES : [status], reference };
        // One extra session shows whether there is a next page.
        const rows = await store.listSessions(filter, limit + 1, cursor);
        const sessions = rows.slice(0, limit).map((row) => ({
          id: row.id,
          status: row.status,
          updatedAt: formatTime(row.updatedAt),
          reference: row.reference ?? undefined,
          ...(JSON.parse(row.result ?? "{}") as Partial<SessionResult>),
        }));
        return { sessions, next: rows.length > limit ? schemas.formatCursor(rows[limit - 1]) : null };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/operator/sessions/:id",
      operationId: "explainSession",
      summary: "See why the agent moved as it did",
      access: "operator",
      response: schemas.OPERATOR_SESSION_RESPONSE,
      errorStatuses: [503],
      async handleRequest({ id, caller }) {
        const { row, session } = await sessionService.loadSession(id, caller);
        const { moves, status, opens, rounds, payoff = null, noDealPayoff } = session;
        return {
          opens,
          rounds,
          agent: row.agentId,
          reference: row.reference ?? undefined,
          terms: session.terms,
          createdAt: formatTime(row.createdAt),
          updatedAt: formatTime(row.updatedAt),
          moves,
          status,
          payoff,
          noDealPayoff,
          explanations: [...moves.keys()].flatMap((turn) =>
            isAgentTurn(opens, turn) ? (session.explain(turn) ?? []) : [],
          ),
        };
      },
    }),
    defineRoute({
      method: "DELETE",
      path: "/operator/sessions/:id",
      operationId: "deleteSession",
      summary: "Delete an ended session",
      access: "operator",
      response: z.strictObject({ id: z.string() }),
      errorStatuses: [409, 503],
      async handleRequest({ id }) {
        await sessionService.deleteSession(id);
        return { id };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/operator/transcripts",
      operationId: "exportTranscripts",
      summary: "Download the ended sessions, as the transcripts that negym fit reads",
      access: "operator",
      query: schemas.TRANSCRIPTS_QUERY,
      response: JSON_LINES_TYPE,
      errorStatuses: [503],
      async handleRequest({ query: { status } }) {
        // Once the response has begun, a failure can only cut it off.
        await store.readCounts();
        const statuses =
          status === undefined ? SESSION_STATUSES.filter((other) => other !== "running") : [status];
        const chunks = ReadableStream.from(generateTranscripts(store, registry, statuses));
        return createResponse(chunks.pipeThrough(new TextEncoderStream()), JSON_LINES_TYPE);
      },
    }),
  ];
}

/** Creates the operator's routes for the state of the server. */
export function createMonitoringRoutes({
  store,
  storage,
  registry,
  agentId,
  metrics,
}: AppDependencies): Route[] {
  return [
    defineRoute({
      method: "GET",
      path: "/operator/stats",
      operationId: "stats",
      summary: "Read the server's counts",
      access: "operator",
      response: schemas.STATS_RESPONSE,
      errorStatuses: [503],
      async handleRequest() {
        const { running, ...endedCounts } = await store.readCounts();
        const { agent, learner } = await registry.getAgent(agentId);
        await learner?.updateTable();
        const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
        return {
          running,
          ended: Object.values(endedCounts).reduce((sum, count) => sum + count),
          deals: endedCounts.deal,
          moves: await readCounter(metrics.moves),
          decisions: await readCounter(metrics.decisions),
          fallbacks: await readCounter(metrics.fallbacks),
          fallback: agent.fallback,
          agent: agentId,
          learned: learner?.episodeCount ?? 0,
          cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
          peakMemory: 1024 * maxRSS,
        };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/operator/policy",
      operationId: "policy",
      summary: "Download an agent's current policy",
      access: "operator",
      query: schemas.POLICY_QUERY,
      response: "application/json",
      errorStatuses: [404, 503],
      async handleRequest({ query }) {
        const servedAgent = await registry.getAgent(query.agent ?? agentId);
        if (servedAgent.isHeuristic)
          throw new HttpError("not-found", "the agent is a heuristic, so it has no policy");
        await servedAgent.learner?.updateTable();
        return createResponse(formatPolicy(servedAgent.agent.toPolicy() as Policy), "application/json");
      },
    }),
    defineRoute({
      method: "GET",
      path: "/metrics",
      operationId: "metrics",
      summary: "Read the metrics in the Prometheus text format",
      access: "operator",
      response: "text/plain",
      async handleRequest() {
        // The other metrics matter most while the database is down.
        const counts = await storage
          .checkHealth()
          .then(() => store.readCounts())
          .catch(() => undefined);
        metrics.storageUp.set(Number(counts !== undefined));
        metrics.storedSessions.reset();
        for (const [status, count] of Object.entries(counts ?? {}))
          metrics.storedSessions.set({ status }, count);
        metrics.residentMemory.set(process.memoryUsage.rss());
        return createResponse(await metrics.registry.metrics(), metrics.registry.contentType);
      },
    }),
  ];
}

function resolveIdempotencyKey(
  bodyKey: string | undefined,
  headerKey: string | undefined,
): string | undefined {
  if (headerKey === undefined) return bodyKey;
  if (bodyKey !== undefined && bodyKey !== headerKey)
    throw new HttpError(
      "malformed",
      "idempotencyKey must equal the Idempotency-Key header, if both are sent",
    );
  return validateInput("the Idempotency-Key header", schemas.LABEL, headerKey);
}

function formatTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
