import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { inspect } from "../../../training/commands/inspect.ts";

const directory = mkdtempSync(join(tmpdir(), "inspect-"));
afterAll(() => rmSync(directory, { recursive: true }));

/** Writes a scenario in which the buyer prefers low values and the seller high values. */
function writeScenario(name: string, attributes: Record<string, object>): string {
  const createPreferences = (prefer: string) =>
    Object.fromEntries(Object.keys(attributes).map((attribute) => [attribute, { weight: 1, prefer }]));
  const parties = {
    buyer: { preferences: createPreferences("lower"), "walk-away": 0.5 },
    seller: { preferences: createPreferences("higher") },
  };
  const path = join(directory, `${name}.json`);
  writeFileSync(path, JSON.stringify({ version: 1, name, attributes, parties }));
  return path;
}

const SMALL_SCENARIO = writeScenario("small", { price: { min: 0, max: 4, step: 1 } });

test("inspect describes a scenario in plain JSON", async () => {
  const inspection = await inspect(SMALL_SCENARIO, { outcome: { price: 1 } });
  expect(JSON.parse(JSON.stringify(inspection))).toEqual(inspection);
  expect(inspection).toMatchObject({
    name: "small",
    attributes: [{ name: "price" }],
    outcomes: 5,
    profiles: [
      { name: "buyer", reservation: 0.5, discount: 1, utility: 0.75 },
      { name: "seller", reservation: 0, discount: 1, utility: 0.25 },
    ],
    available: ["buyer", "seller"],
    exact: true,
    pareto: [0, 0.25, 0.5, 0.75, 1].map((fraction) => [fraction, 1 - fraction]),
    nash: [0.75, 0.25],
    kalaiSmorodinsky: [0.75, 0.25],
    welfare: [1, 0],
    opposition: Math.SQRT1_2,
    deals: { nash: { price: 1 }, kalaiSmorodinsky: { price: 1 }, welfare: { price: 0 } },
  });
});

test("utility pairs follow the order of the profiles option", async () => {
  expect((await inspect(SMALL_SCENARIO, { profiles: ["seller", "buyer"] })).nash).toEqual([0.25, 0.75]);
});

test("the Pareto front is null for a single profile", async () => {
  const inspection = await inspect(SMALL_SCENARIO, { profiles: ["seller"] });
  expect(inspection.profiles).toEqual([{ name: "seller", reservation: 0, discount: 1 }]);
  expect(inspection).toMatchObject({
    pareto: null,
    exact: null,
    nash: null,
    opposition: null,
    deals: { nash: null },
  });
});

test("the outcome count is a string from 2^53 on, and null for a continuous attribute", async () => {
  const createBinaryAttributes = (count: number) =>
    Object.fromEntries(Array.from({ length: count }, (_, i) => [`bit ${i}`, { min: 0, max: 1, step: 1 }]));
  expect((await inspect(writeScenario("below", createBinaryAttributes(52)))).outcomes).toBe(2 ** 52);
  expect((await inspect(writeScenario("at", createBinaryAttributes(53)))).outcomes).toBe("9007199254740992");
  expect(await inspect(writeScenario("real", { price: { min: 0.5, max: 1.5 } }))).toMatchObject({
    outcomes: null,
    exact: false,
  });
});

test("inspect names the invalid attribute of an outcome", async () => {
  await expect(inspect(SMALL_SCENARIO, { outcome: { price: 9 } })).rejects.toThrow(
    /^the outcome: attribute "price": /,
  );
});
