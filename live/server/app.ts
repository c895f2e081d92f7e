import type { ServerResponse } from "node:http";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { assertBearerToken, type Credentials, checkLocalRequest, getBearerToken } from "./auth.ts";
import { createCounterpartRoutes } from "./counterpart-routes.ts";
import { HTTP_STATUS_BY_REASON, HttpError } from "./http-error.ts";
import { createLedgerRoutes } from "./ledger-routes.ts";
import { abbreviateId, formatErrorOrigin, type Logger } from "./logger.ts";
import { createMonitoringRoutes, createSessionRoutes } from "./operator-routes.ts";
import { waitForRequestBatch } from "./request-batching.ts";
import { parseBody, parseQuery } from "./request-parsing.ts";
import { type Access, type AppDependencies, createResponse, type Route } from "./route.ts";
import type { Caller } from "./session-service.ts";
import { getTokenSessionId } from "./session-token.ts";
import { StorageError } from "./storage/storage.ts";

/** Passed to `app.fetch` when no other middleware can see the response. */
export interface DirectBindings {
  /** Writing to it saves the web stream of a `Response`, which costs more than a move. */
  readonly directResponse: ServerResponse;
}

/** Creates the application. The operator's routes exist only if there is an operator token. */
export function createApp(dependencies: AppDependencies): Hono {
  const routes = createCounterpartRoutes(dependencies, () => routes);
  if (dependencies.operatorToken !== undefined)
    routes.push(
      ...createSessionRoutes(dependencies),
      ...createLedgerRoutes(dependencies),
      ...createMonitoringRoutes(dependencies),
    );
  const app = new Hono();
  for (const [path, pathRoutes] of Map.groupBy(routes, (route) => route.path)) {
    for (const route of pathRoutes)
      app.on(route.method, path, (context) => runRoute(route, context, dependencies));
    const allow = pathRoutes.map(({ method }) => method).join(", ");
    app.all(path, () => new HttpError("wrong-method", `this route takes ${allow}`, { allow }).toResponse());
  }
  return app.notFound(() =>
    new HttpError("not-found", "there is no such route; see /openapi.json").toResponse(),
  );
}

async function runRoute(route: Route, context: Context, dependencies: AppDependencies): Promise<Response> {
  const { metrics, logger } = dependencies;
  const startTime = performance.now();
  const id = context.req.param("id") ?? "";
  let code = 200;
  try {
    await waitForRequestBatch();
    const caller = authenticateCaller(route.access, context, dependencies);
    const body = route.body && (await parseBody(context, route.body));
    const query = route.query && parseQuery(context, route.query);
    const result = await route.handleRequest({ context, caller, id, body, query });
    return result instanceof Response ? result : sendJson(context, result);
  } catch (cause) {
    const error = convertError(cause, route, context, logger);
    code = HTTP_STATUS_BY_REASON[error.reason];
    return error.toResponse();
  } finally {
    const milliseconds = performance.now() - startTime;
    const operation = route.operationId;
    metrics.requestDuration.observe({ operation, code }, milliseconds / 1000);
    const session = abbreviateId(id) || undefined;
    logger.logEvent("debug", "request", { operation, code, session, milliseconds: Math.round(milliseconds) });
  }
}

/** Throws an `HttpError` unless the request may call a route. `SessionService` verifies a session's token. */
function authenticateCaller(access: Access, { req }: Context, { token, operatorToken }: Credentials): Caller {
  if (access === "operator") {
    assertBearerToken(req, operatorToken as string);
    return "operator";
  }
  if (access === "session") {
    const sessionToken = getBearerToken(req);
    const id = getTokenSessionId(sessionToken);
    if (id !== undefined && id === (req.param("id") ?? id)) return { sessionToken };
  }
  if (access !== "public") {
    if (token !== undefined) assertBearerToken(req, token);
    const error = token === undefined && checkLocalRequest(req);
    if (error) throw error;
  }
  return { sessionToken: undefined };
}

function sendJson({ env, req }: Context, body: unknown): Response {
  const json = JSON.stringify(body);
  const response = (env as Partial<DirectBindings> | undefined)?.directResponse;
  if (response === undefined || req.method !== "POST") return createResponse(json, "application/json");
  response.writeHead(200, {
    "content-type": "application/json",
    "cache-control": "no-store",
    "content-length": Buffer.byteLength(json),
  });
  response.end(json);
  return RESPONSE_ALREADY_SENT;
}

/** Only the message of an `HttpError` is safe to send. */
function convertError(error: unknown, { operationId }: Route, { req }: Context, logger: Logger): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof StorageError)
    return new HttpError("unavailable", "the storage is unavailable; send the same request again", {
      "retry-after": "1",
    });
  if (!req.raw.signal.aborted)
    logger.logEvent("error", "request-failed", { operation: operationId, error: formatErrorOrigin(error) });
  return new HttpError("internal", "internal server error; the cause is in the server's log");
}
