// Prints 10,000 observations of random play, with the action that the policy at argv[2] selects for each.
import { decodeContinuousAction } from "../../dist/envs/core/continuous-actions.js";
import { OFFERS } from "../../dist/envs/offers/definition.js";
import { loadPolicy, makeEnv } from "../../dist/index.js";
import { loadPolicyModel } from "../../dist/policies/file/load.js";
import { Random } from "../../dist/src/random.js";

const policy = await loadPolicy(process.argv[2]);
const { model } = loadPolicyModel(policy, OFFERS);
const isContinuous = policy.network.outputs === "gaussian";
const env = await makeEnv("offers", {
  observation: policy.observation.name,
  schedule: policy.actions.schedule,
  actions: isContinuous ? "target" : undefined,
});
const random = new Random(0);
const decisions = { features: [], masks: [], actions: [] };
let { observation } = env.reset({ seed: 0 });
while (decisions.actions.length < 10_000) {
  const action = model.selectAction(observation);
  decisions.features.push(observation.features);
  decisions.masks.push(observation.mask);
  decisions.actions.push(isContinuous ? decodeContinuousAction(action) : action);
  const step = env.step(env.actionSpace.sample(random, observation.mask));
  ({ observation } = step.terminated ? env.reset() : step);
}
console.log(JSON.stringify(decisions));
