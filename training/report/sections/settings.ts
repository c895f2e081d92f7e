import type { RunRecord } from "../../records/record.ts";
import { computeSum } from "../../statistics/scores.ts";
import { formatCount, formatDecimal, formatOptionValue, truncateMiddle } from "../../support/format.ts";
import { type ReportSection, renderNote } from "../components.ts";
import { html } from "../markup.ts";

/** Output options, which do not affect results. */
const HIDDEN_OPTIONS = new Set(["out", "force", "save"]);

/** Lists the run's options and training cost, or returns `null` if it has neither. */
export function createSettingsSection({ options, runs }: RunRecord): ReportSection | null {
  const shownOptions = Object.entries(options).filter(
    ([key, value]) => value !== undefined && !HIDDEN_OPTIONS.has(key),
  );
  if (shownOptions.length === 0 && runs.length === 0) return null;
  const episodeText = formatCount(computeSum(runs.map((run) => run.episodes)), "episode");
  const cpuSecondsText = formatDecimal(computeSum(runs.map((run) => run.cpuSeconds)), 1);
  return {
    id: "settings",
    title: "Settings",
    guide: "The options that were given, if any. The others had their defaults.",
    body: [
      html`<dl>${shownOptions.map(([key, value]) => html`<dt>${truncateMiddle(key, 24)}<dd>${formatOptionValue(value, ", ")}`)}</dl>`,
      runs.length > 0 && renderNote(`Training took ${episodeText} and ${cpuSecondsText} CPU-seconds in all.`),
    ],
  };
}
