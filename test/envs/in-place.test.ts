import { expect, test } from "vitest";
import { makeEnv, makeNetworkEnv, Random } from "../../index.ts";

function recordObservations(env, inPlace: boolean): string[] {
  const random = new Random(0, "actions");
  const observations = [];
  for (let seed = 0; seed < 3; seed++) {
    for (let step = env.reset({ seed, inPlace }); ;) {
      observations.push(JSON.stringify(step.observation));
      if (step.terminated) break;
      step = env.step(env.actionSpace.sample(random, step.observation.mask));
    }
  }
  return observations;
}

test.for([
  ["offers", {}],
  ["offers", { observation: "front" }],
  ["offers", { actions: "rlboa" }],
  ["offers", { actions: "attributes" }],
  ["offers", { preset: "human" }],
  ["offers", { scenario: "generated:1", parties: 3 }],
  ["persuasion", {}],
  ["split", { observation: "openspiel" }],
])("%s with %j has the same observations in place", async ([name, options]) => {
  const env = await (name === "split" ? makeEnv : makeNetworkEnv)(name, options);
  expect(recordObservations(env, true)).toEqual(recordObservations(env, false));
});
