import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { type Agent, LiveAgent, ownSide, type Scenario } from "../../live/index.ts";
import { formatPolicy } from "../../policies/file/serialize.ts";
import { generateScenario } from "../../src/scenarios/generate.ts";
import { listBundledScenarios, loadScenario } from "../../training/setup/scenario-loader.ts";
import {
  type RecordedEpisode,
  recordTrainingEpisodes,
  replayEpisodes,
  trainPolicy,
} from "../live/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { launchChromium } from "./chromium.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();
const SOURCES = [...listBundledScenarios().map(({ name }) => name), "generated:3"];
const SESSION_COUNT = 10_200;

interface Exported {
  createAgent(ownScenario?: Scenario): Agent;
}

/** Creates a directory with a policy for a scenario, and records the policy's training episodes. */
async function createFixture(source: string, sessionCount: number, schedule = "sparse", rounds = 40) {
  const { scenario } = await loadScenario(source);
  // The generated scenario is played by a generalist.
  const trainingScenarios = source.startsWith("generated")
    ? [scenario, generateScenario({ seed: 1 })]
    : scenario;
  const policy = trainPolicy(trainingScenarios, { episodes: 3000, schedule }, { rounds });
  const cwd = writeFiles(createDirectory(), { "policy.json": formatPolicy(policy) });
  return { cwd, scenario, policy, ...recordTrainingEpisodes(policy, scenario, sessionCount) };
}

/** Compares episodes much faster than a deep comparison, and reports the first that differs. */
function expectSameEpisodes(actual: readonly RecordedEpisode[], episodes: readonly RecordedEpisode[]): void {
  const mismatchIndex = episodes.findIndex(
    (episode, i) => JSON.stringify(episode) !== JSON.stringify(actual[i]),
  );
  expect(actual[mismatchIndex]).toEqual(episodes[mismatchIndex]);
  expect(mismatchIndex).toBe(-1);
}

describe("the same moves as in training", () => {
  test.each(SOURCES.map((source, i) => [source, i % 3 === 1 ? "every-round" : "sparse"]))(
    "on %s (%s): live, exported, and resumed at every turn",
    async (source, schedule) => {
      const { cwd, scenario, policy, episodes, ...counts } = await createFixture(
        source,
        SESSION_COUNT / SOURCES.length,
        schedule,
        // Resuming replays a session, so its cost grows with the square of the deadline.
        source === "used-car" ? 40 : 10,
      );
      expect(counts.fallbacks).toBeGreaterThan(0);
      expect(counts.fallbacks).toBeLessThan(counts.decisions);
      await runNegymJson(cwd, "export policy.json --format module --out agent.mjs");
      const { createAgent }: Exported = await import(pathToFileURL(join(cwd, "agent.mjs")).href);
      const live = [1, 2].map((side) => new LiveAgent(policy, scenario, { side }));
      const exported = [1, 2].map((side) => createAgent(ownSide(scenario, side)));
      expectSameEpisodes(replayEpisodes(episodes, live), episodes);
      expectSameEpisodes(replayEpisodes(episodes, exported), episodes);
      expectSameEpisodes(replayEpisodes(episodes, live, exported), episodes);
    },
  );

  test("in Chromium, which also resumes a session opened in Node", async () => {
    const { cwd, scenario, policy, episodes } = await createFixture("job-offer", 200);
    const modules: string[] = [];
    for (const side of [1, 2])
      modules.push(
        (await runNegym(cwd, `export policy.json --format module --scenario job-offer --side ${side}`))
          .stdout,
      );
    const nodeSession = new LiveAgent(policy, scenario).open({ opens: true });
    const browser = await launchChromium();
    try {
      const page = await browser.newPage({ offline: true });
      // As text, since the test runner would rewrite an import in a function.
      const [actual, resumed] = await page.evaluate<[RecordedEpisode[], unknown]>(`(async () => {
        const urls = ${JSON.stringify(modules)}.map((text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" })));
        const modules = await Promise.all(urls.map((url) => import(url)));
        const agents = () => modules.map(({ createAgent }) => createAgent());
        return [(${replayEpisodes})(${JSON.stringify(episodes)}, agents(), agents()), agents()[0].resume(${JSON.stringify(nodeSession)}).explain(0)];
      })()`);
      expectSameEpisodes(actual, episodes);
      expect(resumed).toEqual(nodeSession.explain(0));
    } finally {
      await browser.close();
    }
  });
});

test("the built entry point loads by its package name, and its bundle is under 80 kB gzipped", () => {
  const script = 'console.log(Object.keys(await import("negotiation-gym/live")).join())';
  const names = execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" });
  expect(names).toBe("IllegalMove,InputError,LiveAgent,OFFERS_ADAPTER,ownSide\n");
  expect(gzipSync(readFileSync("dist/live/bundle.js")).length).toBeLessThan(80_000);
});

describe("the commands", async () => {
  const { cwd, scenario, episodes } = await createFixture("used-car", 8);

  test("export a module with only one side, and types that compile under --strict", async () => {
    const { files } = await runNegymJson(
      cwd,
      "export policy.json --out dealer.mjs --scenario used-car --side dealer",
    );
    expect(files).toEqual(["dealer.mjs", "dealer.d.mts"]);
    const exported = await import(pathToFileURL(join(cwd, "dealer.mjs")).href);
    expect(exported.scenario).toEqual({ ...scenario, profiles: [scenario.profiles[1]] });
    writeFiles(cwd, {
      "use.mts": `import { createAgent, IllegalMove, type Reply } from "./dealer.mjs";
        const reply: Reply = createAgent().open({ opens: true }).receive({ primitive: "Reject" });
        export const reasons = [reply.explanation?.masked[0].reason, IllegalMove.prototype.detail];
        // @ts-expect-error
        createAgent().open({ opens: "yes" });`,
    });
    const flags = "--noEmit --strict --module nodenext --lib es2023 use.mts".split(" ");
    const compiled = spawnSync(process.execPath, [resolve("node_modules/typescript/bin/tsc"), ...flags], {
      cwd,
      encoding: "utf8",
    });
    expect([compiled.status, compiled.stdout]).toEqual([0, ""]);
  });

  test("explain a policy and a transcript", async () => {
    const { side, moves, status } = episodes[0];
    writeFiles(cwd, { "talk.json": JSON.stringify({ moves, status }) });
    const line = `explain policy.json --scenario used-car --side ${side + 1} --transcript talk.json`;
    const explained = await runNegymJson(cwd, line);
    expect(explained).toMatchObject({ moves, status });
    expect((await runNegym(cwd, line)).stdout).toContain(
      explained.moves[episodes[0].opens ? 0 : 1].explanation.summary,
    );
    const { states } = await runNegymJson(cwd, "explain policy.json --top 2");
    expect(states).toHaveLength(2);
    expect((await runNegym(cwd, "explain policy.json --top 2")).stdout).toContain(`> ${states[0].best}`);
  });

  test.each([
    ["export missing.json", "missing.json: no such file"],
    ["export policy.json --format xml", 'unknown value "xml"'],
    ["export policy.json --out policy.json", "policy.json: the file exists"],
    [
      "export policy.json --format module --scenario used-car --side seller",
      'used-car: unknown side "seller"',
    ],
    ["export policy.json --format module --scenario job-offer", "has not learned to play"],
    ["explain policy.json --top 0", "top: "],
    ["explain policy.json --state late", "Expected FEATURE=VALUE"],
    ["explain policy.json --side 2", "--side needs --transcript"],
    ["explain policy.json --transcript policy.json", "--transcript needs --scenario"],
    [
      "explain policy.json --transcript policy.json --scenario used-car",
      "policy.json: the session state: not a session file",
    ],
  ])("refuse `%s` in one line", async (line, expectedMessage) => {
    const { code, stdout, stderr } = await runNegym(cwd, line);
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^negym: [^\n]+\n$/);
    expect(stderr).toContain(expectedMessage);
  });
});
