import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findAcceptedArguments } from "../../src/reasoning/argumentation/acceptance.ts";
import { countExtensions, extensions } from "../../src/reasoning/argumentation/extensions.ts";
import { readFramework } from "../../src/reasoning/argumentation/read.ts";
import { getDataPath, readDataJson } from "./data.ts";

const { instances } = readDataJson<{ instances: Record<string, never>[] }>("af", "expected.json");
const BUDGET = { seconds: 500 };

describe.each(instances)("$file", (expected) => {
  const loadFramework = () =>
    readFramework({ name: expected.file, bytes: readFileSync(getDataPath("af", expected.file)) });

  test("has its arguments, attacks and grounded extension", async () => {
    const framework = loadFramework();
    expect(framework.names).toHaveLength(expected.arguments);
    expect(framework.attackers.flat()).toHaveLength(expected.attacks);
    expect(framework.attackers.filter((from, to) => from.includes(to))).toHaveLength(expected.selfAttacks);
    expect(await extensions(framework, "grounded")).toEqual([expected.grounded]);
  });

  const countedSemantics = (["complete", "stable", "preferred"] as const).filter(
    (semantics) => expected[`${semantics}Count`] !== null,
  );
  test.each(countedSemantics)("has as many %s extensions as clingo counts", async (semantics) => {
    expect(await countExtensions(loadFramework(), semantics, BUDGET)).toBe(
      BigInt(expected[`${semantics}Count`]),
    );
  });

  const acceptanceCases = (
    [
      ["stable", expected.credulousStable, expected.scepticalStable],
      ["preferred", expected.credulousPreferred, expected.scepticalPreferred],
    ] as const
  ).filter(([, credulous, sceptical]) => credulous !== null || sceptical !== null);
  test.each(acceptanceCases)(
    "has the same arguments accepted under %s semantics",
    async (semantics, credulous, sceptical) => {
      expect(await findAcceptedArguments(loadFramework(), semantics, BUDGET)).toEqual({
        credulous,
        sceptical,
      });
    },
  );
});
