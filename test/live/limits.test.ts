import * as fc from "fast-check";
import { expect, test } from "vitest";
import { IllegalMove, LiveAgent, type Move, type Policy } from "../../live/index.ts";
import { OutcomeBuilder } from "../../src/outcomes/outcome-builder.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { Random } from "../../src/random.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import { createPieScenario, playableScenarios } from "../envs/fixtures.ts";
import { trainPolicy } from "./fixtures.ts";

const FIXED = { name: "fixed term", type: "integer", min: 0, max: 9, modifiable: false, value: 7 } as const;
const bases = ["sparse", "every-round"].map((schedule) =>
  trainPolicy(
    [createPieScenario(), { ...createPieScenario(), name: "other" }],
    { episodes: 1, observation: "paper", schedule },
    { rounds: 8 },
  ),
);

/** Tables with arbitrary action values. They cover both states of the `paper` observation. */
const policies: fc.Arbitrary<Policy> = fc.constantFrom(...bases).chain((base) => {
  const length = base.actions.labels.length;
  const numbers = fc.array(fc.nat(3), { minLength: length, maxLength: length });
  const createRowArbitrary = (state: number) =>
    fc.record({ state: fc.constant([state]), values: numbers, visits: numbers, memory: fc.constant([]) });
  return fc.tuple(createRowArbitrary(0), createRowArbitrary(1)).map((table) => ({ ...base, table }));
});

/** A fixed attribute is added, so that every case has one. */
const scenarios = playableScenarios.map(({ name, attributes, profiles: [profile] }) => {
  const { utility } = profile;
  const term = { weight: 0, scores: [[0, 0]] as const };
  const extended = utility.type === "additive" ? { ...utility, terms: [...utility.terms, term] } : utility;
  return { name, attributes: [...attributes, FIXED], profiles: [{ ...profile, utility: extended }] };
});

const messageSpecs = fc.oneof(
  { weight: 12, arbitrary: fc.record({ seed: fc.nat(40), changes: fc.constant({}) }) },
  { weight: 2, arbitrary: fc.record({ seed: fc.nat(40), changes: fc.record({ [FIXED.name]: fc.nat(9) }) }) },
  { weight: 1, arbitrary: fc.record({ seed: fc.nat(40), changes: fc.object() }) },
  {
    weight: 2,
    arbitrary: fc.record({
      raw: fc.oneof(
        fc.anything(),
        fc.record(
          { primitive: fc.constantFrom("Propose", "ModifReq", "Accept", "Reject"), object: fc.anything() },
          { requiredKeys: ["primitive"] },
        ),
      ),
    }),
  },
);

test("the agent never offers or accepts less than its reservation value, or changes a fixed attribute", async () => {
  const counts = { deals: 0, rejections: 0 };
  const cases = fc.record({
    policy: policies,
    scenario: scenarios,
    opens: fc.boolean(),
    learn: fc.constantFrom(false, { exploration: 0.5 }),
    script: fc.array(messageSpecs, { minLength: 4, maxLength: 16 }),
  });
  await fc.assert(
    fc.property(cases, ({ policy, scenario, opens, learn, script }) => {
      const space = new OutcomeSpace(scenario.attributes);
      const { utility, reservation } = new Preferences(space, scenario.profiles[0]);
      const builder = new OutcomeBuilder(space);
      const agent = new LiveAgent(policy, scenario, { learn });
      let session = agent.open({ opens });
      for (const spec of script) {
        if ("seed" in spec) builder.randomise(new Random(spec.seed));
        const primitive = session.turns === 0 ? "Propose" : "ModifReq";
        const message =
          "raw" in spec
            ? spec.raw
            : { primitive, object: { ...builder.buildOutcome().toJSON(), ...spec.changes } };
        const before = JSON.stringify(session);
        try {
          session.receive(message as Move);
        } catch (error) {
          expect(error).toBeInstanceOf(IllegalMove);
          expect(JSON.stringify(session)).toBe(before);
          counts.rejections++;
        }
        session = agent.resume(JSON.parse(JSON.stringify(session)));
      }
      session.moves.forEach(({ primitive, object }, turn) => {
        if (object === undefined) return;
        const binds = primitive === "Accept" || (turn % 2 === 0) === opens;
        if (!binds) return;
        expect(object[FIXED.name]).toBe(FIXED.value);
        expect(utility.of(space.parseOutcome(object))).toBeGreaterThanOrEqual(reservation);
      });
      counts.deals += Number(session.status === "deal");
    }),
    { numRuns: 200 },
  );
  expect(Math.min(counts.deals, counts.rejections)).toBeGreaterThan(20);
});
