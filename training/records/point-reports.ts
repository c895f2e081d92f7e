import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { POINTS_DIRECTORY, REPORT_FILE } from "../support/run-files.ts";
import { getPointsDirectory } from "./output-directory.ts";
import { groupSweepRows, type SweepRows } from "./sweep-record.ts";

/** Lists the names of a sweep's points, best first. */
export function listBestPoints(rows: SweepRows): string[] {
  const sortedRows = groupSweepRows(rows).flatMap((group) =>
    group.sort((a, b) => b.utility.value - a.utility.value),
  );
  return [...new Set(sortedRows.map(({ point }) => point))];
}

/** Returns the URL of each point's report that exists, relative to `pageDirectory`. */
export function findPointReports(
  directory: string,
  rows: SweepRows,
  pageDirectory = directory,
): Map<string, string> {
  const entries = listBestPoints(rows)
    .filter((point) => existsSync(join(getPointsDirectory(directory), point, REPORT_FILE)))
    .map((point): [string, string] => {
      const path = relative(pageDirectory, join(directory, POINTS_DIRECTORY, point, REPORT_FILE));
      return [point, path.split(sep).map(encodeURIComponent).join("/")];
    });
  return new Map(entries);
}
