import { afterEach, beforeEach } from "vitest";
import { clearRegistrations } from "../../envs/core/plugins/registry.ts";
import { registerComponents } from "../../policies/components.ts";
import { Trainer } from "../../training/learning/trainer.ts";
import { loadTask } from "../../training/setup/make-env.ts";
import COMPONENTS from "./plugin.ts";

/** The options that select every component of plugin.ts. */
export const CONFIG = {
  observation: "gap",
  actions: "thirds",
  opponentModel: "last-offer",
  reward: "squared",
  algorithm: "monte-carlo",
};

/** Registers plugin.ts for each test of the file. Test files share the registry, so it is cleared afterward. */
export function useComponents() {
  beforeEach(() => registerComponents(COMPONENTS));
  afterEach(clearRegistrations);
}

/** Replaces fields of the component of plugin.ts that is called `name`. */
export function changeComponent(name, changes) {
  registerComponents({ ...COMPONENTS.find((component) => component.name === name), ...changes });
}

let taskPromise: ReturnType<typeof loadTask> | undefined;

export async function createTrainer(config, snapshot?) {
  taskPromise ??= loadTask("offers", { scenario: "generated:1", opponents: "linear,boulware", rounds: 10 });
  return Trainer.create(
    (await taskPromise).task,
    { reward: "utility", seed: 0, episodes: 40, ...config },
    snapshot,
  );
}

export async function trainPolicy(config) {
  return (await (await createTrainer(config)).finish()).policy;
}
