// A process that outlives its parent just long enough to clean up after it. See reaper.ts.
// It imports only Node's modules, so it starts quickly.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";

const resources = new Set<number | string>();
for await (const line of createInterface({ input: process.stdin })) {
  const [action, resource] = JSON.parse(line) as ["add" | "delete", number | string];
  resources[action](resource);
}
for (const resource of resources) {
  try {
    if (typeof resource === "number") process.kill(resource, "SIGKILL");
  } catch {
    // The process has already exited.
  }
}
for (const resource of resources)
  if (typeof resource === "string") rmSync(resource, { recursive: true, force: true, maxRetries: 3 });
