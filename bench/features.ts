// Times the options and commands of `train`, `bench` and their neighbours, on scenarios of the default size and of ten times it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { detectMissingPackage } from "./python.ts";
import { MAIN, type Row, timeCall, timeCommand } from "./subprocess.ts";

type Options = Readonly<Record<string, string | number | boolean>>;
/** A command, its options as the library names them, and its positional argument. */
type Case = readonly [command: string, options: Options, argument?: string];
type CaseFactory = (scenario: string, getPath: (name: string) => string) => Record<string, Case | string>;

const FUNCTION_BY_COMMAND: Readonly<Record<string, string>> = { export: "exportPolicy" };
const PLUGIN = `export default { kind: "observation", name: "trend", base: "default",
  features: [{ name: "concession", edges: [0, 0.05] }],
  observe: ({ received: r }) => [r.count > 1 ? r.lastUtility - r.utilityAt(r.count - 2) : 0] };`;

/** A later case may read what an earlier one wrote. */
const createFeatureCases: CaseFactory = (scenario, getPath) => {
  const base = { scenario, episodes: 5000, sessions: 2, holdOutOpponents: "none" };
  const train = (options: Options): Case => ["train", { ...base, save: false, ...options }];
  const bench = (options: Options): Case => ["bench", { scenario, sessions: 20, save: false, ...options }];
  const saveTo = (name: string): Options => ({ out: getPath(name), save: true, force: true });
  const exportPolicy = (policy: string, name: string, options: Options = {}): Case => [
    "export",
    { out: getPath(name), force: true, ...options },
    policy,
  ];
  const convertTo = (format: string): [string, Case] => [
    `convert to ${format}`,
    ["convert", { format, out: getPath(format), force: true }, scenario],
  ];
  writeFileSync(getPath("trend.mjs"), PLUGIN);
  return {
    population: train({}),
    "population, saved with its report and TensorBoard files": train(saveTo("run")),
    "from pretrained": train({ from: "pretrained", episodes: 1000 }),
    "from pretrained-table": train({ from: "pretrained-table" }),
    "unknown counterpart": train({ counterpart: "unknown" }),
    "a range of deadlines": train({ rounds: "10-100" }),
    "preset human": train({ preset: "human" }),
    "best responses": train({ bestResponses: 2 }),
    "three parties": train({ parties: 3 }),
    persuasion: train({ env: "persuasion" }),
    "a plugin's observation": train({ plugins: getPath("trend.mjs"), observation: "trend" }),
    "actions rlboa": train({ actions: "rlboa" }),
    "actions target": train({ actions: "target", algorithm: "ppo", episodes: 500 }),
    "actions attributes": train({ actions: "attributes", algorithm: "ppo", episodes: 100 }),
    pretrained: bench({ agents: "pretrained,pretrained-table" }),
    transcripts: bench({
      agents: "random,boulware",
      opponents: "atlas3",
      transcripts: true,
      ...saveTo("logs"),
    }),
    fit: ["fit", { agents: "atlas3", out: getPath("fitted"), force: true }, getPath("logs")],
    "fitted opponents": bench({ opponents: getPath("fitted") }),
    "figures and tables": [
      "report",
      { figures: getPath("svg"), tables: getPath("tex"), force: true },
      getPath("run"),
    ],
    "export a module": exportPolicy("pretrained", "agent.mjs", { scenario }),
    "export ONNX": exportPolicy("pretrained", "agent.onnx"),
    ...Object.fromEntries(["genius", "geniusweb", "negmas", "yaml"].map(convertTo)),
  };
};

/** A string is the reason why a case is skipped. */
const createExternalCases: CaseFactory = (scenario) => {
  const bench = (agents: string): Case => [
    "bench",
    { scenario, agents, opponents: "linear", sessions: 1, save: false },
  ];
  return {
    "negym agent, over the line protocol": bench(`process:"${process.execPath}" "${MAIN}" agent boulware`),
    NegMAS: detectMissingPackage("negmas") ?? bench("negmas:negmas.sao:AspirationNegotiator"),
    Genius: process.env.NEGYM_GENIUS_CLASSPATH
      ? bench("genius:agents.anac.y2015.Atlas3.Atlas3")
      : "requires Java and NEGYM_GENIUS_CLASSPATH",
  };
};

/** Times the features of `offers`, and those that read a file of another kind. */
export function timeFeatures(directory: string): Row[] {
  return [1, 10].flatMap((size) => {
    const formula = writeFormulaScenario(directory, 4 * size);
    const training = {
      scenario: formula,
      episodes: 5000,
      sessions: 2,
      holdOutOpponents: "none",
      save: false,
    };
    return timeCases(directory, size, (scenario, getPath) => ({
      ...createFeatureCases(scenario, getPath),
      formula: ["train", training],
      mediate: ["mediate", {}, writeDispute(directory, 4 * size)],
    }));
  });
}

/** Times four sessions of each kind of external agent, including the start of its process. */
export function timeExternalAgents(directory: string): Row[] {
  return [1, 10].flatMap((size) => timeCases(directory, size, createExternalCases));
}

function timeCases(directory: string, size: number, createCases: CaseFactory): Row[] {
  const cases = createCases(`generated:900001x${size}`, (name) => join(directory, `${size}-${name}`));
  return Object.entries(cases).map(([feature, benchmark]) => {
    if (typeof benchmark === "string") return { feature, size, skipped: benchmark };
    const [command, options, ...args] = benchmark;
    const flags = Object.entries(options).flatMap(formatFlag);
    const { seconds, megabytes } = timeCommand([command, ...(args as string[]), ...flags]);
    const library = timeCall("../index.js", FUNCTION_BY_COMMAND[command] ?? command, ...args, options);
    return { feature, size, librarySeconds: library.seconds, commandSeconds: seconds, megabytes };
  });
}

function formatFlag([key, value]: [string, Options[string]]): string[] {
  if (key === "save") return value ? [] : ["--no-save"];
  const flag = key === "plugins" ? "--plugin" : `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
  return value === true ? [flag] : [flag, String(value)];
}

/** Writes a scenario whose two utilities are sums of products of neighbouring attributes. */
function writeFormulaScenario(directory: string, attributeCount: number): string {
  const names = Array.from({ length: attributeCount }, (_, i) => `x${i}`);
  const createParty = (sign: string): object => ({
    utility: names.map((name, i) => `${name} * (${1 + (i % 3)} ${sign} ${names.at(i - 1)})`).join(" + "),
    "walk-away": 0,
  });
  return writeJson(directory, `formula-${attributeCount}`, {
    attributes: Object.fromEntries(names.map((name) => [name, { min: 0, max: 9 }])),
    parties: { buyer: createParty("+"), seller: createParty("-") },
  });
}

/** Writes a scenario of `mediation` with four issues, in which each party argues for its own value of each. */
function writeDispute(directory: string, argumentsPerParty: number): string {
  const createParty = (value: string): object => ({
    arguments: Object.fromEntries(
      Array.from({ length: argumentsPerParty }, (_, i) => {
        const [reason, conclusions] = [`reason${i}(${value})`, `term${i % 4}(${value})`];
        return [`${value}${i}`, { beliefs: [reason, `${conclusions} <- ${reason}`], conclusions }];
      }),
    ),
  });
  return writeJson(directory, `dispute-${argumentsPerParty}`, {
    issues: Object.fromEntries([0, 1, 2, 3].map((i) => [`term${i}`, ["low", "high"]])),
    parties: { alpha: createParty("low"), beta: createParty("high") },
  });
}

function writeJson(directory: string, name: string, content: object): string {
  const path = join(directory, `${name}.json`);
  writeFileSync(path, JSON.stringify(content));
  return path;
}
