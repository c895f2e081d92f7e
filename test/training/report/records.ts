// Synthetic run records with configurable sizes and names.
import { Random } from "../../../src/random.ts";
import type { Dialogue, PolicySummary, ScenarioPlotData } from "../../../training/records/record.ts";
import { RUN_FORMAT, RUN_VERSION, type RunRecord } from "../../../training/records/record.ts";
import type {
  Leaderboard,
  LeaderboardRow,
  PairwiseComparison,
} from "../../../training/tournament/leaderboard.ts";

/** Contains HTML, a script end tag, Plotly markup and templates, and a spreadsheet formula. */
export const INJECTION_TEXT = `=cmd()</script><!--<img src=x onerror="alert(1)"><a href="#x">%{x}&lt;$\\x$</a>`;

const DEFAULT_OPTIONS = {
  learners: 1,
  agents: 3,
  opponents: 2,
  scenarios: 2,
  seeds: 3,
  boards: 1,
  features: 3,
  /** The point count of a curve, a session or a Pareto front. */
  points: 10,
  states: 60,
  /** Appended to every name. */
  suffix: "",
};

type RecordOptions = typeof DEFAULT_OPTIONS;

const createArray = <Item>(length: number, createItem: (i: number) => Item): Item[] =>
  Array.from({ length }, (_, i) => createItem(i));

export function createComparison(
  agent: string,
  baseline: string,
  lead: number,
  adjustedP: number | null,
): PairwiseComparison {
  const createEstimate = (value: number) =>
    ({ value, interval: adjustedP === null ? null : [value - 0.01, value + 0.01] }) as const;
  const estimates = {
    difference: createEstimate(lead / 2),
    margin: createEstimate(lead),
    probabilityOfImprovement: createEstimate(0.8),
  };
  return { agent, rival: baseline, p: adjustedP, adjustedP, ...estimates };
}

/** Creates a record in which "agent 0" has the highest utility, and the first agents are the learners. */
export function createRunRecord(overrides: Partial<RecordOptions> = {}): RunRecord {
  const options = { ...DEFAULT_OPTIONS, ...overrides };
  const random = new Random(0, "record");
  const sampleValue = (): number => random.nextInt(10_000) / 10_000;
  const createNames = (kind: string, count: number): string[] =>
    createArray(count, (i) => `${kind} ${i}${options.suffix}`);
  const agents = createNames("agent", options.agents);
  const learners = agents.slice(0, options.learners);
  const opponents = createNames("opponent", options.opponents);
  const scenarios = createNames("scenario", options.scenarios);
  const seeds = createArray(options.seeds, (seed) => seed);

  const createRow = (name: string, rank: number): LeaderboardRow => {
    const utility = 0.9 - rank / 100;
    const interval = [utility - 0.01, utility + 0.02] as const;
    return {
      ...{ name, kind: rank < options.learners ? "generalist" : "fixed", sessions: 100, utility, interval },
      ...{
        agreementRate: sampleValue(),
        opponentUtility: sampleValue(),
        welfare: sampleValue(),
        length: 20,
        underCeiling: sampleValue(),
        bestResponse: null,
      },
      ...{
        distanceToFront: sampleValue(),
        distanceToNash: null,
        forfeits: 0,
        opponentForfeits: 0,
        fallbackRate: null,
      },
      ...{
        bySeed: seeds.map(sampleValue),
        byScenario: scenarios.map(sampleValue),
        byOpponent: opponents.map(sampleValue),
      },
      interquartileMean: { value: utility, interval },
    };
  };
  const createLeaderboard = (title: string): Leaderboard => ({
    ...{ title, scenarios, opponents, seeds, sessions: 1, approximate: scenarios.slice(1), faults: [] },
    agents: agents.map(createRow),
    comparisons: learners.flatMap((agent, i) =>
      agents
        .slice(i + 1)
        .map((baseline) => createComparison(agent, baseline, 0.1, options.seeds > 1 ? 0.01 : null)),
    ),
    ceiling: { utility: 0.95, opponents, scenarios },
  });
  const createPlotData = (scenario: string): ScenarioPlotData => ({
    ...{ scenario, sides: createNames("side", 2), reservations: [0.1, 0.2], exact: true },
    ...{
      nash: [0.6, 0.7],
      kalaiSmorodinsky: null,
      front: createArray(5 * options.points, () => [sampleValue(), sampleValue()]),
    },
    replays: agents.slice(0, 3).flatMap((agent) =>
      opponents.slice(0, 24).map((opponent, i) => ({
        ...{ agent, opponent, seat: { side: i % 2, order: 0 }, ending: "deal" as const },
        offers: createArray(
          options.points,
          (turn) => [1 + (turn >> 1), turn % 2, sampleValue(), sampleValue()] as const,
        ),
      })),
    ),
    concessions: agents.slice(0, 30).map((agent) => ({
      agent,
      points: createArray(options.points, (i) => [i + 1, sampleValue()] as const),
    })),
  });
  const createPolicySummary = (agent: string): PolicySummary => ({
    ...{ agent, actions: createNames("action", 9), size: options.states },
    features: createNames("feature", options.features).map((name) => ({
      name,
      labels: createNames("label", 10),
    })),
    states: createArray(options.states, () => [
      createArray(options.features, () => random.nextInt(10)),
      random.nextInt(9),
      sampleValue(),
      500,
    ]),
  });
  const createDialogue = (agent: string, opponent: string): Dialogue => ({
    ...{
      scenario: scenarios[0],
      agent,
      opponent,
      side: 0,
      ending: "deal",
      utility: sampleValue(),
      omitted: 4,
    },
    lines: createNames("text", Math.min(60, options.points)).map((text, turn) => ({
      ...{ party: turn % 2, speaker: `side${options.suffix}`, round: 1 + (turn >> 1) },
      ...{ primitive: `Appeal${options.suffix}`, text },
    })),
    diagram: {
      title: `tree${options.suffix}`,
      layout: opponent === opponents[0] ? "tree" : "graph",
      arguments: createNames("argument", Math.min(60, options.points)).map((label, i) => ({
        label,
        status: i % 2 ? "out" : "in",
      })),
      attacks: createArray(Math.min(60, options.points) - 1, (i) => [i + 1, i >> 1] as const),
    },
  });
  const createCurve = () =>
    createArray(options.points, (i) => ({
      ...{ episode: ((i + 1) * 1e7) / options.points, return: sampleValue(), utility: sampleValue() },
      ...{ opponentUtility: sampleValue(), agreementRate: sampleValue(), length: 80 * sampleValue() },
    }));
  return {
    ...{ format: RUN_FORMAT, version: RUN_VERSION, command: "train", rounds: 40, cpuSeconds: 1 },
    environment: `offers-v1${options.suffix}`,
    options: { scenario: scenarios },
    runs: learners.flatMap((agent) =>
      seeds.map((seed) => ({
        ...{ agent, reward: agent, seed, policy: null, episodes: 1e7, steps: 1, turns: 1 },
        ...{ cpuSeconds: 1, utility: 0.5, curve: createCurve() },
      })),
    ),
    leaderboards: createNames("board", options.boards).map(createLeaderboard),
    exhibits: scenarios.slice(0, 4).map(createPlotData),
    dialogues: agents
      .slice(0, 3)
      .flatMap((agent) => opponents.slice(0, 18).map((opponent) => createDialogue(agent, opponent))),
    usage: agents.slice(0, 3).map((agent) => ({
      agent,
      counts: opponents
        .slice(0, 40)
        .flatMap((opponent) =>
          createNames("primitive", options.features).flatMap((primitive) =>
            createArray(
              Math.min(20, options.points),
              (i) => [opponent, i + 1, primitive, random.nextInt(9)] as const,
            ),
          ),
        ),
    })),
    portraits: learners.slice(0, 6).map(createPolicySummary),
  };
}

export function overrideLeaderboard(record: RunRecord, changes: Partial<Leaderboard>): RunRecord {
  return { ...record, leaderboards: [{ ...record.leaderboards[0], ...changes }] };
}
