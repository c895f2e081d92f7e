// npm run bench -- [--data DIR] [SECTION...]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { formatColumns } from "../cli/output.ts";
import { listEnvironments } from "../envs/registry.ts";
import { resolveLearnerSettings } from "../policies/tabular/learner.ts";
import { lookUpByName } from "../src/errors.ts";
import { timeCommands } from "./commands.ts";
import { timeExecutors } from "./executors.ts";
import { timeExternalAgents, timeFeatures } from "./features.ts";
import {
  measureEnvironmentRates,
  measureLearnerRates,
  measurePartyRates,
  measurePersuasionRates,
} from "./learning.ts";
import { measureAnalysisTimes, measureLeagueRates, measurePeakMemory, measurePeerRates } from "./peers.ts";
import { measurePythonRates } from "./python.ts";
import { measureRectangleGrowth, measureScenarioGrowth, measureStatisticsGrowth } from "./scaling.ts";
import { type Row, timeCall } from "./subprocess.ts";

type Section = () => Row[] | Promise<Row[]> | undefined;

const { values, positionals } = parseArgs({ options: { data: { type: "string" } }, allowPositionals: true });
const directory = mkdtempSync(join(tmpdir(), "negym-bench-"));

/** Wraps a section that needs the public data of the conformance suite, and is skipped without `--data`. */
function createDataSection(section: (dataDirectory: string) => ReturnType<Section>): Section {
  return () => (values.data === undefined ? undefined : section(values.data));
}

function collectRows(module: string, name: string, ...args: unknown[]): Row[] {
  return [timeCall<Row | Row[]>(module, name, ...args).result].flat();
}

const getLargeScenarios = (dataDirectory: string): string[] =>
  ["2010/ItexvsCypress", "2011/Energy"].map((name) => join(dataDirectory, "genius", name));

const SPLIT_BENCHMARKS = [
  ["measureRandomPlay", true],
  ["measureRandomPlay", false],
  ["measureTwoLearners", 0.1],
  ["measureTwoLearners", resolveLearnerSettings({}).exploration],
] as const;

const SECTIONS: Record<string, Section> = {
  peers: createDataSection(measurePeerRates),
  league: createDataSection(measureLeagueRates),
  analysis: createDataSection(measureAnalysisTimes),
  memory: createDataSection(measurePeakMemory),
  argumentation: createDataSection((dataDirectory) =>
    collectRows("./argumentation.js", "timePreferredCounts", dataDirectory),
  ),
  live: createDataSection((dataDirectory) =>
    collectRows("./live.js", "measureLiveLatency", getLargeScenarios(dataDirectory)),
  ),
  "live-terms": () =>
    ["used-car", "job-offer"].flatMap((scenario) =>
      ["human", "table"].flatMap((policy) =>
        collectRows("./live-terms.js", "measureSessionTerms", scenario, policy),
      ),
    ),
  server: () => collectRows("./server.js", "measureServerLatency"),
  split: createDataSection((dataDirectory) =>
    SPLIT_BENCHMARKS.flatMap(([functionName, argument]) =>
      collectRows("./split.js", functionName, join(dataDirectory, "bargaining/instances.txt"), argument),
    ),
  ),
  neural: createDataSection((dataDirectory) =>
    ["wasm", "native"].flatMap((backend) =>
      collectRows("./neural.js", "measureNeuralRates", getLargeScenarios(dataDirectory)[0], backend),
    ),
  ),
  people: async () => (await import("./people.ts")).measurePeoplePreset(),
  environments: measureEnvironmentRates,
  persuasion: measurePersuasionRates,
  learners: measureLearnerRates,
  parties: measurePartyRates,
  commands: () => timeCommands(directory),
  features: () => timeFeatures(directory),
  external: () => timeExternalAgents(directory),
  "live-agents": () =>
    listEnvironments().flatMap(({ name }) =>
      [1, 10].flatMap((size) => collectRows("./live-agents.js", "measureLiveAgent", name, size, directory)),
    ),
  python: measurePythonRates,
  scenarios: () => measureScenarioGrowth(directory),
  statistics: measureStatisticsGrowth,
  rectangles: () => measureRectangleGrowth(directory),
  threads: async () => (await import("./threads.ts")).measureThreadScaling(),
  places: () => timeExecutors(directory, process.env.NEGYM_QUEUE),
};

function formatCell(value: unknown): string {
  return typeof value === "number"
    ? value.toLocaleString("en", { maximumSignificantDigits: 3 })
    : String(value ?? "-");
}

try {
  for (const name of positionals.length > 0 ? positionals : Object.keys(SECTIONS)) {
    const startTime = performance.now();
    const rows = await lookUpByName("section", name, SECTIONS)();
    const keys = [...new Set(rows?.flatMap(Object.keys))];
    const cells = rows?.map((row) => keys.map((key) => formatCell(Reflect.get(row, key))));
    console.log(
      [
        `\n## ${name} (${Math.round((performance.now() - startTime) / 1000)} s)`,
        ...(cells ? formatColumns([keys, ...cells]) : ["Skipped: requires --data DIR."]),
      ].join("\n"),
    );
  }
} finally {
  rmSync(directory, { recursive: true });
}
