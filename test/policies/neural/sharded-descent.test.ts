import { expect, test } from "vitest";
import { computeSquaredLoss } from "../../../policies/neural/losses.ts";
import { Network } from "../../../policies/neural/network.ts";
import { Optimiser } from "../../../policies/neural/optimiser.ts";
import { ShardedDescent } from "../../../policies/neural/sharded-descent.ts";
import { LOCAL_MEMORY, SharedMemory } from "../../../policies/neural/shared-memory.ts";
import { Random } from "../../../src/random.ts";
import { loadBackend } from "../../../training/learning/backends.ts";
import { expectClose } from "./fixtures.ts";

const backend = await loadBackend();
const BATCH_SIZE = 301;
const inputs = Float32Array.from({ length: 2 * 2 * BATCH_SIZE }, (_, i) => Math.cos(i));
const targets = Float64Array.from({ length: 2 * BATCH_SIZE }, (_, i) => Math.sin(i * i) + i / 1000);
const createOptimiser = () => new Optimiser(new Network([2, 5, 1]).randomise(new Random(0)));
const loadShard = (start: number, end: number) => ({
  inputs: inputs.subarray(2 * start, 2 * end),
  computeLoss: (outputs) => computeSquaredLoss(outputs, targets.subarray(start, end)),
});

test("unequal shards give the steps of whole batches", () => {
  const descent = new ShardedDescent("value", createOptimiser(), backend, BATCH_SIZE, LOCAL_MEMORY);
  expect(descent.shardCount).toBe(3);
  descent.run(2, 0.01, loadShard);

  const reference = createOptimiser();
  for (const start of [0, BATCH_SIZE]) {
    const batch = loadShard(start, start + BATCH_SIZE);
    const { loss, gradient } = backend.gradient(reference.network, batch.inputs, batch.computeLoss);
    reference.applyGradient(loss, gradient, 0.01);
  }
  const [actual, expected] = [descent.optimiser.getState(), reference.getState()];
  expect(actual.steps).toBe(2);
  expectClose(actual.means, expected.means, 1e-7);
  expectClose(actual.parameters, expected.parameters, 1e-6);
});

test("an exception in one replica stops the others instead of blocking them", () => {
  const memory = new SharedMemory();
  const original = new ShardedDescent("value", createOptimiser(), backend, BATCH_SIZE, memory);
  const replica = new ShardedDescent(
    "value",
    createOptimiser(),
    backend,
    BATCH_SIZE,
    new SharedMemory(memory.buffers),
  );
  expect(() => replica.run(2, 0.01, () => expect.unreachable("no shard"))).toThrow("no shard");
  original.run(2, 0.01, loadShard);
  expect(original.optimiser.getState().steps).toBe(0);
});
