import { mkdtempSync, rmSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { OffersGame } from "../../envs/offers/game.ts";
import { registerEnvironment } from "../../envs/registry.ts";
import { LiveAgent, OFFERS_ADAPTER } from "../../live/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { exportPolicy } from "../../training/commands/deploy/export.ts";
import { serveFiles } from "../../training/commands/deploy/serve.ts";
import { train } from "../../training/commands/train.ts";
import { loadScenario } from "../../training/setup/scenario-loader.ts";
import { LEARNER } from "../training/fixtures.ts";
import { startService } from "./server/fixtures.ts";

/** Ignores the stored observation name, so that the built-in codec cannot load the policy. */
function createCodec(settings) {
  const codec = OFFERS_ADAPTER.createCodec({ ...settings, observation: "paper", schedule: "every-round" });
  return {
    ...codec,
    attach: (view) => codec.attach(view),
    settings: { ...codec.settings, observation: "custom" },
  };
}

const DEFINITION = {
  summary: "alternating offers with a custom observation",
  defaults: { scenario: "used-car", rounds: 10, episodes: 300 },
  opponentSet: "offers",
  createGame: (scenario, rounds) => new OffersGame(scenario, rounds),
  createCodec,
};
registerEnvironment("custom", 1, async () => ({ ...DEFINITION, live: async () => OFFERS_ADAPTER }));
registerEnvironment("offline", 1, async () => DEFINITION);

const { scenario } = await loadScenario("used-car");
const {
  policies: [policy],
} = await train({
  ...LEARNER,
  env: "custom",
  opponents: "linear",
  episodes: 300,
  seeds: 1,
  sessions: 1,
  save: false,
});

test("a registered environment's policy is trained, saved, loaded and served", async () => {
  const directory = mkdtempSync(join(tmpdir(), "negym-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "policy.json");
  await writeFile(path, formatPolicy(policy));
  const server = await serveFiles({ policy: path, port: 0, learn: true, data: directory });
  onTestFinished(server.close);
  const response = await fetch(`${server.url}/sessions`, { method: "POST", body: '{"opens":true}' });

  const agent = new LiveAgent(policy, scenario, {
    adapter: { ...OFFERS_ADAPTER, environmentId: "custom-v1", createCodec },
  });
  expect((await response.json()).move).toEqual(agent.open({ opens: true }).opening);
  expect([agent.decisions, agent.fallbacks]).toEqual([1, 0]);
});

test("a policy is rejected where its environment's adapter is unavailable", async () => {
  expect(() => new LiveAgent(policy, scenario)).toThrow(
    'environment is "custom-v1", but this live agent plays "offers-v1"',
  );
  await expect(exportPolicy(policy, { format: "module" })).rejects.toThrow('environment is "custom-v1"');
  await expect(startService({ policy: { ...policy, environment: "offline-v1" }, scenario })).rejects.toThrow(
    'environment is "offline-v1"',
  );
});
