import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { LIMITS } from "../../src/limits.ts";
import { NATIVE } from "../src/scenarios/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const cwd = createTemporaryDirectoryFactory()();

beforeAll(async () => {
  await runNegymJson(cwd, "train --episodes 50 --sessions 1 --side buyer --out run");
  const policy = readFileSync(join(cwd, "run", "policy.json"), "utf8");
  const flags = Array.from({ length: LIMITS.attributes }, (_, i) => `  flag${i}: boolean\n`).join("");
  writeFiles(cwd, {
    "cut.json": policy.slice(0, policy.length / 2),
    "newer.json": JSON.stringify({ ...JSON.parse(policy), version: 99 }),
    "broken.yaml": NATIVE.replace("[collected,", "[[collected,"),
    "broken.xml": "<negotiation_template><utility_space>",
    "discount.yaml": NATIVE.replace("discount: 0.9", "discount: 9"),
    "huge.yaml": NATIVE + "#".repeat(LIMITS.fileBytes),
    "wide.yaml": NATIVE.replace("attributes:\n", `attributes:\n${flags}`),
    "plan.yaml": "seed: 1\nepisode: 10\n",
    "unfinished.mjs": "export default {",
    "empty.mjs": "export const x = 1;",
    "throws.mjs": 'export default { create: () => ({ respond() { throw new Error("boom\\nagain"); } }) };',
  });
});

test.each([
  ["train --scenario nowhere/deal.yaml", /nowhere\/deal\.yaml: no such file/],
  ["inspect discont.yaml", /did you mean "discount\.yaml"/],
  ["train --scenario broken.yaml", /broken\.yaml, line \d+/],
  ["bench --scenario broken.xml", /broken\.xml/],
  ["inspect discount.yaml", /discount\.yaml, line \d+.*discount: .*at most 1/],
  ["inspect huge.yaml", /huge\.yaml: .*limit/],
  ["inspect wide.yaml", new RegExp(`wide\\.yaml.*${LIMITS.attributes}`)],
  ['inspect used-car --outcome {"price":1}', /"price": expected a number from 9000 to 12000/],
  ["inspect used-car --outcome {price", /Expected JSON/],

  ["trian", /did you mean train/i],
  ["train --episode 5", /did you mean --episodes/i],
  ["train --scenario used-cat", /did you mean "used-car"/],
  ["train --env ofers", /did you mean "offers"/],
  ["train --opponents basic,bolware", /did you mean "boulware"/],
  ["train --algorithm sarsaa", /did you mean "sarsa"/],
  ["train --reward utility,papr", /did you mean "paper"/],
  ["train --observation papr", /did you mean "paper"/],
  ["train --side byer", /did you mean "buyer"/],
  ["bench --agents q-lerning", /did you mean "q-learning"/],
  ["bench --agents ,", /unknown agent ""/],
  ["list agnts", /did you mean "agents"/],
  ["train plan.yaml", /plan\.yaml, line 2.*did you mean "episodes"/],
  ["bench none.yaml", /none\.yaml: no such file/],

  ["train --rounds 0", /rounds: expected a whole number from 1 to 100,000, got 0/],
  ["train --episodes 1.5", /episodes: .*got 1\.5/],
  ["train --episodes many", /--episodes.*Expected a number/],
  ["train --lambda 2", /lambda: .*got 2/],
  ["train --exploration linear:2:0", /exploration .*from 0 to 1/],
  ["bench --sessions -1", /sessions: .*got -1/],
  ["train --reward sqrt(-1-utility)", /the reward "sqrt\(-1-utility\)" gave NaN/],

  ["bench --agents cut.json", /cut\.json: the policy file is cut off/],
  ["train --opponents newer.json", /newer\.json: newer policy file/],
  ["bench --agents run/policy.json", /has not learned to play "dealer"/],
  ["bench --agents run --side buyer --rounds 7", /trained for 40 rounds, not 7/],
  ["train --out run", /run: the directory holds an earlier run/],
  ["train --out plan.yaml/run", /cannot create the directory, because .* is a file/],

  ["bench --agents unfinished.mjs", /unfinished\.mjs: the module failed to load/],
  ["bench --agents empty.mjs", /empty\.mjs: the default export must be/],
  ["train --opponents throws.mjs", /throws\.mjs: the module threw: boom$/m],
])("negym %s exits with 2 and one line", async (commandLine, expectedMessage) => {
  const { code, stdout, stderr } = await runNegym(cwd, commandLine);
  expect(stderr).toMatch(/^negym: [^\n]+\n$/);
  expect(stderr).toMatch(expectedMessage);
  expect([code, stdout]).toEqual([2, ""]);
});
