import type { Stats } from "node:fs";
import { lstat, readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { createSlug } from "../records/output-directory.ts";
import { assertWritableFile } from "../records/output-file.ts";
import { findPointReports } from "../records/point-reports.ts";
import { loadRecord } from "../records/record.ts";
import { loadSweep } from "../records/sweep-record.ts";
import { type ReportContent, renderDocument } from "../report/document.ts";
import { formatLeaderboard } from "../report/tables.ts";
import { REPORT_FILE, RUN_FILE, SWEEP_FILE } from "../support/run-files.ts";
import { writeAtomically } from "../support/write-file.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";

export interface ReportOptions {
  /** The output path. @defaultValue report.html in the run directory, which is overwritten */
  readonly out?: string;
  /** A directory for the charts, as SVG. */
  readonly figures?: string;
  /** A directory for the leaderboards, as Markdown and LaTeX. */
  readonly tables?: string;
  /** Replaces `out`, figures and tables if they exist. @defaultValue false */
  readonly force?: boolean;
}

export interface ReportResult {
  readonly folder: string;
  /** The page's path. */
  readonly report: string;
  readonly bytes: number;
  /** The paths of the figures and tables. */
  readonly files: readonly string[];
}

const ARGUMENTS_SCHEMA = z
  .strictObject({
    folder: z.string().min(1, "expected a directory"),
    out: z.string().min(1, "expected a file"),
    figures: z.string().min(1, "expected a directory"),
    tables: z.string().min(1, "expected a directory"),
    force: z.boolean(),
  })
  .partial();

/**
 * Writes the HTML report of a saved run or sweep, and any figures and tables.
 * @param directory The run directory. Defaults to the newest run under runs/.
 * @throws InputError if the run is missing or invalid, or if `options.out` may not be overwritten.
 */
export async function report(directory?: string, options: ReportOptions = {}): Promise<ReportResult> {
  parseWithSchema(ARGUMENTS_SCHEMA, { ...options, folder: directory });
  const runDirectory = directory ?? (await findNewestRun("runs"));
  const defaultPath = join(runDirectory, REPORT_FILE);
  const { out = defaultPath, force = false, figures, tables } = options;
  const { content, leaderboards } = await loadContent(runDirectory, dirname(out));
  const files = new Map<string, string>();
  if (figures !== undefined) {
    const { renderFigureFiles } = await import("../report/figure-files.ts");
    for (const [name, svg] of renderFigureFiles(content)) files.set(join(figures, name), svg);
  }
  if (tables !== undefined) {
    if (leaderboards.length === 0)
      throw new InputError(
        `${runDirectory}: tables needs a run, got a sweep; name a point's directory, or use sweep.csv`,
      );
    for (const leaderboard of leaderboards) {
      const stem = join(tables, `leaderboard-${createSlug(leaderboard.title)}`);
      files.set(`${stem}.md`, formatLeaderboard(leaderboard, "markdown"));
      files.set(`${stem}.tex`, formatLeaderboard(leaderboard, "latex"));
    }
  }
  // In an untrusted run directory, report.html could be a symbolic link to any file.
  const isDefaultReport = resolve(out) === resolve(defaultPath) && (await tryLstat(out))?.isFile() === true;
  await assertWritableFile(out, force || isDefaultReport);
  for (const path of files.keys()) await assertWritableFile(path, force);
  const page = renderDocument(content);
  for (const [path, text] of [[out, page], ...files]) writeAtomically(path, text);
  return { folder: runDirectory, report: out, bytes: Buffer.byteLength(page), files: [...files.keys()] };
}

/** Loads a run or a sweep. A sweep has no leaderboards of its own. */
async function loadContent(
  directory: string,
  pageDirectory: string,
): Promise<{ content: ReportContent; leaderboards: readonly Leaderboard[] }> {
  if (await tryLstat(join(directory, SWEEP_FILE))) {
    const sweep = await loadSweep(directory);
    const { createSweepContent } = await import("../report/sweep-page.ts");
    return {
      content: createSweepContent(sweep, findPointReports(directory, sweep, pageDirectory)),
      leaderboards: [],
    };
  }
  const record = await loadRecord(directory);
  return {
    content: (await import("../report/page.ts")).createRunContent(record),
    leaderboards: record.leaderboards,
  };
}

async function findNewestRun(parentDirectory: string): Promise<string> {
  let newest: { directory: string; time: number } | undefined;
  for (const name of await readdir(parentDirectory).catch(() => [])) {
    const directory = join(parentDirectory, name);
    const modifiedMs = (
      (await tryLstat(join(directory, RUN_FILE))) ?? (await tryLstat(join(directory, SWEEP_FILE)))
    )?.mtimeMs;
    if (modifiedMs !== undefined && modifiedMs >= (newest?.time ?? modifiedMs))
      newest = { directory, time: modifiedMs };
  }
  if (newest) return newest.directory;
  throw new InputError(
    `no run found in ${parentDirectory}/; pass a run directory, or create a run with negym train`,
  );
}

function tryLstat(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(() => undefined);
}
