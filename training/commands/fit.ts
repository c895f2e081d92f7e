import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { DATABASE_FILE, isPostgresUrl, JOURNAL_FILE } from "../../live/server/storage/location.ts";
import { FITTED_SUFFIX } from "../../policies/fitted/file.ts";
import { createUnknownNameError, InputError } from "../../src/errors.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { getFileStem } from "../../src/parsing/source-file.ts";
import { isExternalName } from "../external/external-agent.ts";
import type { AgentFit } from "../fitting/fit-agents.ts";
import type { SessionLog } from "../fitting/logged-session.ts";
import { parseTranscripts } from "../fitting/transcript-reader.ts";
import { createSlug } from "../records/output-directory.ts";
import { assertWritableFile } from "../records/output-file.ts";
import { loadEnvironment } from "../setup/loaded-environment.ts";
import { DEFAULTS } from "../setup/options.ts";
import { type OneOrMany, parseList } from "../support/lists.ts";
import { readSourceFile } from "../support/read-file.ts";
import { TRANSCRIPTS_FILE } from "../support/run-files.ts";
import { writeAtomically } from "../support/write-file.ts";
import { resolvePolicy, SIDE_OPTIONS, type SideOptions } from "./deploy/inputs.ts";

/** `policy`, `rounds`, `scenario`, `profiles` and `side` are for an earlier release's journal, and are those that wrote it. */
export interface FitOptions extends SideOptions {
  readonly policy?: string;
  readonly rounds?: number;
  /** The directory for the fitted agents' files. @defaultValue none are written */
  readonly out?: string;
  /** Whether to replace existing files. @defaultValue false */
  readonly force?: boolean;
  /** The agents to fit, by their names in the logs. @defaultValue all */
  readonly agents?: OneOrMany<string>;
  /** The fraction of the sessions on which the fit is measured. @defaultValue 0.25 */
  readonly holdOut?: number;
  /** Decides the split and the closed-loop sessions. @defaultValue 0 */
  readonly seed?: number;
}

export interface FittedAgentResult extends AgentFit {
  /** The agent's name in the logs. */
  readonly name: string;
  /** The file that was written, or null without `out`. */
  readonly path: string | null;
}

export interface FitResult {
  readonly agents: readonly FittedAgentResult[];
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

const FIT_OPTIONS = z
  .strictObject({
    ...SIDE_OPTIONS,
    policy: z.string().min(1),
    rounds: z.int().min(1),
    out: z.string().min(1),
    force: z.boolean(),
    agents: z.union([z.string(), z.array(z.string()).min(1)]),
    holdOut: z.number().min(0).lt(1),
    seed: z.int(),
  })
  .partial();

const LOGS_SCHEMA = z.array(z.string().min(1)).min(1);
const MAX_LOG_BYTES = 1_000_000_000;
/** With fewer sessions, the stages of the endgame have too few examples. */
const MIN_RELIABLE_SESSION_COUNT = 30;

/**
 * Fits a fast agent to each agent in `logs`, and measures the fit on held-out sessions.
 * @param logs Transcripts files, run directories that have one, or a server's data directories or PostgreSQL URLs.
 */
export async function fit(logs: OneOrMany<string>, options: FitOptions = {}): Promise<FitResult> {
  const { out, force = false, holdOut = 0.25, seed = DEFAULTS.seed } = parseWithSchema(FIT_OPTIONS, options);
  const paths = parseWithSchema(LOGS_SCHEMA, [logs].flat(), ["logs"]).map(findLogFile);
  if (out !== undefined && existsSync(out) && !statSync(out).isDirectory())
    throw new InputError(`${out}: expected a directory for out, got a file`);
  const { sessions, notes } = await readLogs(paths, options);
  // mathjs loads slowly, so only on demand.
  const { AgentFitter } = await import("../fitting/fit-agents.ts");
  const { entries } = (await loadEnvironment("offers")).heuristics;
  const heuristics = entries.map(({ factory }) => factory as OffersFactory);
  const fitter = new AgentFitter(sessions, holdOut, seed, heuristics);
  const { agentNames } = fitter;
  if (agentNames.length === 0)
    throw new InputError(
      `${paths.map((path) => (existsSync(path) ? path : "the database")).join(", ")}: no session has a move to fit to`,
    );
  const fileNames = createFileNames(agentNames);
  const targets = selectAgents(agentNames, options.agents).map((name) => ({
    name,
    path: out === undefined ? null : join(out, fileNames[agentNames.indexOf(name)]),
  }));
  for (const { path } of targets) if (path !== null) await assertWritableFile(path, force, paths);
  const agents = targets.map((target) => ({ ...target, ...fitter.fitAgent(target.name) }));
  for (const { path, model } of agents)
    if (path !== null) writeAtomically(path, `${JSON.stringify(model)}\n`);
  const warnings = agents
    .filter(({ model }) => model.sessions < MIN_RELIABLE_SESSION_COUNT)
    .map(
      ({ name, model }) =>
        `${name} is in only ${model.sessions} of the ${MIN_RELIABLE_SESSION_COUNT} or more sessions that a reliable fit needs`,
    );
  return { agents, notes: [...notes, ...warnings] };
}

function findLogFile(path: string): string {
  if (!existsSync(path) || !statSync(path).isDirectory()) return path;
  // A journal is renamed only when the database has all its sessions.
  const file = [TRANSCRIPTS_FILE, JOURNAL_FILE, DATABASE_FILE]
    .map((name) => join(path, name))
    .find((file) => existsSync(file));
  if (file !== undefined) return file;
  throw new InputError(
    `${path}: the directory has no ${TRANSCRIPTS_FILE} and no ${DATABASE_FILE}; write one with bench --transcripts or serve --data`,
  );
}

function isServerLog(path: string): boolean {
  if (!existsSync(path)) return isPostgresUrl(path);
  return [JOURNAL_FILE, DATABASE_FILE].includes(basename(path)) && statSync(path).isFile();
}

async function readLogs(paths: readonly string[], options: FitOptions): Promise<SessionLog> {
  const logs: SessionLog[] = [];
  const readPaths = new Set<string>();
  for (const path of paths) {
    // A session that is read twice could be in both parts of the split.
    const realPath = existsSync(path) ? realpathSync(path) : path;
    if (readPaths.has(realPath)) continue;
    readPaths.add(realPath);
    logs.push(
      isServerLog(path)
        ? await readServerLog(path, options)
        : parseTranscripts(await readSourceFile(path, MAX_LOG_BYTES)),
    );
  }
  const serverOption = (["policy", "scenario", "profiles", "side", "rounds"] as const).find(
    (key) => options[key] !== undefined,
  );
  if (serverOption !== undefined && !paths.some(isServerLog))
    throw new InputError(`${serverOption} applies only to a server's data directory, and no log is one`);
  return { sessions: logs.flatMap((log) => log.sessions), notes: logs.flatMap((log) => log.notes) };
}

async function readServerLog(path: string, options: FitOptions): Promise<SessionLog> {
  const { readDatabase, readJournal } = await import("../fitting/server-log-reader.ts");
  if (!existsSync(path)) return readDatabase(path);
  if (basename(path) === DATABASE_FILE) return readDatabase(dirname(path));
  if (options.policy === undefined)
    throw new InputError(`${path}: a journal needs the --policy, --scenario and --side that it served`);
  const { name, policy } = await resolvePolicy(options.policy);
  const { loadServedScenario } = await import("./deploy/serve.ts");
  const { scenario, notes } = await loadServedScenario({ name, policy }, options);
  const log = await readJournal(path, { policy, scenario, side: options.side, rounds: options.rounds });
  return { ...log, notes: [...notes, ...log.notes] };
}

function selectAgents(agentNames: readonly string[], selection: FitOptions["agents"]): readonly string[] {
  if (selection === undefined) return agentNames;
  const names = [selection]
    .flat()
    .flatMap((item) => (agentNames.includes(item) ? item : parseList<never>(item)));
  const unknownName = names.find((name) => !agentNames.includes(name));
  if (unknownName !== undefined) throw createUnknownNameError("agent", unknownName, agentNames);
  return [...new Set(names)];
}

/** Names each agent's file after its class or its file. The names differ even where case is ignored. */
function createFileNames(agentNames: readonly string[]): string[] {
  const usedStems = new Set<string>();
  return agentNames.map((name) => {
    const isClass = isExternalName(name) && !name.startsWith("process:");
    const slug = createSlug(isClass ? name.replace(/.*[.:]/, "") : getFileStem(name)) || "agent";
    let stem = slug;
    for (let suffix = 2; usedStems.has(stem.toLowerCase()); suffix++) stem = `${slug}-${suffix}`;
    usedStems.add(stem.toLowerCase());
    return stem + FITTED_SUFFIX;
  });
}
