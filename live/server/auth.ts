// Authentication and cross-site request protection.
import { hash, timingSafeEqual } from "node:crypto";
import { isIPv4 } from "node:net";
import type { HonoRequest, MiddlewareHandler } from "hono";
import { formatValue, InputError } from "../../src/errors.ts";
import { HttpError } from "./http-error.ts";

export interface Credentials {
  /** The token that counterparts send as `Authorization: Bearer ...`. Required unless the host is loopback. */
  readonly token?: string;
  /** The token for the operator's routes, which are disabled without it. */
  readonly operatorToken?: string;
}

/** Throws an `InputError` if the credentials would not protect `host`. Error messages never contain a token. */
export function checkCredentials({ token, operatorToken }: Credentials, host?: string): void {
  for (const [name, secret] of Object.entries({ token, "operator token": operatorToken })) {
    if (secret !== undefined && !/^[!-~]+$/.test(secret))
      throw new InputError(`the ${name} must be printable ASCII without spaces, and not empty`);
  }
  if (token !== undefined && token === operatorToken)
    throw new InputError("the operator token must differ from the token that counterparts hold");
  if (token === undefined && host !== undefined && !isLoopback(host))
    throw new InputError(
      `host ${formatValue(host)} is not loopback, so it needs a token; set NEGYM_TOKEN or --token`,
    );
}

/** Returns the request's bearer token, or "" if it has none. */
export function getBearerToken(request: HonoRequest): string {
  return /^Bearer +(\S+)$/i.exec(request.header("authorization") ?? "")?.[1] ?? "";
}

/** Compares in constant time. Digests have a fixed length, so the time does not reveal a length either. */
export function isSameSecret(received: string, expected: string): boolean {
  return timingSafeEqual(hash("sha256", received, "buffer"), hash("sha256", expected, "buffer"));
}

/** Creates the error for a missing or wrong token. */
export function createUnauthorizedError(message: string): HttpError {
  return new HttpError("unauthorized", message, { "www-authenticate": "Bearer" });
}

/** Throws an `HttpError` unless the request has the bearer token `expected`. */
export function assertBearerToken(request: HonoRequest, expected: string): void {
  const received = getBearerToken(request);
  if (isSameSecret(received, expected)) return;
  throw createUnauthorizedError(
    received === "" ? "send a token as Authorization: Bearer TOKEN" : "the token is wrong for this route",
  );
}

/**
 * Protects a loopback server that has no token from web pages in a local browser: rejects cross-origin requests by
 * their `Origin` header, and DNS rebinding by the `Host` header.
 * @returns The error to respond with, if any.
 */
export function checkLocalRequest(request: HonoRequest): HttpError | undefined {
  const host = request.header("host") ?? new URL(request.url).host;
  const origin = request.header("origin");
  if (!isLoopback(host.replace(/:\d+$/, "")))
    return new HttpError("cross-site", "without a token, the Host must be localhost or a loopback address");
  if (origin !== undefined && origin !== `http://${host}`)
    return new HttpError("cross-site", "without a token, requests from other web origins are refused");
  return undefined;
}

/** Applies `checkLocalRequest` as middleware. */
export const requireLocalRequest: MiddlewareHandler = async ({ req }, next) =>
  checkLocalRequest(req)?.toResponse() ?? next();

function isLoopback(host: string): boolean {
  return isIPv4(host) ? host.startsWith("127.") : ["localhost", "::1", "[::1]"].includes(host.toLowerCase());
}
