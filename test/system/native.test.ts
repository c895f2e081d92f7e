import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { measureMemoryGrowth } from "./neural-memory.ts";

/** The directory in which .ci/native.sh has built @tensorflow/tfjs-node. */
const { NEGYM_NATIVE: native } = process.env;
const createDirectory = createTemporaryDirectoryFactory();

if (native !== undefined) {
  vi.stubEnv("NODE_PATH", join(native, "node_modules"));
  vi.stubEnv("LD_PRELOAD", join(native, "tensorflow/lib/libstdc++.so.6"));
}

test.runIf(native).each(["ppo", "dqn"])(
  "%s on the native backend beats every basic agent",
  async (algorithm) => {
    const line = `train --algorithm ${algorithm} --backend native --opponents basic --episodes 12000 --sessions 10 --no-save`;
    const [learned, ...baselines] = (await runNegymJson(createDirectory(), line)).leaderboards[0].agents;
    for (const { utility } of baselines) expect(learned.utility).toBeGreaterThan(utility);
  },
);

test.runIf(native)("the native backend computes the same gradients as wasm", () => {
  const script = `
    import { loadBackend } from "./dist/training/learning/backends.js";
    import { Network } from "./dist/policies/neural/network.js";
    const network = new Network([7, 16, 8, 3]);
    network.parameters.forEach((_, i) => { network.parameters[i] = Math.sin(i * i); });
    const inputs = Float32Array.from({ length: 7 * 20 }, (_, i) => Math.cos(i));
    const backend = await loadBackend(process.argv[1]);
    const { gradient } = backend.gradient(network, inputs, (outputs) => ({ value: 0, slopes: outputs.map(Math.tanh) }));
    console.log(JSON.stringify([...gradient]));`;
  const [nativeGradient, wasmGradient] = ["native", "wasm"].map((backend) =>
    JSON.parse(
      execFileSync(process.execPath, ["--input-type=module", "-e", script, backend], { encoding: "utf8" }),
    ),
  );
  expect(wasmGradient.filter(Boolean).length).toBeGreaterThan(100);
  expect(nativeGradient).toEqual(wasmGradient.map((slope: number) => expect.closeTo(slope, 3)));
});

test.runIf(native)("signals do not corrupt the native backend's gradients", () => {
  const script = `
    import { loadBackend } from "./dist/training/learning/backends.js";
    import { Network } from "./dist/policies/neural/network.js";
    import { Random } from "./dist/src/random.js";
    const network = new Network([32, 64, 64, 9]).randomise(new Random(0));
    const inputs = Float32Array.from({ length: 32 * 2048 }, (_, i) => Math.cos(i));
    const backend = await loadBackend("native");
    const gradient = () => backend.gradient(network, inputs, (slopes) => ({ value: 0, slopes })).gradient.join();
    console.log(new Set(Array.from({ length: 150 }, gradient)).size);`;
  // The profiler signals the thread at each of its samples.
  const profiling = ["--cpu-prof", "--cpu-prof-interval=100", `--cpu-prof-dir=${createDirectory()}`];
  const flags = [...profiling, "--input-type=module"];
  expect(execFileSync(process.execPath, [...flags, "-e", script], { encoding: "utf8" })).toBe("1\n");
});

test.runIf(native)("a worker thread's settings reach the native library", async () => {
  const cwd = writeFiles(createDirectory(), {
    "spy.cjs": `process.on("exit", () => require("node:worker_threads").isMainThread && console.error("threads:", process.env.TF_NUM_INTRAOP_THREADS));`,
  });
  vi.stubEnv("NODE_OPTIONS", "--require ./spy.cjs");
  onTestFinished(() => void vi.stubEnv("NODE_OPTIONS", undefined));
  const line =
    "train --algorithm ppo --backend native --episodes 1000 --seeds 2 --workers 2 --sessions 1 --no-save";
  expect(await runNegym(cwd, line)).toMatchObject({ code: 0, stderr: expect.stringContaining("threads: 1") });
});

test.runIf(native)("training on the native backend leaks no tensors or memory", () => {
  const { tensors, megabytes } = measureMemoryGrowth("native", "ppo");
  expect(tensors).toBe(0);
  expect(megabytes).toBeLessThan(30);
});
