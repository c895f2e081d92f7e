// Writes a finished sweep's record, CSV file and reports.
import { join } from "node:path";
import { toCsv } from "../records/csv.ts";
import { getPointsDirectory } from "../records/output-directory.ts";
import { findPointReports, listBestPoints } from "../records/point-reports.ts";
import { loadRecord } from "../records/record.ts";
import {
  formatPointName,
  groupSweepRows,
  type SweepRecord,
  type SweepRow,
  type SweepRows,
} from "../records/sweep-record.ts";
import { REPORT_FILE, SWEEP_FILE } from "../support/run-files.ts";
import { writeAtomically } from "../support/write-file.ts";
import { replaceFiles } from "./save-run.ts";

/** Each report embeds 1.5 MB of Plotly. The `report` command writes the others on demand. */
const MAX_POINT_REPORT_COUNT = 32;
/** More learning curves than this are indistinguishable in one chart. */
const MAX_CURVE_COUNT = 8;

/** Loads the training runs of the best rows, whose learning curves the sweep's report shows. */
export async function loadBestRuns(
  directory: string,
  rows: SweepRows,
  swept: readonly string[],
): Promise<SweepRecord["runs"]> {
  const bestRows = groupSweepRows(rows)[0]
    .sort((a, b) => b.utility.value - a.utility.value)
    .slice(0, MAX_CURVE_COUNT);
  const isSingleAgent = bestRows.every(({ agent }) => agent === bestRows[0].agent);
  const runs: SweepRecord["runs"] = [];
  for (const row of bestRows) {
    const agent = isSingleAgent
      ? formatPointName(row, swept)
      : `${row.agent}, ${formatPointName(row, swept)}`;
    const record = await loadRecord(join(getPointsDirectory(directory), row.point));
    for (const run of record.runs)
      if (run.agent === row.agent) runs.push({ ...run, agent, curve: [...run.curve] });
  }
  return runs;
}

export async function saveSweep(directory: string, record: SweepRecord, report: boolean): Promise<void> {
  const formatKey = ({ point, agent }: Pick<SweepRow, "point" | "agent">): string => `${point}/${agent}`;
  const heldOutRows = Map.groupBy(groupSweepRows({ rows: record.heldOutRows ?? [] }).flat(), formatKey);
  const getHeldOutColumns = (row: SweepRow | undefined): object =>
    heldOutRows.size === 0
      ? {}
      : {
          heldOut: row?.leaderboard,
          heldOutUtility: row?.utility.value,
          heldOutRival: row?.rival,
          heldOutMargin: row?.margin?.value,
        };
  const table = record.rows.map(({ point, values, utility, margin, ...rest }) => ({
    point,
    ...Object.fromEntries(record.swept.map((key, i) => [key, values[i]])),
    ...rest,
    ...{ utility: utility.value, utilityLow: utility.interval?.[0], utilityHigh: utility.interval?.[1] },
    ...{ margin: margin?.value, marginLow: margin?.interval?.[0], marginHigh: margin?.interval?.[1] },
    ...getHeldOutColumns(heldOutRows.get(formatKey({ point, agent: rest.agent }))?.[0]),
  }));
  await replaceFiles(directory, {
    [SWEEP_FILE]: `${JSON.stringify(record)}\n`,
    "sweep.csv": toCsv(table),
    [REPORT_FILE]: report ? await renderWithPointReports(directory, record) : undefined,
  });
}

/** Writes the reports of the best points, and returns the sweep's page, which links to them. */
async function renderWithPointReports(directory: string, record: SweepRecord): Promise<string> {
  const { renderRunPage } = await import("../report/page.ts");
  const { renderSweepPage } = await import("../report/sweep-page.ts");
  for (const point of listBestPoints(record).slice(0, MAX_POINT_REPORT_COUNT)) {
    const pointDirectory = join(getPointsDirectory(directory), point);
    writeAtomically(join(pointDirectory, REPORT_FILE), renderRunPage(await loadRecord(pointDirectory)));
  }
  return renderSweepPage(record, findPointReports(directory, record));
}
