import type { Context } from "hono";
import type { z } from "zod";
import type { Credentials } from "./auth.ts";
import type { Caller, SessionService, SessionServiceDependencies } from "./session-service.ts";
import type { Storage } from "./storage/storage.ts";

export interface AppDependencies extends SessionServiceDependencies, Credentials {
  readonly sessionService: SessionService;
  readonly storage: Storage;
}

/**
 * Who may call a route: anyone; a counterpart with the shared token; a counterpart with that or a session's token;
 * or the operator. Only the operator's routes may reveal a utility, a hidden deadline or the reason for a move.
 */
export type Access = "public" | "counterpart" | "session" | "operator";

export interface RouteRequest<Body, Query> {
  readonly context: Context;
  readonly caller: Caller;
  /** The path's `:id`, if it has one. */
  readonly id: string;
  readonly body: Body;
  readonly query: Query;
}

/** One operation. The router and the OpenAPI description are both generated from these. */
export interface Route<Body = unknown, Query = unknown, Result = unknown> {
  readonly method: "GET" | "POST" | "DELETE";
  readonly path: string;
  readonly operationId: string;
  readonly summary: string;
  readonly access: Access;
  readonly body?: z.ZodType<Body>;
  readonly query?: z.ZodType<Query>;
  /** The schema of a JSON result, or the media type of a `Response`. */
  readonly response: z.ZodType<Result> | string;
  /** The statuses of errors, apart from those that `access`, `body`, `query` and an `:id` imply. */
  readonly errorStatuses?: readonly (404 | 409 | 429 | 503)[];
  handleRequest(request: RouteRequest<Body, Query>): Promise<NoInfer<Result> | Response>;
}

/** Checks a route's handler against its schemas. */
export function defineRoute<Body, Query, Result = never>(route: Route<Body, Query, Result>): Route {
  return route;
}

/** Creates a response that no cache may store. */
export function createResponse(body: string | ReadableStream, mediaType: string): Response {
  return new Response(body, { headers: { "content-type": mediaType, "cache-control": "no-store" } });
}
