// Each environment's live agent, through the library and through the server.
import { join } from "node:path";
import { loadScenariosFor, train } from "../index.ts";
import type { Agent, Session } from "../live/contract.ts";
import { createPolicyAgent } from "../live/create-policy-agent.ts";
import { serve } from "../live/server/index.ts";
import { IllegalMove } from "../src/protocol/engine.ts";
import type { Message } from "../src/protocol/frame.ts";
import { startProcessCpuClock } from "../training/support/cpu.ts";
import { Connection } from "./connection.ts";
import type { Row } from "./subprocess.ts";

/** A counterpart's message, and the number of moves before it. */
type ScriptedMove = Message & { readonly turn: number };

const LIBRARY_SECONDS = 0.5;
const SERVER_SECONDS = 1;
/** A run of `market` lasts until its facilitator closes it. */
const MAX_MOVE_COUNT = 40;
const CONNECTION_COUNT = 10;
/** `market` has no policy for the other parties, so they send the first of these that is legal. */
const MARKET_MESSAGES = [
  { primitive: "Introduce", agents: ["partner"] },
  { primitive: "Acknowledge" },
  { primitive: "Accept" },
];

/** Measures the CPU time per move received by a briefly trained agent of `env`, with the opening of its sessions. */
export async function measureLiveAgent(env: string, size: number, directory: string): Promise<Row> {
  const [generated] = await loadScenariosFor(env, `generated:900001x${size}`);
  // A session of `split` needs terms, unless its scenario has one instance.
  const scenario =
    "instances" in generated
      ? { ...generated, instances: (generated.instances as object[]).slice(0, 1) }
      : generated;
  const options = { env, scenario, episodes: 5, sessions: 1, holdOutOpponents: "none", save: false };
  const [policy] = (await train(options)).policies;
  const agent = await createPolicyAgent(policy, scenario, {});
  const otherSides = env === "market" ? [] : agent.parties.slice(1).map((_, i) => i + 2);
  const script = recordScript(
    agent,
    await Promise.all(otherSides.map((side) => createPolicyAgent(policy, scenario, { side }))),
  );
  const messages = script.map(({ turn, ...message }) => message);
  const libraryMicroseconds = await measureSessions(LIBRARY_SECONDS, 1, async () => {
    const session = agent.open({ opens: true });
    for (const message of messages) session.receive(message);
  });
  const row = {
    env,
    size,
    movesPerSession: script.length,
    libraryMicroseconds: libraryMicroseconds / script.length,
  };
  // The server takes two parties, and `market`.
  if (otherSides.length > 1) return row;
  const server = await serve({
    policy,
    scenario,
    port: 0,
    data: join(directory, `${env}-${size}`),
    logLevel: "error",
  });
  const connections = await Promise.all(
    Array.from({ length: CONNECTION_COUNT }, () => Connection.open(server.port)),
  );
  const serverMicroseconds = await measureSessions(SERVER_SECONDS, CONNECTION_COUNT, async (index) => {
    const { id } = JSON.parse(await connections[index].post("/sessions", '{"opens":true}', "none"));
    for (const move of script)
      await connections[index].post(`/sessions/${id}/moves`, JSON.stringify(move), "none");
  });
  for (const connection of connections) connection.close();
  await server.close();
  return { ...row, serverAndClientMicroseconds: serverMicroseconds / script.length };
}

/** Plays a session that `agent` opens, and returns the messages that it received. */
function recordScript(agent: Agent, counterparts: readonly Agent[]): ScriptedMove[] {
  const session = agent.open({ opens: true });
  const opening = counterparts.length > 1 ? { opener: agent.side } : { opens: false };
  const others = counterparts.map((counterpart) => counterpart.open(opening));
  const script: ScriptedMove[] = [];
  const sendMessage = (receiver: Session, message: Message): void => {
    const turn = receiver.turns;
    receiver.receive(message);
    if (receiver === session) script.push({ ...message, turn });
  };
  while (session.status === "running" && script.length < MAX_MOVE_COUNT) {
    const sessions = [session, ...others].toSorted((a, b) => a.turns - b.turns);
    const [receiver] = sessions;
    if (others.length > 0) sendMessage(receiver, sessions[others.length].moves[receiver.turns]);
    else if (!MARKET_MESSAGES.some((message) => trySend(() => sendMessage(session, message))))
      throw new Error(`no scripted message is legal in turn ${session.turns}`);
  }
  return script;
}

function trySend(sendMessage: () => void): boolean {
  try {
    sendMessage();
    return true;
  } catch (error) {
    if (error instanceof IllegalMove) return false;
    throw error;
  }
}

/** Returns the CPU microseconds per session, over `cpuSeconds` that follow a warm-up of half that time. */
async function measureSessions(
  cpuSeconds: number,
  concurrency: number,
  playSession: (index: number) => Promise<void>,
): Promise<number> {
  const measure = async (duration: number): Promise<number> => {
    const getCpuSeconds = startProcessCpuClock();
    let sessionCount = 0;
    const runClient = async (_: unknown, index: number): Promise<void> => {
      for (; getCpuSeconds() < duration; sessionCount++) await playSession(index);
    };
    await Promise.all(Array.from({ length: concurrency }, runClient));
    return (1e6 * getCpuSeconds()) / sessionCount;
  };
  await measure(cpuSeconds / 2);
  return measure(cpuSeconds);
}
