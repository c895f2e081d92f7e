import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COUNTER_OFFERS, measureBestThreshold, measurePolicy, RENEWAL_PATH } from "../../bench/people.ts";
import { LiveAgent } from "../../live/index.ts";
import { loadScenariosFor } from "../../training/setup/input-resolver.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const QUICK_FLAGS = "--sessions 1 --hold-out-opponents none --no-report";
const ONE_SIDED = `attributes: { price: { min: 100, max: 200 }, months: { min: 1, max: 3 } }
parties:
  buyer: { utility: "1000 * (200 - price) - 2000 * months", walk-away: 20000 }
`;

async function trainPolicy(cwd: string, flags: string) {
  await runNegymJson(cwd, `train ${flags} ${QUICK_FLAGS} --out run --force`);
  return JSON.parse(readFileSync(join(cwd, "run/policy.json"), "utf8"));
}

test("the preset closes 75% of the scripted suppliers' sessions, for 20% more than the best threshold", async () => {
  const cwd = writeFiles(createDirectory(), { "renewal.yaml": readFileSync(RENEWAL_PATH, "utf8") });
  const { deals, gain } = measurePolicy(
    await trainPolicy(cwd, "--scenario renewal.yaml --side buyer --preset human --episodes 30000"),
  );
  expect(deals).toBeGreaterThanOrEqual(0.75);
  expect(gain).toBeGreaterThanOrEqual(
    1.2 * measureBestThreshold(COUNTER_OFFERS["threshold, asks for its best"]).gain,
  );
});

test("a network trains on one side of a deal in money, and plays live with no option", async () => {
  const cwd = writeFiles(createDirectory(), { "deal.yaml": ONE_SIDED });
  const rules = "minGain=5000-9000,askAgain=false --conduct targetGain=60%";
  const policy = await trainPolicy(
    cwd,
    `--scenario deal.yaml --preset human --algorithm ppo --episodes 300 --conduct ${rules}`,
  );
  expect(policy).toMatchObject({
    observation: { name: "open-ended-window" },
    conduct: { minGain: [5000, 9000], askAgain: false, targetGain: "60%", trades: { buyer: { months: 3 } } },
  });
  const agent = new LiveAgent(policy, (await loadScenariosFor("offers", join(cwd, "deal.yaml")))[0]);
  const getStatus = (price: number) =>
    agent.open().receive({ primitive: "Propose", object: { price, months: 1 } }).status;
  expect([agent.hiddenDeadline, agent.notes, getStatus(174), getStatus(110)]).toEqual([
    true,
    [],
    "running",
    "deal",
  ]);
});

test("a sweep varies the rules, and its workers give the same scores as one thread", async () => {
  const sweep = "preset: human\nepisodes: 200\nsweep:\n  conduct: [false, { maxChangedTerms: 1 }]\n";
  const cwd = writeFiles(createDirectory(), { "sweep.yaml": sweep });
  const [inline, threaded] = await Promise.all(
    [1, 2].map((count) =>
      runNegymJson(cwd, `train sweep.yaml ${QUICK_FLAGS} --workers ${count} --out run${count}`),
    ),
  );
  const listUtilities = ({ rows }) =>
    [...Map.groupBy(rows, ({ point }) => point).values()].map((pointRows) =>
      pointRows.map(({ utility }) => utility),
    );
  expect(listUtilities(threaded)).toEqual(listUtilities(inline));
  expect(listUtilities(inline)[0]).not.toEqual(listUtilities(inline)[1]);
});

test.each([
  ["minGain=1,500", 'no thousands separator, got "500"'],
  ["minGain=-5", "conduct.minGain: expected a number of at least 0"],
])("--conduct %s exits 2", async (rules, message) => {
  expect(await runNegym(createDirectory(), `train --conduct ${rules}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
