import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatLeaderboardLines } from "../../cli/leaderboard.ts";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { OFFERS } from "../../envs/offers/definition.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { heuristic, LEAGUE } from "../../policies/heuristic/offers/index.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { bench } from "../../training/commands/bench.ts";
import { inspect } from "../../training/commands/inspect.ts";
import { loadPolicy } from "../../training/setup/input-resolver.ts";
import { createNegotiator } from "../envs/fixtures.ts";
import { readFiles } from "../src/scenarios/fixtures.ts";
import { createTemporaryDirectoryFactory } from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

const createScenarioText = (extraAttribute = "", discount = 1) => `
attributes:
  price: { type: real, min: 8000, max: 14000 }
  volume: { min: 1000, max: 5000, step: 500 }
  ${extraAttribute}
parties:
  buyer: { utility: volume * (13000 - price), unit: EUR, walk-away: 4500000, discount: ${discount} }
`;

test.each([
  ["a continuous space", createScenarioText()],
  ["a space too large to list, with a discount", createScenarioText("days: { min: 1, max: 100000 }", 0.5)],
])("in %s, no agent offers or accepts less than the walk-away amount", async (_, text) => {
  const game = new OffersGame((await readFiles({ "deal.yaml": text })).scenario, 10);
  const runner = new SessionRunner(game);
  // The next double above the price at which the deal is worth exactly the walk-away amount.
  const prober = createNegotiator("prober", (view) =>
    view.offer({ ...view.index.outcomeAt(0).toJSON(), price: 11_500.000000000002, volume: 3000 }),
  );
  const pretrained = new PolicyAgent("pretrained", await loadPolicy("pretrained"), OFFERS);
  let dealCount = 0;
  for (const agent of [pretrained, ...LEAGUE.entries.map(({ factory }) => factory)]) {
    for (const opponent of [prober, heuristic("conceder")]) {
      expect(await runner.runSession({ side: 0, order: 1 }, agent, opponent, 1), agent.name).toBeUndefined();
      const { sent } = game.view(0);
      const offers = [game.deal ?? [], Array.from({ length: sent.count }, (_, i) => sent.offerAt(i))].flat();
      const amounts = offers.map(({ codes: [price, volume] }) => volume * (13_000 - price));
      expect(Math.min(...amounts), agent.name).toBeGreaterThanOrEqual(4_500_000);
      dealCount += Number(game.deal !== undefined);
    }
  }
  expect(dealCount).toBeGreaterThan(10);
});

test("inspect gives amounts beside the normalised utilities", async () => {
  const path = join(createDirectory(), "deal.yaml");
  writeFileSync(path, createScenarioText());
  const { profiles } = await inspect(path, { outcome: { price: 10_000, volume: 2000 } });
  expect(profiles[0].utility).toBeCloseTo(11 / 30);
  expect(profiles[0].units).toEqual({ unit: "EUR", range: [-5e6, 25e6], walkAway: 4.5e6, value: 6e6 });
});

test("a leaderboard has amounts for one side, and none for both sides together", async () => {
  const options = {
    scenario: "supply-contract",
    agents: "hardliner,linear",
    opponents: "hardliner",
    sessions: 1,
  };
  const out = join(createDirectory(), "run");
  const oneSide = await bench({ ...options, side: "supplier", workers: 1, out });
  expect(oneSide.agents[0]).toMatchObject({ agreementRate: 0, value: 30_000, gain: 0 });
  expect(formatLeaderboardLines(oneSide).join("\n")).toMatch(/hardliner .* 30,000 EUR +0 EUR/);
  expect(readFileSync(join(out, "leaderboard.csv"), "utf8")).toMatch(/,value,gain,.*,30000,0,/s);
  expect(readFileSync(join(out, "report.html"), "utf8")).toContain("30,000 EUR");
  const bothSides = await bench({ ...options, workers: 1, out: join(createDirectory(), "run") });
  expect([bothSides.units, bothSides.agents[0].value]).toEqual([undefined, undefined]);
});
