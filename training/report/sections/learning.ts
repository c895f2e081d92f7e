import type { Data } from "plotly.js";
import { clampInterval } from "../../evaluation/measures.ts";
import { roundForChart } from "../../records/downsampling.ts";
import type { RunRecord } from "../../records/record.ts";
import { type CurvePoint, computeMeanCurve } from "../../statistics/learning-curve.ts";
import {
  computeConfidenceInterval,
  computeMoments,
  estimateDistribution,
} from "../../statistics/sampling-distribution.ts";
import { computeAverage } from "../../statistics/scores.ts";
import { renderChart } from "../chart.ts";
import type { ChartView } from "../chart-view.ts";
import { type ReportSection, renderNameWithSwatch, renderNote } from "../components.ts";
import { createBandTrace, createColourLookup, formatLabel } from "../figure.ts";
import { html } from "../markup.ts";

export interface AgentCurves {
  readonly name: string;
  readonly colour: string;
  /** One curve per seed, all of equal length. */
  readonly curves: readonly (readonly CurvePoint[])[];
}

type CurveMetric = Exclude<keyof CurvePoint, "episode" | `greedy${string}`>;

const TITLES: Readonly<Record<CurveMetric, string>> = {
  return: "Return, under its own reward",
  utility: "Own utility",
  opponentUtility: "Opponent's utility",
  agreementRate: "Agreement rate",
  length: "Turns in an episode",
};

const GREEDY_KEYS: Partial<Record<CurveMetric, keyof CurvePoint>> = {
  return: "greedyReturn",
  utility: "greedyUtility",
  agreementRate: "greedyAgreementRate",
};

/** Limited by the number of distinguishable colours. */
const MAX_LEARNERS = 8;
/** With more points, a confidence band over a few seeds is too noisy to read. */
const MAX_POINTS = 25;

/** Creates a run's learning curves, in the agents' leaderboard colours. */
export function createLearningSection(record: RunRecord): ReportSection | null {
  return createLearningCurvesSection(record.runs, createColourLookup(record));
}

/** Creates one chart per curve metric, or returns `null` if `runs` is empty. */
export function createLearningCurvesSection(
  runs: RunRecord["runs"],
  getColour: (agent: string) => string,
): ReportSection | null {
  if (runs.length === 0) return null;
  const names = [...new Set(runs.map(({ agent }) => agent))];
  const learners = names.slice(0, MAX_LEARNERS).map((name) => ({
    name,
    colour: getColour(name),
    curves: runs.filter(({ agent }) => agent === name).map(({ curve }) => curve),
  }));
  const seedCount = learners[0].curves.length;
  const panels = (Object.keys(TITLES) as CurveMetric[]).map(
    (metric) =>
      html`<div><h3>${TITLES[metric]}</h3>${renderChart(`Learning curve: ${TITLES[metric].toLowerCase()}`, [createCurveView(learners, metric)])}</div>`,
  );
  return {
    id: "learning",
    title: "Learning curves",
    guide:
      "Solid lines are means over intervals of training, with exploration. Dashed lines are the greedy policy on a fixed sample of episodes. " +
      "Returns under different rewards cannot be compared, but utilities can. " +
      (seedCount > 1
        ? `Bands are 95% intervals over ${seedCount} training seeds.`
        : "Bands need --seeds 2 or more."),
    body: [
      html`<p class="key">${learners.map(({ name, colour }) => renderNameWithSwatch(name, colour))}</p>`,
      html`<div class="grid">${panels}</div>`,
      names.length > MAX_LEARNERS &&
        renderNote(`These are the first of ${names.length}; training.csv has all.`),
    ],
  };
}

/** Plots each learner's mean `metric` over seeds, with a 95% band if there are several seeds. */
export function createCurveView(learners: readonly AgentCurves[], metric: CurveMetric): ChartView {
  const bands: Data[] = [];
  const lines = learners.map(({ name, colour, curves }): Data => {
    const binnedCurves = curves.map(binCurvePoints);
    const x = binnedCurves[0].map((bin) => bin[bin.length - 1].episode);
    const samples = x.map((_, i) =>
      binnedCurves.map((bins) => computeAverage(bins[i].map((point) => point[metric]))),
    );
    if (curves.length > 1) {
      const intervals = samples.map((sample) =>
        computeConfidenceInterval(computeAverage(sample), estimateDistribution([computeMoments(sample)])),
      );
      bands.push(
        createBandTrace(
          x,
          intervals
            .map((interval) => clampInterval(metric, interval))
            .map(([low, high]) => [roundForChart(low), roundForChart(high)]),
          colour,
        ),
      );
    }
    return {
      type: "scatter",
      name: formatLabel(name),
      mode: x.length > 1 ? "lines" : "markers",
      x,
      y: samples.map(computeAverage).map(roundForChart),
      line: { color: colour, width: 2 },
      hovertemplate: `${formatLabel(name)}<br>%{y} after %{x:,} episodes<extra></extra>`,
    };
  });
  return {
    data: [...bands, ...lines, ...learners.flatMap((learner) => createGreedyTraces(learner, metric))],
    layout: {
      height: 250,
      xaxis: { title: { text: "episodes" }, rangemode: "tozero" },
      yaxis: {
        title: { text: TITLES[metric].toLowerCase() },
        ...(metric === "agreementRate" && { tickformat: ".1~%" }),
      },
    },
  };
}

/** Plots the mean over seeds of the greedy evaluations, if the curves have any of `metric`. */
function createGreedyTraces({ name, colour, curves }: AgentCurves, metric: CurveMetric): Data[] {
  const key = GREEDY_KEYS[metric];
  const points =
    key === undefined ? [] : computeMeanCurve(curves).filter((point) => Number.isFinite(point[key]));
  if (key === undefined || points.length === 0) return [];
  return [
    {
      type: "scatter",
      mode: "lines",
      name: formatLabel(`${name}, greedy`),
      x: points.map(({ episode }) => episode),
      y: points.map((point) => roundForChart(point[key] as number)),
      line: { color: colour, width: 1.5, dash: "dash" },
      hovertemplate: `${formatLabel(name)}, greedy<br>%{y} after %{x:,} episodes<extra></extra>`,
    },
  ];
}

function binCurvePoints(curve: readonly CurvePoint[]): CurvePoint[][] {
  const binSize = Math.ceil(curve.length / MAX_POINTS) || 1;
  return Array.from({ length: Math.ceil(curve.length / binSize) }, (_, i) =>
    curve.slice(i * binSize, (i + 1) * binSize),
  );
}
