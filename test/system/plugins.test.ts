import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { startListeningCommand } from "./listening.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { findFreePort, startNegym, startProcess, waitUntil } from "./processes.ts";

const PLUGIN = readFileSync(new URL("../components/plugin.ts", import.meta.url), "utf8");
const COMPONENTS =
  "--observation gap --actions thirds --opponent-model last-offer --reward squared --algorithm monte-carlo";
const TASK = "--opponents linear --rounds 8 --sessions 1";
const TRAIN = `train ${TASK} ${COMPONENTS} --episodes 200 --hold-out-opponents none --plugin plugin.mts`;

const cwd = writeFiles(createTemporaryDirectoryFactory()(), {
  "plugin.mts": PLUGIN,
  "reformatted.mts": PLUGIN.replace("({ sent, received }) =>", "({sent,received}) /* a comment */ =>"),
  "constant.mts": PLUGIN.replace("0.9, 0.7", "0.9, 0.8"),
  // The probe sessions have 40 rounds, so only the code shows this change.
  "branch.mts": PLUGIN.replace("sent.count > 0 ?", "sent.count > 0 && sent.count < 99 ?"),
  "throws.mjs": 'throw new Error("broken");',
  "sweep.yaml": `plugins: [plugin.mts]
opponents: linear
holdOutOpponents: none
rounds: 8
episodes: 50
sessions: 1
report: false
sweep: { actions: [thirds, rlboa] }
`,
});
const readText = (path) => readFileSync(join(cwd, path), "utf8");

beforeAll(() => runNegymJson(cwd, `${TRAIN} --seeds 2 --workers 2 --out run`));

test("threads give the same policy as the main thread, and the report shows the components", async () => {
  await runNegymJson(cwd, `${TRAIN} --workers 1 --no-report --out inline`);
  expect(readText("inline/policy.json")).toBe(readText("run/policy-seed0.json"));
  expect(readText("run/report.html")).toContain("gap between the last offers");
  expect((await runNegymJson(cwd, "train --resume run")).runs).toHaveLength(2);
});

test("an experiment file names plugins, and a sweep varies the components", async () => {
  const { rows } = await runNegymJson(cwd, "train sweep.yaml --workers 1 --out sweep");
  expect(rows.map(({ values }) => values[0])).toEqual(["thirds", "rlboa"]);
});

test.each([
  ["", 'run: the observation "gap" is not registered; load its plugin with --plugin'],
  [" --plugin constant.mts", 'the action set "thirds" has changed'],
  [" --plugin branch.mts", 'the observation "gap" has changed'],
  [" --plugin throws.mjs", "throws.mjs: the plugin failed to load: broken"],
  [
    " --plugin plugin.mts --plugin branch.mts",
    'branch.mts: the observation "gap" is also defined in plugin.mts',
  ],
])("bench%s is rejected in one line", async (flags, message) => {
  const { code, stderr } = await runNegym(cwd, `bench ${TASK} --agents run --no-save${flags}`);
  expect([code, stderr.trimEnd().split("\n")]).toEqual([2, [expect.stringContaining(message)]]);
});

test("bench trains a plugin's learner beside a saved run", async () => {
  const flags = "--agents run,monte-carlo --episodes 50 --seeds 2 --no-save --plugin reformatted.mts";
  const { agents } = await runNegymJson(cwd, `bench ${TASK} ${flags}`);
  expect(agents.map(({ name }) => name).sort()).toEqual(["monte-carlo", "run"]);
});

test("the exported module needs no plugin, and opens as the server does", async () => {
  const flags = "run/policy-seed0.json --plugin plugin.mts --scenario used-car";
  await runNegymJson(cwd, `export ${flags} --out agent.mjs`);
  const { createAgent } = await import(pathToFileURL(join(cwd, "agent.mjs")).href);
  const { url } = await startListeningCommand(cwd, `serve --policy ${flags}`);
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: '{"opens":true}' };
  const { move } = await (await fetch(`${url}/sessions`, request)).json();
  expect(move).toMatchObject({
    primitive: "Propose",
    object: createAgent().open({ opens: true }).moves[0].object,
  });
});

test("a program's component trains on the main thread, and is exported unless it uses the program's variables", async () => {
  writeFiles(cwd, {
    "program.mjs": `import { exportPolicy, registerComponents, train } from "${new URL("../../dist/index.js", import.meta.url)}";
      import components from "./plugin.mts";
      registerComponents(components);
      const options = { opponents: "linear", holdOutOpponents: "none", episodes: 20, sessions: 1, seeds: 2, workers: 2, save: false };
      for (const choice of [{ observation: "gap", opponentModel: "last-offer" }, { actions: "thirds" }]) {
        const { policies } = await train({ ...options, ...choice });
        await exportPolicy(policies[0], { scenario: "used-car", out: Object.keys(choice)[0] + ".mjs" }).catch((error) => console.log(error.message));
      }`,
  });
  const { printed, exit } = startProcess(cwd, process.execPath, ["program.mjs"]);
  expect(await exit).toBe(0);
  const { createAgent } = await import(pathToFileURL(join(cwd, "observation.mjs")).href);
  expect(createAgent().open({ opens: true }).moves).toHaveLength(1);
  expect(printed.stdout).toContain(`the action set "thirds" uses the program's variable TARGETS`);
  expect(existsSync(join(cwd, "actions.mjs"))).toBe(false);
});

test("a queue worker runs a plugin only if its own command line names it", async () => {
  const port = await findFreePort();
  const redis = startProcess(cwd, "redis-server", ["--port", `${port}`, "--bind", "127.0.0.1", "--save", ""]);
  await waitUntil(() => redis.printed.stdout.includes("Ready to accept"));
  const queue = `--queue redis://127.0.0.1:${port}`;
  const trainOnWorker = async (flags, out) => {
    const worker = startNegym(cwd, `worker ${queue} --workers 1${flags}`);
    await waitUntil(() => worker.printed.stderr.includes("taking jobs"));
    const result = await runNegym(cwd, `${TRAIN} ${queue} --no-report --out ${out}`);
    await worker.stop("SIGTERM");
    return result;
  };
  expect((await trainOnWorker("", "refused")).stderr).toContain('the observation "gap" is not registered');
  expect((await trainOnWorker(" --plugin plugin.mts", "queued")).code).toBe(0);
  expect(readText("queued/policy.json")).toBe(readText("run/policy-seed0.json"));
});
