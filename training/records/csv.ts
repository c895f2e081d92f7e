import { stringify } from "csv-stringify/sync";
import { OTHER_MEASURES } from "../evaluation/measures.ts";
import type { Leaderboard } from "../tournament/leaderboard.ts";
import type { RunRecord } from "./record.ts";

/** Formats `rows` with snake_case headers. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function toCsv(rows: readonly object[], { header = true } = {}): string {
  const columns = Object.keys(rows[0] ?? {}).map((key) => ({
    key,
    header: key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
  }));
  const escapeFormula = (text: string): string =>
    /^\s*[=+\-@\uFF1D\uFF0B\uFF0D\uFF20]|^[\t\r]/.test(text) ? `'${text}` : text;
  // The library's own `escape_formulas` would turn negative numbers into text too.
  return stringify([...rows], { header, columns, cast: { string: escapeFormula } });
}

/** Formats training.csv, with one row per learning-curve point of each run. */
export function formatTrainingCsv(runs: RunRecord["runs"]): string {
  // The first row decides the columns, and has no greedy evaluation.
  const emptyCells = Object.fromEntries(
    Object.keys(runs[0].curve.at(-1) ?? {}).map((key) => [key, undefined]),
  );
  return toCsv(
    runs.flatMap(({ agent, reward, seed, curve }) =>
      curve.map((point) => ({ agent, reward, seed, ...emptyCells, ...point })),
    ),
  );
}

/** Formats leaderboard.csv, with one row per leaderboard and agent. */
export function formatLeaderboardCsv(leaderboards: readonly Leaderboard[]): string {
  return toCsv(
    leaderboards.flatMap(({ title, agents }) =>
      agents.map(
        ({
          name,
          utility,
          interval,
          intervals,
          interquartileMean,
          bySeed,
          byScenario,
          byOpponent,
          bestResponse,
          sawTrueCounterpart,
          utilityWithoutOpponentForfeits,
          ...rest
        }) => ({
          leaderboard: title,
          agent: name,
          utility,
          utilityLow: interval?.[0],
          utilityHigh: interval?.[1],
          interquartileMean: interquartileMean.value,
          interquartileMeanLow: interquartileMean.interval?.[0],
          interquartileMeanHigh: interquartileMean.interval?.[1],
          ...rest,
          bestResponseTakes: bestResponse?.taken,
          bestResponseLeaves: bestResponse?.left,
          sawTrueCounterpart: sawTrueCounterpart?.toString(),
          ...Object.fromEntries(
            OTHER_MEASURES.flatMap((measure) =>
              ["Low", "High"].map((bound, i) => [`${measure}${bound}`, intervals?.[measure]?.[i]]),
            ),
          ),
        }),
      ),
    ),
  );
}
