import { expect, test } from "vitest";
import { LiveAgent } from "../../../live/index.ts";
import { AgentRegistry } from "../../../live/server/agent-registry.ts";
import { Logger } from "../../../live/server/logger.ts";
import { SNAPSHOT_INTERVAL } from "../../../live/server/shared-learner.ts";
import { createEpisodeStatement } from "../../../live/server/storage/learning-store.ts";
import { openDatabase } from "../../../live/server/storage/open-database.ts";
import { migrateSchema } from "../../../live/server/storage/schema.ts";
import { Storage } from "../../../live/server/storage/storage.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import { ACCEPT, EMPTY_POLICY, SCENARIO } from "./fixtures.ts";
import { defineInstanceTests } from "./instances.ts";

defineInstanceTests(createTemporaryDirectoryFactory());

test("a snapshot replaces old episodes, and an instance that lags behind it loads the snapshot", async () => {
  const storage = new Storage(await openDatabase(":memory:", "exclusive"));
  await migrateSchema(storage);
  const registries = [0, 1].map(() => new AgentRegistry(storage, { learn: true }, new Logger({})));
  const agent = new LiveAgent(EMPTY_POLICY, SCENARIO);
  const id = await registries[0].saveAgent({ policy: EMPTY_POLICY, scenario: SCENARIO }, agent);
  await registries[0].startLearning(id, EMPTY_POLICY, undefined);
  const [leading, lagging] = await Promise.all(registries.map((registry) => registry.getAgent(id)));
  const session = agent.open({ opens: true });
  session.receive(ACCEPT);
  const episode = createEpisodeStatement(id, JSON.stringify(session));
  for (const episodeCount of [SNAPSHOT_INTERVAL, 3]) {
    await storage.commitWrite("", { effects: Array(episodeCount).fill(episode) });
    await leading.learner?.updateTable();
  }
  const [oldest] = await registries[0].learningStore.listEpisodes(id, 0, 1);
  expect(oldest.position).toBeGreaterThan(1);
  await lagging.learner?.updateTable();
  expect(lagging.learner?.episodeCount).toBe(SNAPSHOT_INTERVAL + 3);
  expect(lagging.agent.toPolicy().table).toEqual(leading.agent.toPolicy().table);
  await storage.close();
});
