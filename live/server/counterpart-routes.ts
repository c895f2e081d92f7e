import { z } from "zod";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import type { Message } from "../contract.ts";
import { isOffersAgent } from "./create-agent.ts";
import { createOpenApiDocument } from "./openapi.ts";
import { type AppDependencies, defineRoute, type Route } from "./route.ts";
import { MOVE_REQUEST, MOVE_RESPONSE, OPEN_REQUEST, OPEN_RESPONSE, SESSION_RESPONSE } from "./schemas.ts";
import { getTokenSessionId } from "./session-token.ts";

/** Creates the routes outside /operator. @param getAllRoutes Returns the routes that /openapi.json describes. */
export function createCounterpartRoutes(dependencies: AppDependencies, getAllRoutes: () => Route[]): Route[] {
  const { sessionService, registry, agentId, storage, token } = dependencies;
  return [
    defineRoute({
      method: "GET",
      path: "/health",
      operationId: "health",
      summary: "See if the server takes moves",
      access: "public",
      response: z.strictObject({ status: z.literal("ok") }),
      errorStatuses: [503],
      async handleRequest() {
        await storage.checkHealth();
        return { status: "ok" as const };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/openapi.json",
      operationId: "describe",
      summary: "Read this description, for the scenario of the token's session if it has one",
      access: "session",
      response: z.unknown(),
      errorStatuses: [404, 503],
      async handleRequest({ caller }) {
        const id = caller === "operator" ? undefined : getTokenSessionId(caller.sessionToken ?? "");
        const { scenario, agent } = await (id === undefined
          ? registry.getAgent(agentId)
          : (await sessionService.loadSession(id, caller)).servedAgent);
        const { name, attributes } = scenario as Pick<Scenario, "name"> & Partial<Scenario>;
        return createOpenApiDocument(
          { name, attributes, side: agent.side, isOffers: isOffersAgent(agent) },
          getAllRoutes(),
          token !== undefined,
        );
      },
    }),
    defineRoute({
      method: "POST",
      path: "/sessions",
      operationId: "openSession",
      summary: "Open a session",
      access: "counterpart",
      body: OPEN_REQUEST,
      response: OPEN_RESPONSE,
      errorStatuses: [429, 503],
      handleRequest: async ({ body }) =>
        sessionService.describeOpening(await sessionService.openSession(body.opens)),
    }),
    defineRoute({
      method: "GET",
      path: "/sessions/:id",
      operationId: "readSession",
      summary: "Read a session's moves",
      access: "session",
      response: SESSION_RESPONSE,
      errorStatuses: [503],
      async handleRequest({ id, caller }) {
        const { moves, status } = (await sessionService.loadSession(id, caller)).session;
        return { moves, status };
      },
    }),
    defineRoute({
      method: "POST",
      path: "/sessions/:id/moves",
      operationId: "move",
      summary: "Make a move, and get the agent's answer",
      access: "session",
      body: MOVE_REQUEST,
      response: MOVE_RESPONSE,
      errorStatuses: [409, 503],
      async handleRequest({ id, caller, body: { turn, ...fields } }) {
        const message: object = Object.values(fields).includes(null)
          ? Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null))
          : fields;
        const { move, status, warnings } = await sessionService.applyMove(
          id,
          caller,
          turn,
          message as Message,
        );
        return { move, status, warnings };
      },
    }),
  ];
}
