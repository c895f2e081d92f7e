import type { Message } from "../../src/protocol/frame.ts";
import type { HeuristicSet } from "./heuristic-set.ts";

/** Lazy loaders, keyed by environment name. */
const HEURISTIC_LOADERS = new Map<string, () => Promise<HeuristicSet<unknown, Message>>>([
  ["offers", async () => (await import("./offers/index.ts")).LEAGUE],
  ["authority", async () => (await import("./authority/index.ts")).HEURISTICS],
  ["mediation", async () => (await import("./mediation/index.ts")).HEURISTICS],
  ["barter", async () => (await import("./barter/index.ts")).HEURISTICS],
  ["split", async () => (await import("./split/index.ts")).HEURISTICS],
  ["debate", async () => (await import("./debate/index.ts")).HEURISTICS],
  ["market", async () => (await import("./market/index.ts")).HEURISTICS],
  ["persuasion", async () => (await import("./persuasion/index.ts")).HEURISTICS],
]);

/** Loads the heuristics of `environment`. Any other name has none. */
export async function loadHeuristics(environment: string): Promise<HeuristicSet<unknown, Message>> {
  return (await HEURISTIC_LOADERS.get(environment)?.()) ?? { entries: [], groups: {} };
}
