import { expect, test } from "vitest";
import { readScenario } from "../../../src/scenarios/read.ts";
import { formatScenario } from "../../../src/scenarios/scenario-json.ts";
import { train } from "../../../training/commands/train.ts";
import { listBundledScenarios, loadScenario } from "../../../training/setup/scenario-loader.ts";

const readJsonText = (text: string) => readScenario("own", [{ name: "own.json", bytes: Buffer.from(text) }]);
const { scenario: usedCar } = await loadScenario("used-car");

test.each(listBundledScenarios())(
  "$name round-trips through JSON, also with a BOM and CRLF",
  async ({ name }) => {
    const { scenario } = await loadScenario(name);
    const edited = `\uFEFF${JSON.stringify(scenario, undefined, 2).replaceAll("\n", "\r\n")}`;
    for (const text of [formatScenario(scenario), edited])
      expect((await readJsonText(text)).scenario).toEqual(scenario);
  },
);

test.each([
  ['"version":1', '"version":2', "own.json: newer scenario file"],
  ['"discount":1', '"discount":"high"', "own.json: profiles[0].discount: expected number"],
  ['"discount":1', '"discount":7', "discount"],
  [/.{9}\n$/, "", "own.json: the scenario file is cut off"],
])("readScenario rejects JSON with an invalid %s", async (original, replacement, message) => {
  await expect(readJsonText(formatScenario(usedCar).replace(original, replacement))).rejects.toThrow(message);
});

test("train validates a scenario object like a file", async () => {
  await expect(train({ scenario: { name: "mine" }, save: false })).rejects.toThrow(
    'scenario "mine": attributes: required value is missing',
  );
});
