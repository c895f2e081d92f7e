import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { bench, loadPolicy, train } from "../../index.ts";
import { getFixturePath, hashParameters, readFixture } from "./fixtures.ts";

test.each(readdirSync(getFixturePath("policies")))("%s of 0.1.0 loads whole and plays", async (name) => {
  const path = getFixturePath(`policies/${name}`);
  const policy = await loadPolicy(path);
  expect(policy).toMatchObject(readFixture(`policies/${name}`));

  const { environment: env, frame } = policy;
  const options = { env, scenario: policy.training.scenarios, rounds: frame.rounds };
  const { agents } = await bench({ ...options, agents: path, sessions: 1, save: false });
  expect(agents[0].sessions).toBeGreaterThan(0);
  expect(agents[0].forfeits).toBe(0);
});

const HASHES: Record<string, { options: object; sha256: string }> = readFixture("policy-hashes.json");

test.each(Object.keys(HASHES))("training %s gives the parameters that 0.1.0 gave", async (name) => {
  const { options, sha256 } = HASHES[name];
  const { policies } = await train({ ...options, defaultsVersion: 1, seed: 7, sessions: 1, save: false });
  expect(hashParameters(policies[0])).toBe(sha256);
});
