import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeEnv } from "../../../training/setup/make-env.ts";

function writeModule(weight) {
  const directory = mkdtempSync(join(tmpdir(), "negym-weights-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const path = join(directory, "weighted.mjs");
  const create = "(view) => ({ respond: () => view.offer(view.index.outcomeAt(0)) })";
  writeFileSync(path, `export default { name: "weighted", weight: ${weight}, create: ${create} };`);
  return path;
}

test("a module's weight sets its share of the episodes", async () => {
  const env = await makeEnv("offers", { opponents: [writeModule(4), "linear"] });
  env.reset({ seed: 1 });
  const opponents = Array.from({ length: 1000 }, () => env.reset().info.pairing.opponent);
  expect(opponents.filter((name) => name === "linear").length / 1000).toBeCloseTo(0.2, 1);
});

test.each(["0", "-1", "NaN", '"2"'])("the weight %s is rejected", async (weight) => {
  await expect(makeEnv("offers", { opponents: [writeModule(weight), "linear"] })).rejects.toThrow(
    "weight must be a number above 0",
  );
});
