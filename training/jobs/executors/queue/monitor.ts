import { InputError } from "../../../../src/errors.ts";
import type { QueueConnection } from "./connection.ts";

const OUTAGE_TIMEOUT_SECONDS = 60;
/** An open connection is reported after this many seconds without a reply. A closed one is reported at once. */
const NOTICE_DELAY_SECONDS = 5;

/**
 * Pings the server every second, because a stopped server keeps its connections open. Any received byte counts as a
 * reply, so a ping that waits behind large jobs is no outage.
 * @param notify Called once for each outage.
 * @param onTimeout Called when an outage has lasted `OUTAGE_TIMEOUT_SECONDS`.
 * @returns A function that stops the monitoring.
 */
export function monitorConnection(
  { redis, name }: QueueConnection,
  notify: (notice: string) => void,
  onTimeout: (error: InputError) => void,
): () => void {
  let previousByteCount = 0;
  let outageSeconds = 0;
  let isReported = false;
  const timer = setInterval(() => {
    const isReady = redis.status === "ready";
    const hasReplied = isReady && redis.stream.bytesRead !== previousByteCount;
    previousByteCount = redis.stream.bytesRead;
    // An error reply also shows that the server is running.
    if (isReady) redis.ping().catch(() => {});
    outageSeconds = hasReplied ? 0 : outageSeconds + 1;
    if (hasReplied) isReported = false;
    else if (!isReported && (!isReady || outageSeconds >= NOTICE_DELAY_SECONDS)) {
      isReported = true;
      notify(`${name} is not responding; waiting up to ${OUTAGE_TIMEOUT_SECONDS} seconds`);
    }
    if (outageSeconds === OUTAGE_TIMEOUT_SECONDS)
      onTimeout(new InputError(`${name} has not answered for ${OUTAGE_TIMEOUT_SECONDS} seconds`));
  }, 1000);
  return () => clearInterval(timer);
}
