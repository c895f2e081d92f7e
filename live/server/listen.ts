import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { assertIntegerInRange, formatValue, InputError } from "../../src/errors.ts";

export interface Address {
  /** @defaultValue "127.0.0.1" */
  readonly host?: string;
  /** 0 selects a free port. */
  readonly port: number;
}

export interface Listener {
  readonly url: string;
  readonly port: number;
  /** Stops listening, and resolves when all in-flight requests have been answered. */
  close(): Promise<void>;
}

/** The time allowed for a client to send a request. */
const REQUEST_TIMEOUT_MS = 30_000;
/** Longer than the usual 60 s of proxies, so that the proxy closes the connection first. */
const KEEP_ALIVE_TIMEOUT_MS = 65_000;
/** At shutdown, connections still open after this time are closed. */
const SHUTDOWN_TIMEOUT_MS = 3_000;

const LISTEN_ERROR_MESSAGES: Readonly<Record<string, string>> = {
  EADDRINUSE: "the port is in use; choose another, or 0 for a free one",
  EACCES: "no permission to use the port",
  EADDRNOTAVAIL: "this machine has no such address",
};

/**
 * Serves `app` over HTTP. `Bindings` is a parameter so that the package's types do not need Node's.
 * @throws InputError if the address cannot be bound.
 */
export async function startListening<Bindings>(
  app: { readonly fetch: (request: Request, bindings: Bindings) => Response | Promise<Response> },
  { host = "127.0.0.1", port }: Address,
): Promise<Listener> {
  assertIntegerInRange("port", port, 0, 65_535);
  const server = createServer(
    { requestTimeout: REQUEST_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_TIMEOUT_MS },
    // By default the adapter replaces the host program's global `Request` and `Response`.
    getRequestListener((request, bindings) => app.fetch(request, bindings as Bindings), {
      overrideGlobalObjects: false,
    }),
  );
  await once(server.listen({ host, port, backlog: 4096 }), "listening").catch(({ code }) => {
    throw new InputError(
      `cannot listen on ${formatValue(host)}, port ${port}: ${LISTEN_ERROR_MESSAGES[code] ?? code}`,
    );
  });
  const bound = server.address() as AddressInfo;
  return {
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    port: bound.port,
    async close() {
      // A busy client would otherwise keep its connection alive.
      server.prependListener("request", (_, response) => response.setHeader("connection", "close"));
      const idleTimer = setInterval(() => server.closeIdleConnections(), 20);
      const shutdownTimer = setTimeout(() => server.closeAllConnections(), SHUTDOWN_TIMEOUT_MS);
      await new Promise((resolve) => server.close(resolve));
      clearInterval(idleTimer);
      clearTimeout(shutdownTimer);
    },
  };
}
