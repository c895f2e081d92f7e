import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionOptions } from "node:tls";
import { Redis } from "ioredis";
import { getErrorMessage, InputError } from "../../../../src/errors.ts";
import { PACKAGE_VERSION } from "../../../support/package.ts";
import type { Checkpoint, Job } from "../../job.ts";

/** Two package versions might compute different results, so each version has a separate queue. */
export const QUEUE_NAME = `negym-${PACKAGE_VERSION}`;

/** What the queue holds for a job. */
export interface QueuePayload {
  readonly job: Job;
  /** The latest checkpoint. The worker that takes the job resumes from it. */
  readonly from?: Checkpoint;
}

export interface QueueConnection {
  readonly redis: Redis;
  /** The queue's name in messages: its address without the password. */
  readonly name: string;
  /** Whether the server denies `INFO`, which BullMQ's version check needs. The ACL rule `-@dangerous` does. */
  readonly skipVersionCheck: boolean;
}

const CONNECT_TIMEOUT_SECONDS = 5;

/** Connects, or throws `InputError`. Afterwards the client reconnects automatically, and commands wait for it. */
export async function connectToQueue(address: string): Promise<QueueConnection> {
  const url = parseAddress(address);
  const name = `the queue at ${url.host}`;
  const redis = new Redis(address, {
    tls: createTlsOptions(url),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (attemptCount) => Math.min(100 * attemptCount, 1000),
  });
  let skipVersionCheck = false;
  const initializeConnection = async (): Promise<void> => {
    await redis.connect();
    skipVersionCheck = await redis.info("server").then(
      () => false,
      () => true,
    );
  };
  const connectionError = await Promise.race([
    new Promise((resolve) => redis.on("error", resolve)),
    initializeConnection().catch((error) => error),
    sleep(1000 * CONNECT_TIMEOUT_SECONDS, new Error(`no reply in ${CONNECT_TIMEOUT_SECONDS} seconds`), {
      ref: false,
    }),
  ]);
  if (connectionError === undefined) return { redis, name, skipVersionCheck };
  redis.disconnect();
  throw new InputError(
    `${name} cannot be reached: ${connectionError.code ?? getErrorMessage(connectionError)}`,
  );
}

/** Checks whether the server replies to a ping within the connection timeout. An error reply counts. */
export async function isResponsive(redis: Redis): Promise<boolean> {
  if (redis.status !== "ready") return false;
  const reply = redis
    .ping()
    .catch(() => {})
    .then(() => true);
  return Promise.race([reply, sleep(1000 * CONNECT_TIMEOUT_SECONDS, false, { ref: false })]);
}

/** Checks whether the server still has a job's payload. BullMQ returns `{}` as the data of an evicted job. */
export function hasPayload(entry: { readonly data: Partial<QueuePayload> } | undefined): boolean {
  return entry?.data.job !== undefined;
}

/** Creates the TLS options explicitly: ioredis recognises only a lower-case `rediss://`, and sends no server name. */
function createTlsOptions({ protocol, hostname }: URL): ConnectionOptions | undefined {
  if (protocol !== "rediss:") return undefined;
  // RFC 6066 allows neither an IP address nor a trailing dot in the server name.
  const isIpAddress = hostname.startsWith("[") || isIP(hostname) !== 0;
  return isIpAddress ? {} : { servername: hostname.toLowerCase().replace(/\.$/, "") };
}

/** Validates `address`, which may contain a password and so never appears in a message. */
function parseAddress(address: string): URL {
  // An unescaped delimiter in a password would otherwise start the path, and part of the password become the host.
  const isWellFormed = /^rediss?:\/\/(([^%/?#]|%[0-7][\da-f])*@)?[^@/?#]+(\/\d*)?$/i.test(address);
  if (isWellFormed && URL.canParse(address)) return new URL(address);
  throw new InputError(
    "the queue's address must look like redis://:PASSWORD@HOST:PORT, with any % / ? or # in the password percent-encoded",
  );
}
