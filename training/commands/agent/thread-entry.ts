// Runs the agent of `negym agent`. `workerData` has its name and plugins. Each message is a request line, or null after the last.
import { on } from "node:events";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { InputError } from "../../../src/errors.ts";
import { catchInputErrorAsync } from "../../../src/scenarios/candidates.ts";
import type { ProtocolResponse } from "../../external/protocol.ts";
import { loadPlugins } from "../../setup/plugins.ts";
import { ProtocolAgent } from "../agent.ts";

export type AgentEvent =
  | { readonly kind: "loaded" | "finished" }
  | { readonly kind: "warning" | "failed"; readonly message: string }
  | { readonly kind: "response"; readonly response: ProtocolResponse };

const port = parentPort as MessagePort;
const postEvent = (event: AgentEvent): void => port.postMessage(event);

const agent = await catchInputErrorAsync(async () => {
  await loadPlugins(workerData.plugins);
  return ProtocolAgent.load(workerData.name, (message) => postEvent({ kind: "warning", message }));
});
if (agent instanceof InputError) {
  postEvent({ kind: "failed", message: agent.message });
} else {
  postEvent({ kind: "loaded" });
  for await (const [line] of on(port, "message")) {
    if (line === null) break;
    postEvent({ kind: "response", response: await agent.handleLine(line) });
  }
  postEvent({ kind: "finished" });
}
