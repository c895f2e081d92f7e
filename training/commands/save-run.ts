import { rmSync } from "node:fs";
import { join } from "node:path";
import type { FileContent } from "../../live/server/storage/write-file-atomic.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { generateTranscriptLines } from "../evaluation/transcript-format.ts";
import { formatLeaderboardCsv, formatTrainingCsv } from "../records/csv.ts";
import { sampleDialogues } from "../records/dialogues.ts";
import { getStagingPath, publishStagedFile } from "../records/output-directory.ts";
import { summarizePolicy } from "../records/policy-summary.ts";
import { loadRecord, RUN_FORMAT, RUN_VERSION, type RunRecord } from "../records/record.ts";
import { collectScenarioPlotData } from "../records/scenario-plot-data.ts";
import { getResultAffectingOptions } from "../records/settings.ts";
import { EventFiles } from "../records/tensorboard.ts";
import type { RunOptions } from "../setup/options.ts";
import {
  PAIRINGS_FILE,
  REPORT_FILE,
  RESULT_FILES,
  RUN_FILE,
  TRANSCRIPTS_FILE,
} from "../support/run-files.ts";
import { writeAtomically } from "../support/write-file.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import type { Tournament } from "../tournament/tournament.ts";

export interface RunOutputs {
  readonly command: RunRecord["command"];
  readonly settings: RunOptions;
  readonly cpuSeconds: number;
  readonly runs: RunRecord["runs"];
  /** One for each leaderboard. */
  readonly tournaments: readonly Tournament[];
  readonly leaderboards: readonly Leaderboard[];
  /** A policy of each agent that has one, by the agent's name. */
  readonly policies: ReadonlyMap<string, Policy>;
  readonly notes: readonly string[];
}

const MAX_POLICY_SUMMARIES = 6;

/** Writes a run's record, tables and report, and publishes its staged policies and pairings.csv. */
export async function saveRunOutputs(
  directory: string,
  outputs: RunOutputs,
  events?: EventFiles,
): Promise<void> {
  const { command, settings, cpuSeconds, runs, tournaments, leaderboards, policies, notes } = outputs;
  const { environment: rules, rounds, roundRange } = tournaments[0].task;
  const record: RunRecord = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    command,
    environment: rules.id,
    rounds,
    ...(roundRange && { roundRange }),
    options: getResultAffectingOptions(settings),
    cpuSeconds,
    runs,
    leaderboards,
    exhibits: await collectScenarioPlotData(tournaments[0], leaderboards[0]),
    ...(await sampleDialogues(tournaments[0], leaderboards[0])),
    portraits: [...policies]
      .slice(0, MAX_POLICY_SUMMARIES)
      .map(([agent, policy]) => summarizePolicy(agent, policy)),
    notes,
  };
  const page =
    settings.report === false ? undefined : (await import("../report/page.ts")).renderRunPage(record);
  const [{ task, transcripts }] = tournaments;
  const files = {
    [RUN_FILE]: `${JSON.stringify(record)}\n`,
    "training.csv": runs.length > 0 ? formatTrainingCsv(runs) : undefined,
    "leaderboard.csv": formatLeaderboardCsv(leaderboards),
    [TRANSCRIPTS_FILE]: transcripts && generateTranscriptLines(task.games, transcripts),
    [REPORT_FILE]: page,
  };
  await replaceFiles(directory, files, [...listPolicyFiles(runs), PAIRINGS_FILE], events);
}

/**
 * Writes a finished run's files. An earlier run's files are replaced or deleted only after all new ones are staged.
 * @param stagedFiles The names of the files that are already staged.
 * @param events The event files of this run. All others are deleted.
 */
export async function replaceFiles(
  directory: string,
  files: Readonly<Record<string, FileContent | undefined>>,
  stagedFiles: readonly string[] = [],
  events = new EventFiles(directory),
): Promise<void> {
  const previousRecord = await loadRecord(directory).catch(() => undefined);
  const newFiles = [...stagedFiles];
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    writeAtomically(getStagingPath(directory, name), content);
    newFiles.push(name);
  }
  for (const name of newFiles) publishStagedFile(directory, name);
  for (const name of [...RESULT_FILES, ...listPolicyFiles(previousRecord?.runs ?? [])])
    if (!newFiles.includes(name)) rmSync(join(directory, name), { force: true });
  events.removeEarlierFiles();
}

function listPolicyFiles(runs: RunRecord["runs"]): string[] {
  return runs.flatMap(({ policy }) => policy ?? []);
}
