import { LiveAgent, type Move, type Policy, type Scenario, type Session } from "../live/index.ts";
import { train } from "../training/commands/train.ts";
import { loadScenario } from "../training/setup/scenario-loader.ts";

export interface LiveTiming {
  readonly scenario: string;
  /** How the sessions were scheduled. */
  readonly mode: string;
  readonly moves: number;
  /** For one `receive`, from the plain message to the plain reply. Includes reading the clock. */
  readonly medianMicroseconds: number;
  readonly p99Microseconds: number;
}

const SESSION_COUNT = 2000;
const EPISODE_COUNT = 20_000;

/** Applies one message to a session's state, and returns the next state. */
type MoveHandler<State> = (state: State, message: Move) => State;

/** Measures the latency of a live agent's decisions on each scenario, against a policy on the other side. */
export async function measureLiveLatency(scenarioSources: string[]): Promise<LiveTiming[]> {
  const rows: LiveTiming[] = [];
  for (const source of scenarioSources) {
    const { scenario } = await loadScenario(source);
    const { policies } = await train({ scenario, episodes: EPISODE_COUNT, sessions: 1, save: false });
    const transcripts = recordTranscripts(policies[0], scenario);
    const agent = new LiveAgent(policies[0], scenario);
    const openSession = (sessionIndex: number): Session => agent.open({ opens: sessionIndex % 2 === 0 });
    const moveInMemory: MoveHandler<Session> = (session, message) => {
      session.receive(message);
      return session;
    };
    const moveFromJson: MoveHandler<string> = (state, message) =>
      JSON.stringify(moveInMemory(agent.resume(JSON.parse(state)), message));
    const modes = {
      "one session at a time": () => timeMoves(transcripts, 1, openSession, moveInMemory),
      [`${SESSION_COUNT.toLocaleString("en")} sessions interleaved`]: () =>
        timeMoves(transcripts, SESSION_COUNT, openSession, moveInMemory),
      "resumed from JSON and saved at each move": () =>
        timeMoves(
          transcripts.slice(0, SESSION_COUNT / 10),
          SESSION_COUNT,
          (sessionIndex) => JSON.stringify(openSession(sessionIndex)),
          moveFromJson,
        ),
    };
    for (const [mode, run] of Object.entries(modes)) {
      // The first run is a JIT warm-up.
      run();
      const times = run().sort((a, b) => a - b);
      const getQuantile = (fraction: number): number => 1000 * times[Math.floor(fraction * times.length)];
      rows.push({
        scenario: scenario.name,
        mode,
        moves: times.length,
        medianMicroseconds: getQuantile(0.5),
        p99Microseconds: getQuantile(0.99),
      });
    }
  }
  return rows;
}

/** Records the counterpart's messages in each session, as JSON. The counterpart explores, so sessions differ. */
function recordTranscripts(policy: Policy, scenario: Scenario): string[][] {
  const agent = new LiveAgent(policy, scenario);
  const counterpart = new LiveAgent(policy, scenario, { side: 2, learn: { exploration: 0.3 } });
  return Array.from({ length: SESSION_COUNT }, (_, sessionIndex) => {
    const agentSession = agent.open({ opens: sessionIndex % 2 === 0 });
    const counterpartSession = counterpart.open({ opens: !agentSession.opens });
    const messages: string[] = [];
    let message =
      agentSession.opening === undefined
        ? counterpartSession.opening
        : counterpartSession.receive(agentSession.opening).move;
    while (message !== undefined) {
      messages.push(JSON.stringify(message));
      const { move } = agentSession.receive(message);
      message = move && counterpartSession.receive(move).move;
    }
    return messages;
  });
}

/** Returns each message's latency in milliseconds, with `concurrency` sessions served round-robin. */
function timeMoves<State>(
  transcripts: readonly string[][],
  concurrency: number,
  openSession: (sessionIndex: number) => State,
  move: MoveHandler<State>,
): number[] {
  const times: number[] = [];
  for (let offset = 0; offset < transcripts.length; offset += concurrency) {
    const batch = transcripts.slice(offset, offset + concurrency);
    const sessions = batch.map((_, i) => openSession(offset + i));
    for (let round = 0; batch.some((transcript) => round < transcript.length); round++) {
      batch.forEach((transcript, i) => {
        if (round >= transcript.length) return;
        const message: Move = JSON.parse(transcript[round]);
        const start = performance.now();
        sessions[i] = move(sessions[i], message);
        times.push(performance.now() - start);
      });
    }
  }
  return times;
}
