import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Policy } from "../../policies/file/policy.ts";
import { InputError } from "../../src/errors.ts";
import { mapSequentially } from "../../src/maybe-promise.ts";
import { listPolicyFiles } from "../setup/fitted-agents.ts";
import { loadPolicy } from "../setup/input-resolver.ts";
import { RUN_FILE, UNFINISHED_FILE } from "../support/run-files.ts";
import { loadRecord } from "./record.ts";

/**
 * Lists the policy files of a run or, without a run's record, the files `policy*.json` in the order of their seeds.
 * @throws InputError If those files are not one training repeated under different seeds.
 */
export async function listDirectoryPolicies(
  directory: string,
): Promise<{ policy: string; reward: string }[]> {
  const names = listPolicyFiles(directory).sort();
  if (names.length === 0 || [RUN_FILE, UNFINISHED_FILE].some((name) => existsSync(join(directory, name)))) {
    const { runs } = await loadRecord(directory);
    return runs.flatMap(({ policy, reward }) => (policy === null ? [] : { policy, reward }));
  }
  const files = await mapSequentially(names, async (name) => ({
    name,
    ...(await loadPolicy(join(directory, name))),
  }));
  files.sort((left, right) => left.training.seed - right.training.seed);
  for (const group of Map.groupBy(files, ({ training }) => training.reward).values()) {
    for (const [i, file] of group.slice(1).entries()) {
      const pair = `${directory}: ${group[i].name} and ${file.name}`;
      if (file.training.seed === group[i].training.seed)
        throw new InputError(
          `${pair} both have the seed ${file.training.seed}; expected one file for each seed`,
        );
      if (describeTraining(file) !== describeTraining(group[i]))
        throw new InputError(`${pair} differ in more than their seed; name them as separate agents`);
    }
  }
  return files.map(({ name, training }) => ({ policy: name, reward: training.reward }));
}

/** Leaves out the episode count too, which varies with the seed when training runs for a number of steps. */
function describeTraining({ environment, frame, seats, observation, actions, training }: Policy): string {
  return JSON.stringify([
    environment,
    frame,
    seats,
    observation,
    actions,
    { ...training, seed: 0, episodes: 0 },
  ]);
}
