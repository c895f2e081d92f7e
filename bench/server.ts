import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { formatPolicy } from "../policies/file/serialize.ts";
import { Random } from "../src/random.ts";
import { train } from "../training/commands/train.ts";
import { Connection } from "./connection.ts";
import { POSTGRES_DIRECTORY, PostgresServer } from "./postgres-server.ts";

export interface ServerTiming {
  readonly storage: string;
  readonly terms: string;
  /** Each move is on disk before its response. Requests that open a session take time but are not counted. */
  readonly movesPerSecond: number;
  readonly medianMilliseconds: number;
  readonly p99Milliseconds: number;
  /** The CPU time of the server's process, without PostgreSQL's. Includes opening a session for one move in 8. */
  readonly cpuMicrosecondsPerMove: number;
  readonly cpuMicrosecondsPerOpening: number;
  readonly peakMegabytes: number;
}

/** The client's state for one session. */
interface ClientSession {
  readonly id: string;
  readonly token: string;
  turn: number;
}

type TermsSampler = (random: Random) => object;

const MAIN = fileURLToPath(new URL(`../cli/main${extname(import.meta.url)}`, import.meta.url));
const CONNECTION_COUNT = 100;
const SESSION_COUNT = 10_000;
const WARM_UP_MOVE_COUNT = 20_000;
/** The probability that a move accepts the agent's offer, which ends the session. */
const ACCEPT_PROBABILITY = 1 / 8;

const ATTRIBUTES = {
  price: { min: 8000, max: 14_000 },
  volume: { min: 1000, max: 5000, step: 500 },
  days: { min: 15, max: 90, step: 15 },
  months: { min: 12, max: 36, step: 12 },
  support: ["basic", "business", "premium"],
  shipping: "boolean",
};

const PROFILE = {
  utility: "volume * (list price - price) + 2000 * days - 9000 * months + support + 40 * volume * shipping",
  values: { "list price": 13_000, support: { basic: 0, business: 300_000, premium: 500_000 } },
  "walk-away": 4_500_000,
};

const sampleMoneyTerms: TermsSampler = (random) => ({
  values: { "list price": 12_000 + random.nextInt(2000) },
  walkAway: 3_000_000 + random.nextInt(3_000_000),
});

const sampleWeightedTerms: TermsSampler = (random) => ({
  preferences: {
    price: { weight: random.nextUniform(10, 20), prefer: "lower" },
    volume: { weight: random.nextUniform(1, 3), prefer: "higher" },
    days: { weight: random.nextUniform(1, 3), prefer: "higher" },
    months: { weight: random.nextUniform(1, 3), prefer: "lower" },
    support: { weight: random.nextUniform(1, 3), scores: { basic: 0, business: 6, premium: 10 } },
    shipping: { weight: random.nextUniform(1, 3), prefer: true },
  },
  walkAway: random.nextUniform(0.3, 0.6),
});

const TERMS_SAMPLERS: Readonly<Record<string, TermsSampler>> = {
  "formula in money": sampleMoneyTerms,
  "weighted preferences": sampleWeightedTerms,
};

/**
 * Load-tests a policy of the preset `human` from 100 loopback connections, which take turns on 10,000 sessions with their own terms.
 * PostgreSQL is included if it is installed.
 * @param filter Selects the workloads whose storage and terms match.
 */
export async function measureServerLatency(moveCount = 40_000, filter = /./): Promise<ServerTiming[]> {
  const rows: ServerTiming[] = [];
  const directory = await mkdtemp(join(tmpdir(), "negym-bench-"));
  try {
    const flags = await trainServedPolicy(directory);
    for (const storage of POSTGRES_DIRECTORY === undefined ? ["SQLite"] : ["SQLite", "PostgreSQL"]) {
      for (const [terms, sampleTerms] of Object.entries(TERMS_SAMPLERS)) {
        if (!filter.test(`${storage} ${terms}`)) continue;
        const postgres = storage === "PostgreSQL" ? await PostgresServer.createCluster() : undefined;
        const data = postgres?.getUrl() ?? join(directory, `data-${rows.length}`);
        const timing = await measureServer(flags, data, sampleTerms, moveCount).finally(() =>
          postgres?.deleteCluster(),
        );
        rows.push({ storage, terms, ...timing });
      }
    }
  } finally {
    await rm(directory, { recursive: true });
  }
  return rows;
}

/** Writes a scenario and a policy, and returns the flags that serve them. */
async function trainServedPolicy(directory: string): Promise<string[]> {
  const [scenario, policyPath] = ["scenario.yaml", "policy.json"].map((name) => join(directory, name));
  await writeFile(
    scenario,
    JSON.stringify({ name: "contract", attributes: ATTRIBUTES, parties: { buyer: PROFILE } }),
  );
  const options = {
    preset: "human",
    holdOutOpponents: "none",
    episodes: 500,
    sessions: 1,
    save: false,
  } as const;
  const { policies } = await train({ scenario, ...options });
  await writeFile(policyPath, formatPolicy(policies[0]));
  return ["--policy", policyPath, "--scenario", scenario];
}

async function measureServer(
  flags: string[],
  data: string,
  sampleTerms: TermsSampler,
  moveCount: number,
): Promise<Omit<ServerTiming, "storage" | "terms">> {
  const operatorToken = randomUUID();
  const server = spawn(process.execPath, [MAIN, "serve", ...flags, "--port", "0", "--json"], {
    env: { ...process.env, NEGYM_DATA: data, NEGYM_TOKEN: undefined, NEGYM_OPERATOR_TOKEN: operatorToken },
    // The log is written, as in production, but not shown.
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = once(server, "exit");
  try {
    const [output] = await Promise.race([
      once(server.stdout, "data"),
      exited.then(() => Promise.reject(new Error("the server did not start"))),
    ]);
    const { url, port } = JSON.parse(String(output));
    const readStats = async (): Promise<{ moves: number; cpuSeconds: number; peakMemory: number }> => {
      const headers = { authorization: `Bearer ${operatorToken}` };
      return (await fetch(`${url}/operator/stats`, { headers })).json() as never;
    };
    const load = await LoadGenerator.connect(port, operatorToken, sampleTerms);
    const initial = await readStats();
    await load.openSessions();
    const opened = await readStats();
    await load.sendMoves(WARM_UP_MOVE_COUNT);
    const before = await readStats();
    const startTime = performance.now();
    const latencies = (await load.sendMoves(moveCount)).sort((a, b) => a - b);
    const elapsedSeconds = (performance.now() - startTime) / 1000;
    const after = await readStats();
    load.closeConnections();
    return {
      movesPerSecond: latencies.length / elapsedSeconds,
      medianMilliseconds: latencies[latencies.length >> 1],
      p99Milliseconds: latencies[Math.floor(0.99 * latencies.length)],
      cpuMicrosecondsPerMove: (1e6 * (after.cpuSeconds - before.cpuSeconds)) / (after.moves - before.moves),
      cpuMicrosecondsPerOpening: (1e6 * (opened.cpuSeconds - initial.cpuSeconds)) / SESSION_COUNT,
      peakMegabytes: after.peakMemory / 1e6,
    };
  } finally {
    server.kill();
    await exited;
  }
}

/** Each connection moves in the session that has been idle longest, and replaces it if it ends. */
class LoadGenerator {
  private readonly connections: readonly Connection[];
  private readonly operatorToken: string;
  private readonly sampleTerms: TermsSampler;
  private readonly random = new Random(1);
  private readonly queue: ClientSession[] = [];
  private nextIndex = 0;

  private constructor(connections: Connection[], operatorToken: string, sampleTerms: TermsSampler) {
    this.connections = connections;
    this.operatorToken = operatorToken;
    this.sampleTerms = sampleTerms;
  }

  static async connect(
    port: number,
    operatorToken: string,
    sampleTerms: TermsSampler,
  ): Promise<LoadGenerator> {
    const connections = await Promise.all(
      Array.from({ length: CONNECTION_COUNT }, () => Connection.open(port)),
    );
    return new LoadGenerator(connections, operatorToken, sampleTerms);
  }

  async openSessions(): Promise<void> {
    await Promise.all(
      this.connections.map(async (connection) => {
        for (let count = 0; count < SESSION_COUNT / CONNECTION_COUNT; count++)
          await this.openSession(connection);
      }),
    );
  }

  /** Returns each move's latency. */
  async sendMoves(moveCount: number): Promise<number[]> {
    const { queue } = this;
    const latencies: number[] = [];
    const endIndex = this.nextIndex + moveCount;
    const runClient = async (connection: Connection): Promise<void> => {
      while (this.nextIndex < endIndex) {
        const session = queue[this.nextIndex++];
        const isAccepting = this.random.nextUniform(0, 1) < ACCEPT_PROBABILITY;
        const move = isAccepting
          ? { primitive: "Accept" }
          : { primitive: "ModifReq", object: this.sampleOffer() };
        const body = JSON.stringify({ ...move, turn: session.turn });
        const sendTime = performance.now();
        const response = await connection.post(`/sessions/${session.id}/moves`, body, session.token);
        latencies.push(performance.now() - sendTime);
        session.turn += 2;
        if (response.endsWith('"running"}')) queue.push(session);
        else await this.openSession(connection);
      }
    };
    await Promise.all(this.connections.map(runClient));
    return latencies;
  }

  closeConnections(): void {
    for (const connection of this.connections) connection.close();
  }

  private async openSession(connection: Connection): Promise<void> {
    const request = {
      ...this.sampleTerms(this.random),
      rounds: 10 + this.random.nextInt(20),
      opens: true,
      reference: `order ${this.queue.length}`,
      idempotencyKey: randomUUID(),
    };
    const { id, token } = JSON.parse(
      await connection.post("/operator/sessions", JSON.stringify(request), this.operatorToken),
    );
    this.queue.push({ id, token, turn: 1 });
  }

  /** Offers are poor for the agent, so that sessions last. */
  private sampleOffer(): object {
    const { random } = this;
    return {
      price: 12_000 + random.nextInt(2001),
      volume: 1000 + 500 * random.nextInt(9),
      days: 15 + 15 * random.nextInt(6),
      months: 12 + 12 * random.nextInt(3),
      support: random.pick(ATTRIBUTES.support),
      shipping: random.nextInt(2) === 0,
    };
  }
}
