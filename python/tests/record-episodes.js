// Prints random episodes of every environment, played through the TypeScript API, for comparison with Python.
import { listEnvironments } from "../../dist/envs/registry.js";
import { BatchEnv, makeEnv, makeTurnEnv, Random } from "../../dist/index.js";

const SEED = 7;
const STEP_COUNT = 80;
const BATCH_SIZE = 3;
const random = new Random(1);

async function recordSingle(name) {
  const env = await makeEnv(name);
  const records = [env.reset({ seed: SEED })];
  while (records.length < STEP_COUNT) {
    const { observation, terminated } = records.at(-1);
    const action = terminated ? null : env.actionSpace.sample(random, observation.mask);
    records.push({ action, ...(terminated ? env.reset() : env.step(action)) });
  }
  return records;
}

async function recordVector(name) {
  const batch = new BatchEnv(await Promise.all(Array.from({ length: BATCH_SIZE }, () => makeEnv(name))));
  const { actionSpace, observations, finalObservations } = batch.reset({ seed: SEED });
  return Array.from({ length: STEP_COUNT }, () => {
    const actions = Array.from({ length: BATCH_SIZE }, (_, row) =>
      actionSpace.sample(random, observations.masks.subarray(row * actionSpace.size)),
    );
    batch.step(actions);
    return {
      actions,
      features: [...observations.features],
      masks: [...observations.masks],
      finalFeatures: [...finalObservations.features],
      rewards: [...batch.rewards],
      terminated: [...batch.terminated],
      infos: [...batch.infos],
    };
  });
}

async function recordTurns(name) {
  const env = await makeTurnEnv(name);
  const turns = [];
  for (let turn = env.reset({ seed: SEED }); turn !== undefined; turn = env.step(turns.at(-1).action))
    turns.push({ ...turn, action: random.pick(env.legalActions()) });
  const parties = [...new Set(env.game.seats.map(({ side }) => side))].sort((a, b) => a - b);
  return [...turns, ...parties.map((party) => ({ ...env.ending(party), action: null }))];
}

const episodes = {};
for (const { name } of listEnvironments()) {
  episodes[name] = {
    seed: SEED,
    single: await recordSingle(name),
    vector: await recordVector(name),
    turns: await recordTurns(name),
  };
}
console.log(JSON.stringify(episodes));
