// Times every non-server command and its library function, at the default input size and at ten times that size.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/random.ts";
import { type Row, selectMedianRun, timeCall, timeCommand } from "./subprocess.ts";

interface CommandCase {
  readonly line: string;
  /** A function of the main entry point, and its arguments. */
  readonly call?: readonly [string, ...unknown[]];
  readonly input?: string;
}

/** Each key names the quantity that is multiplied by `size`, with its value at size 1. */
function createCases(size: number, directory: string): Record<string, CommandCase> {
  const scenario = `generated:900001x${size}`;
  const out = join(directory, `run-${size}`);
  const policy = join(out, "policy.json");
  const training = {
    scenario,
    opponents: "basic",
    holdOutOpponents: "none",
    episodes: 50_000 * size,
    out,
    force: true,
  };
  const scoring = {
    scenario: `generated:900001-${900_000 + size}`,
    agents: "league",
    sessions: 20,
    save: false,
  };
  const framework = writeFramework(directory, 200 * size);
  const program = writeProgram(directory, 100 * size);
  return {
    "train: 50,000 episodes, 4 attributes": {
      line: `train --scenario ${scenario} --opponents basic --hold-out-opponents none --episodes ${training.episodes} --out ${out} --force`,
      call: ["train", training],
    },
    "bench: the league on 1 scenario": {
      line: `bench --scenario ${scoring.scenario} --agents league --sessions 20 --no-save`,
      call: ["bench", scoring],
    },
    "inspect: 4 attributes": { line: `inspect ${scenario}`, call: ["inspect", scenario] },
    "report: that training run": { line: `report ${out}`, call: ["report", out] },
    "export: its policy, as a module": {
      line: `export ${policy} --format module`,
      call: ["exportPolicy", policy, { format: "module" }],
    },
    "explain: its policy": { line: `explain ${policy}`, call: ["explainPolicy", policy] },
    "play: 10 rounds, 4 attributes": {
      line: `play --scenario ${scenario} --rounds ${10 * size}`,
      input: "offer\n".repeat(10 * size),
    },
    "reason: 200 arguments": {
      line: `reason ${framework} --accepted`,
      call: ["reason", framework, { accepted: true }],
    },
    "reason: 100 individuals": {
      line: `reason ${program} --query flies(X)`,
      call: ["reason", program, { query: "flies(X)" }],
    },
    "replicate: 100 scenarios": {
      line: `replicate barter --scenarios ${100 * size}`,
      call: ["replicateBarter", { scenarios: 100 * size }],
    },
    ...(size === 1 && { list: { line: "list", call: ["list"] }, "--help": { line: "--help" } }),
  };
}

/** Times each case at sizes 1 and 10, writing its files to `directory`. */
export function timeCommands(directory: string): Row[] {
  return [1, 10].flatMap((size) =>
    Object.entries(createCases(size, directory)).map(([work, { line, call: libraryCall, input }]) => {
      const runOnce = () => timeCommand(line.split(" "), input);
      const { seconds, megabytes } = size === 1 ? selectMedianRun(runOnce, (run) => run.seconds) : runOnce();
      const librarySeconds = libraryCall && timeCall("../index.js", ...libraryCall).seconds;
      return { work, size, librarySeconds: librarySeconds, commandSeconds: seconds, megabytes };
    }),
  );
}

/** Writes a framework in which each of `count` arguments attacks two random arguments. Returns the path. */
function writeFramework(directory: string, count: number): string {
  const random = new Random(count);
  const lines = Array.from({ length: 2 * count }, (_, i) => `${1 + (i >> 1)} ${1 + random.nextInt(count)}`);
  return writeLines(directory, `${count}.af`, [`p af ${count}`, ...lines]);
}

function writeProgram(directory: string, count: number): string {
  const facts = Array.from({ length: count }, (_, i) => `${i % 3 === 0 ? "penguin" : "bird"}(b${i}).`);
  const rules = ["bird(X) <- penguin(X).", "flies(X) -< bird(X).", "~flies(X) -< penguin(X)."];
  return writeLines(directory, `${count}.delp`, [...rules, ...facts]);
}

function writeLines(directory: string, name: string, lines: readonly string[]): string {
  const path = join(directory, name);
  writeFileSync(path, `${lines.join("\n")}\n`);
  return path;
}
