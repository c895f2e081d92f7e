import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checkEnv } from "../../envs/core/checker.ts";
import { SCHEDULES } from "../../envs/offers/schedules.ts";
import { formatEnvironmentId, listEnvironments } from "../../envs/registry.ts";
import { Random } from "../../src/random.ts";
import { listBundledScenarios } from "../../training/setup/bundled-scenarios.ts";
import { loadTask, makeEnv } from "../../training/setup/make-env.ts";

const roundNumber = (_: string, value: unknown) =>
  typeof value === "number" ? Number(value.toFixed(4)) : value;
const formatRecord = (record: object) =>
  Object.entries(JSON.parse(JSON.stringify(record, roundNumber)))
    .map(([name, value]) => `${name}: ${value}`)
    .join("; ");

/** Formats one five-round episode of random actions, avoiding terminal actions before the last round. */
async function createPlaythrough(id: string): Promise<string> {
  const env = await makeEnv(id, { rounds: 5 });
  const { labels } = env.actionSpace;
  const random = new Random(0, "playthrough");
  let { observation, info } = env.reset({ seed: 0 });
  const { frame, session } = env.game;
  const { scenario, seat, opponent } = info.pairing;
  const lines = [`${id} on ${scenario}: the learner is ${frame.parties[seat.side]}, against ${opponent}`, ""];
  let printedCount = 0;
  const appendNewEntries = () => {
    const newEntries = env.game.dialogue().slice(printedCount);
    printedCount += newEntries.length;
    lines.push(
      ...newEntries.map(({ speaker, primitive, text }) => `  ${speaker}: ${primitive} ${text}`.trimEnd()),
    );
  };
  const formatObservation = () =>
    `sees     ${formatRecord(env.observationSpace.describe(observation.features))}`;

  appendNewEntries();
  while (info.result === undefined) {
    const { mask } = observation;
    const nonTerminalMask = mask.map(
      (legal, action) => legal && !/^(accept|reject|withdraw|concede)$/.test(labels[action]),
    );
    const action = env.actionSpace.sample(
      random,
      session.round < frame.rounds && nonTerminalMask.includes(true) ? nonTerminalMask : mask,
    );
    lines.push(
      formatObservation(),
      `may      ${labels.filter((_, index) => mask[index]).join(", ")}`,
      `chooses  ${labels[action]}`,
    );
    const step = env.step(action);
    appendNewEntries();
    lines.push(`reward   ${roundNumber("", step.reward)}`, "");
    ({ observation, info } = step);
  }
  return [...lines, formatObservation(), `result   ${formatRecord(info.result)}`, ""].join("\n");
}

describe.each(listEnvironments().map(formatEnvironmentId))("%s", (id) => {
  test("passes checkEnv with default options", async () => {
    const env = await makeEnv(id);
    expect(() => checkEnv(env)).not.toThrow();
  });

  test("copies of a game that step in turn play the episodes of separately loaded games", async () => {
    const seeds = [1, 2, 3];
    const playInTurn = (envs) => {
      const random = new Random(0, "actions");
      const steps = envs.map((env, i) => env.reset({ seed: seeds[i] }));
      return Array.from({ length: 300 }, (_, index) => {
        const i = index % envs.length;
        const { observation, terminated } = steps[i];
        steps[i] = terminated
          ? envs[i].reset()
          : envs[i].step(envs[i].actionSpace.sample(random, observation.mask));
        return structuredClone(steps[i]);
      });
    };
    const { task, reward } = await loadTask(id, {});
    const copies = seeds.map(() =>
      task
        .with({ games: task.games.map((game) => task.createVariant(game, {})) })
        .createEnv(task.createCodec({}), reward),
    );
    expect(playInTurn(copies)).toEqual(playInTurn(await Promise.all(seeds.map(() => makeEnv(id)))));
  });

  // To write or renew one: npx vitest run test/envs/registered.test.ts --update
  test("matches the committed playthrough", async () => {
    const path = `playthroughs/${id}.txt`;
    // Outside CI, vitest silently writes a missing snapshot.
    const isCommitted = existsSync(new URL(path, import.meta.url));
    await expect(await createPlaythrough(id)).toMatchFileSnapshot(path);
    expect(isCommitted, `${path} was missing: read it, and commit it`).toBe(true);
  });
});

test.each(listBundledScenarios())(
  "offers passes the checker on $name, in every variant",
  async ({ name }) => {
    for (const observation of ["default", "paper", "front-bins"]) {
      for (const schedule of Object.keys(SCHEDULES)) {
        const env = await makeEnv("offers", { scenario: name, opponents: "league", observation, schedule });
        expect(() => checkEnv(env, { episodes: 15 })).not.toThrow();
      }
    }
  },
);

test.each([1, 2, 1000])("offers passes the checker over several scenarios, at %d rounds", async (rounds) => {
  const env = await makeEnv("offers", { scenario: "used-car,job-offer", rounds, schedule: "sparse" });
  expect(() => checkEnv(env)).not.toThrow();
});
