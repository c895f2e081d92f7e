import { SessionRunner } from "../../envs/core/session-runner.ts";
import { MarketGame } from "../../envs/market/game.ts";
import { NEGOTIATOR } from "../../envs/market/model/messages.ts";
import type { MarketScenario } from "../../envs/market/model/scenario.ts";
import type { MarketMove } from "../../live/market/index.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { InputResolver } from "../../training/setup/input-resolver.ts";
import type { AnyGame } from "../../training/setup/task.ts";

const sources = await InputResolver.create({ env: "market" });
const [mixed] = await sources.resolveAgents("mixed");

export async function loadMarketScenario(name: string): Promise<MarketScenario> {
  return (await sources.resolveScenarios(name))[0] as MarketScenario;
}

/** Plays a run against simulated partners, and returns the messages to send to a live agent. */
export async function simulateRun(policy: Policy, scenario: string, seed: number) {
  const game = new MarketGame(await loadMarketScenario(scenario), policy.frame.rounds);
  new SessionRunner(game as AnyGame).runSession(
    game.seats[0],
    sources.createPolicyAgent("policy", policy),
    mixed,
    seed,
  );
  const moves: MarketMove[] = JSON.parse(JSON.stringify(game.session.log.slice(0, game.session.turns)));
  const receivedMessages = moves.filter(
    ({ primitive }, turn) => turn % 2 !== NEGOTIATOR && primitive !== "Acknowledge",
  );
  return { game, moves, receivedMessages };
}
