import { expect, test, vi } from "vitest";
import { createLaneTrainer, runBatches } from "./lane-fixtures.ts";

const JOB = { scenario: "used-car,job-offer", opponents: "linear", rounds: 2 };

test.each([
  [{}, true],
  [{ episodes: 199_999 }, undefined],
  [{ scenario: "used-car" }, undefined],
  [{ env: "mediation", scenario: "generated:1-2", opponents: undefined }, undefined],
  [{ opponents: [{ name: "own", create: () => ({ respond: () => ({ primitive: "Reject" }) }) }] }, undefined],
])("with %j, usesTableLanes is %s", async (options, expected) => {
  expect((await createLaneTrainer({ ...JOB, ...options })).createSnapshot().usesTableLanes).toBe(expected);
});

test.each([
  [200_000, 8],
  [1_000_000, 40],
  [10_000_000, 100],
])("on 128 cores, %i episodes use %i threads", async (episodes, expected) => {
  const createGroup = vi.fn(() => ({ broadcast() {} }));
  await createLaneTrainer({ ...JOB, episodes }, undefined, { threadCount: 128, createGroup });
  expect(createGroup).toHaveBeenCalledExactlyOnceWith(expect.anything(), expect.anything(), expected);
});

test("a checkpoint from before lanes resumes without them", async () => {
  const options = { ...JOB, exploration: 0.3 };
  const sequential = await createLaneTrainer({ ...options, episodes: 1000 });
  const resumed = await createLaneTrainer(options, (await runBatches(sequential, 1, 150)).snapshot);
  expect(await runBatches(resumed, 1, 150)).toEqual(await runBatches(sequential, 1, 150));
});

test("lanes play every episode once, and draw the scenarios equally often", async () => {
  const trainer = await createLaneTrainer({ ...JOB, scenario: "generated:1-11", rounds: 1 });
  const { baselines } = (await runBatches(trainer, 1, 3350)).snapshot.trainer;
  const episodeCounts = new Array(11).fill(0);
  for (const [pairingId, { episodes }] of baselines.pairings) episodeCounts[pairingId % 11] += episodes;
  expect(baselines.episodes).toBe(3350);
  // Four standard deviations.
  for (const count of episodeCounts) expect(Math.abs(count - 3350 / 11)).toBeLessThan(67);
});
