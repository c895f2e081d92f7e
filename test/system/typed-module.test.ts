import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const USER_TEXT = '*/ "; export const injected = 1; // </script>\n\u2028`\\é';
const SCENARIO = {
  attributes: {
    price: { min: 10, max: 20, step: 5 },
    [USER_TEXT]: [USER_TEXT, "plain"],
    support: { choices: ["basic", "premium"], optional: true },
    "free shipping": "boolean",
    currency: { fixed: "EUR" },
  },
  parties: { buyer: { utility: "100 * (20 - price)", "walk-away": 100 } },
};

const PROGRAM = `
import * as exported from "./buyer.mjs";
import { type Agent, createAgent, type Reply, scenario, type ScenarioOffer } from "./buyer.mjs";
const text = ${JSON.stringify(USER_TEXT)};
const agent = createAgent(undefined, { conduct: { minGain: "5%" } });
const session = agent.open({ opens: true, terms: { preferences: { price: { prefer: "lower" } }, walkAway: 0.5 } });
const send = (object: Parameters<typeof session.receive>[0]["object"]) => session.receive({ primitive: "ModifReq", object });
const offer: ScenarioOffer = send({ price: 15, support: null, [text]: text }).move!.object!;
export const values: [number, "basic" | "premium" | undefined, boolean, "EUR", typeof text | "plain"] =
  [offer.price, offer.support, offer["free shipping"], offer.currency, offer[text]];
export const untyped: [Reply, Agent] = [send(offer), createAgent(scenario)];
createAgent(scenario).open().receive({ primitive: "Propose", object: { other: "9,500" } });
// @ts-expect-error
send({ prize: 15 });
// @ts-expect-error
send({ price: "cheap" });
// @ts-expect-error
send({ price: null });
// @ts-expect-error
send({ support: "gold" });
// @ts-expect-error
offer.support.length;
// @ts-expect-error
agent.resume(null).moves[0].object?.prize;
// @ts-expect-error
agent.open({ terms: { preferences: { prize: {} } } });
// @ts-expect-error
exported.injected;
`;

test("an exported module is typed by its scenario's attributes, and keeps the conduct rules of --conduct", async () => {
  const cwd = createDirectory();
  writeFiles(cwd, { "deal.json": JSON.stringify(SCENARIO), "use.mts": PROGRAM });
  await runNegymJson(
    cwd,
    "export pretrained-table --scenario deal.json --conduct minGain=600 --out buyer.mjs",
  );
  const flags = "--noEmit --strict --module nodenext --lib es2023 use.mts".split(" ");
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const compiled = spawnSync(process.execPath, [tsc, ...flags], { cwd, encoding: "utf8" });
  expect([compiled.status, compiled.stdout]).toEqual([0, ""]);

  const { createAgent } = await import(pathToFileURL(join(cwd, "buyer.mjs")).href);
  const session = createAgent().open({ opens: true });
  while (session.status === "running") session.receive({ primitive: "ModifReq", object: { price: 15 } });
  expect([session.status, session.payoff]).toEqual(["deadline", 100]);
});
