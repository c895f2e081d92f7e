import { HeuristicAgent } from "../live/heuristics.ts";
import { LiveAgent, type Message, type Scenario, type Session, type Terms } from "../live/index.ts";
import { OutcomeSpace } from "../src/outcomes/outcome-space.ts";
import { Random } from "../src/random.ts";
import { train } from "../training/commands/train.ts";
import { loadScenario } from "../training/setup/scenario-loader.ts";

/** Times are mean CPU time, garbage collection included. */
export interface TermsTiming {
  readonly scenario: string;
  readonly policy: string;
  readonly openMicroseconds: number;
  /** `receive` and `JSON.stringify`, on a session held in memory. */
  readonly heldMoveMicroseconds: number;
  /** `JSON.parse`, `resume`, `receive` and `JSON.stringify`. */
  readonly resumedMoveMicroseconds: number;
  /** The growth of the resident set size, for each session held in memory. */
  readonly kilobytesPerSession: number;
}

const SESSION_COUNT = 10_000;
const MESSAGE_COUNT = 6;
const EPISODE_COUNT = 5000;
const TRAINING_OPTIONS = { table: { rounds: "6-12" }, human: { preset: "human" } } as const;

/** Measures interleaved sessions, each with its own preferences, walk-away value and deadline. */
export async function measureSessionTerms(
  source: string,
  policyName: keyof typeof TRAINING_OPTIONS,
): Promise<TermsTiming[]> {
  const { scenario } = await loadScenario(source);
  const options = {
    scenario,
    episodes: EPISODE_COUNT,
    sessions: 1,
    workers: 1,
    save: false,
    holdOutOpponents: "none",
  };
  const { policies } = await train({ ...options, ...TRAINING_OPTIONS[policyName] });
  const agent = new LiveAgent(policies[0], scenario);
  const random = new Random(0);
  const transcripts = Array.from({ length: 100 }, (_, seed) => recordOffers(scenario, seed));
  const allTerms = Array.from({ length: SESSION_COUNT }, () => JSON.stringify(drawTerms(scenario, random)));

  /** Sends every session its messages, round-robin. `move` returns the session's new status. */
  const timeMoves = (move: (sessionIndex: number, message: Message) => string): number => {
    const statuses = allTerms.map(() => "running");
    return measureMeanTime(() => {
      let moveCount = 0;
      for (let round = 0; round < MESSAGE_COUNT; round++) {
        for (let i = 0; i < SESSION_COUNT; i++) {
          if (statuses[i] !== "running") continue;
          statuses[i] = move(i, JSON.parse(transcripts[i % transcripts.length][round]));
          moveCount++;
        }
      }
      return moveCount;
    });
  };

  const initialMemory = process.memoryUsage.rss();
  const sessions: Session[] = [];
  const states: string[] = [];
  const openMicroseconds = measureMeanTime(() => {
    for (const [seed, terms] of allTerms.entries()) {
      sessions.push(agent.open({ opens: true, terms: JSON.parse(terms), seed }));
      states.push(JSON.stringify(sessions[seed]));
    }
    return SESSION_COUNT;
  });
  const resumedMoveMicroseconds = timeMoves((i, message) => {
    const session = agent.resume(JSON.parse(states[i]));
    session.receive(message);
    states[i] = JSON.stringify(session);
    return session.status;
  });
  const heldMoveMicroseconds = timeMoves((i, message) => {
    sessions[i].receive(message);
    states[i] = JSON.stringify(sessions[i]);
    return sessions[i].status;
  });
  const kilobytesPerSession = (process.memoryUsage.rss() - initialMemory) / 1000 / SESSION_COUNT;
  const timing = { openMicroseconds, heldMoveMicroseconds, resumedMoveMicroseconds, kilobytesPerSession };
  return [{ scenario: scenario.name, policy: policyName, ...timing }];
}

/** Returns the CPU time per operation, in microseconds. @param run Returns the number of operations. */
function measureMeanTime(run: () => number): number {
  const start = process.cpuUsage();
  const operationCount = run();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / operationCount;
}

/** Records the offers of a second side that concedes evenly, as JSON. */
function recordOffers(scenario: Scenario, seed: number): string[] {
  const counterpart = new HeuristicAgent("linear-geniusweb", scenario, {
    side: 2,
    rounds: 3 * MESSAGE_COUNT,
  });
  const session = counterpart.open({ seed });
  const { object } = new HeuristicAgent("hardliner", scenario).open({ opens: true }).opening as Message;
  return Array.from({ length: MESSAGE_COUNT }, (_, round) =>
    JSON.stringify(session.receive({ primitive: round === 0 ? "Propose" : "ModifReq", object }).move),
  );
}

/** Draws terms with the first side's scores and other weights. */
function drawTerms({ attributes, profiles: [{ utility }] }: Scenario, random: Random): Terms {
  if (utility.type !== "additive") throw new Error(`expected additive preferences, got ${utility.type}`);
  const entries = new OutcomeSpace(attributes).axes.map((axis, i) => {
    const { weight, scores } = utility.terms[i];
    const scoreEntries = scores.map(([code, score]) => [axis.decode(code), score]);
    const preference = {
      weight: Math.ceil(1000 * weight * random.nextUniform(0.5, 1.5)),
      scores: Object.fromEntries(scoreEntries),
    };
    return [axis.attribute.name, preference];
  });
  return {
    preferences: Object.fromEntries(entries.filter((_, i) => utility.terms[i].weight > 0)),
    walkAway: random.nextUniform(0.2, 0.5),
    rounds: 8 + random.nextInt(5),
  };
}
