import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { findEnvironment } from "../../envs/registry.ts";
import { loadHeuristics } from "../../policies/heuristic/registry.ts";
import { InputError } from "../../src/errors.ts";
import { createMutatedTextArbitrary } from "../src/mutated-text.ts";

test.for([
  ["authority", "quote-survey"],
  ["authority", "quote-vetting"],
  ["barter", "home-improvement"],
  ["debate", "lease-deposit"],
  ["mediation", "reservoir"],
])(
  "%s scenario %s, randomly corrupted, is playable or rejected with a one-line error",
  async ([env, name]) => {
    const environment = await findEnvironment(env).load();
    const { entries: members } = await loadHeuristics(env);
    const originalText = readFileSync(
      new URL(`../../scenarios/${env}/${name}.yaml`, import.meta.url),
      "utf8",
    );
    let playedCount = 0;
    const property = fc.asyncProperty(
      createMutatedTextArbitrary(originalText),
      fc.nat(),
      async (text, seed) => {
        const file = { name: "case.yaml", bytes: new TextEncoder().encode(text) };
        const scenario = await environment.scenarios?.read(file).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          expect(error.message).toMatch(/^case\.yaml.{1,1000}$/);
        });
        if (scenario === undefined) return;
        const game = environment.createGame(scenario, 8);
        const { factory } = members[seed % members.length];
        expect(
          new SessionRunner(game).runSession(game.seats[0], factory, members[0].factory, seed),
        ).toBeUndefined();
        expect(game.payoff(0)).toSatisfy(Number.isFinite);
        expect(JSON.stringify([game.dialogue(), game.createDiagram()])).not.toMatch(/\bundefined\b/);
        playedCount++;
      },
    );
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 60) });
    expect(playedCount).toBeGreaterThan(0);
  },
);
