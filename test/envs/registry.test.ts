import { expect, test } from "vitest";
import { findEnvironment, formatEnvironmentId, registerEnvironment } from "../../envs/registry.ts";
import { train } from "../../training/commands/train.ts";
import { LEARNER } from "../training/fixtures.ts";
import { COMMITTEE_CODEC, Committee, createVoter } from "./core/committee.ts";

const loadCommittee = async () => ({
  summary: "three parties vote",
  defaults: { scenario: "used-car", rounds: 40, episodes: 100 },
  createGame: (_: unknown, rounds: number) => new Committee(rounds),
  createCodec: () => COMMITTEE_CODEC,
});
for (const version of [2, 10, 1]) registerEnvironment("committee", version, loadCommittee);

test("findEnvironment resolves a name to the latest version, and an id to that version", () => {
  expect(["committee", "committee-v2"].map((id) => formatEnvironmentId(findEnvironment(id)))).toEqual([
    "committee-v10",
    "committee-v2",
  ]);
});

test("a duplicate id is rejected, and an unknown id suggests the nearest", () => {
  expect(() => registerEnvironment("committee", 2, loadCommittee)).toThrow(
    '"committee-v2" is already registered',
  );
  expect(() => findEnvironment("ofers")).toThrow('did you mean "offers"?');
  expect(() => findEnvironment("offers-v0")).toThrow(/did you mean "offers-v\d"\?/);
});

test("a user's environment of three parties is trained and scored like any other", async () => {
  const options = {
    env: "committee",
    opponents: createVoter("Second"),
    episodes: 500,
    sessions: 2,
    save: false,
  };
  const { policies, leaderboards } = await train({ ...LEARNER, ...options });
  expect(policies[0].environment).toBe("committee-v10");
  expect(policies[0].seats).toHaveLength(9);
  expect(leaderboards[0].agents).toMatchObject([
    { sessions: 18, agreementRate: 1, utility: 0.5, distanceToFront: null },
  ]);
});
