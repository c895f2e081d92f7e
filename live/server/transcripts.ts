// Exports stored sessions in the transcripts format that docs/fit.md describes.
import { hash } from "node:crypto";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { ABSENT } from "../../src/outcomes/axis.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { TRANSCRIPTS_FORMAT, TRANSCRIPTS_VERSION } from "../../src/parsing/transcripts-header.ts";
import type { Profile, Scenario } from "../../src/scenarios/scenario.ts";
import type { MessageCodes, Session, Status } from "../contract.ts";
import type { AgentRegistry, ServedAgent } from "./agent-registry.ts";
import { isOffersAgent } from "./create-agent.ts";
import type { SessionStore } from "./storage/session-store.ts";

/** A server names neither party. All counterparts count as one agent. */
const COUNTERPART_NAME = "counterpart";
const SERVED_AGENT_NAME = "served-policy";

/** Yields a transcripts file of the sessions of plain offers with one of `statuses`, a few lines at a time. */
export async function* generateTranscripts(
  store: SessionStore,
  registry: AgentRegistry,
  statuses: readonly Status[],
): AsyncGenerator<string> {
  const formatter = new TranscriptFormatter();
  let sessionCount = 0;
  yield formatLine({ format: TRANSCRIPTS_FORMAT, version: TRANSCRIPTS_VERSION });
  // A session that changes during the export gets a later time, so it is not exported twice.
  for await (const page of store.scanSessions({ statuses }, Date.now())) {
    let lines = "";
    for (const { agentId, state } of page) {
      const servedAgent = await registry.getAgent(agentId);
      if (!isOffersAgent(servedAgent.agent)) continue;
      lines += formatter.formatSession(servedAgent, servedAgent.agent.resume(JSON.parse(state)));
      sessionCount++;
    }
    yield lines;
    await yieldToEventLoop();
  }
  yield formatLine({ type: "end", sessions: sessionCount });
}

class TranscriptFormatter {
  /** By the digest of an agent and a utility. Sessions that differ only in other terms share a scenario. */
  private readonly scenarioNames = new Map<string, string>();

  /** By agent id. */
  private readonly spaces = new Map<string, OutcomeSpace>();

  /** Formats a session's line, after its scenario's line if that is new. */
  formatSession(servedAgent: ServedAgent, session: Session): string {
    const { id } = servedAgent;
    const scenario = servedAgent.scenario as Scenario;
    const sideIndex = Number(servedAgent.side) - 1;
    const { attributes } = scenario;
    const ownProfile = session.profile as Profile;
    const profiles = scenario.profiles.with(sideIndex, ownProfile);
    const key = hash("sha256", id + JSON.stringify(ownProfile.utility));
    const isNew = !this.scenarioNames.has(key);
    const name = this.scenarioNames.getOrInsert(key, `${scenario.name} #${this.scenarioNames.size + 1}`);
    const sessionLine = formatLine({
      type: "session",
      scenario: name,
      agents: [COUNTERPART_NAME].toSpliced(sideIndex, 0, SERVED_AGENT_NAME),
      rounds: session.rounds,
      opener: session.opens ? sideIndex : 1 - sideIndex,
      reservationValues: [0, 1].map((side) => profiles[side]?.reservation ?? 0),
      discounts: [0, 1].map((side) => profiles[side]?.discount ?? 1),
      ending: session.status,
      offers: listOffers(
        session,
        this.spaces.getOrInsertComputed(id, () => new OutcomeSpace(attributes)),
      ),
    });
    if (!isNew) return sessionLine;
    return (
      formatLine({ type: "scenario", scenario: { name, attributes, profiles } satisfies Scenario }) +
      sessionLine
    );
  }
}

/** Lists the values of each offer. An offer that was not binding becomes the nearest outcome, as the agent saw it. */
function listOffers(session: Session, { axes }: OutcomeSpace): unknown[][] {
  return session.moves.flatMap(({ primitive, object = {}, warnings }, turn) => {
    if (primitive !== "Propose" && primitive !== "ModifReq") return [];
    if (warnings === undefined)
      return [axes.map(({ attribute: { name } }) => (Object.hasOwn(object, name) ? object[name] : null))];
    const { codes } = session.toJSON().heard[turn >> 1] as { readonly codes: MessageCodes };
    return [axes.map((axis, i) => axis.decode(codes[i + 1] ?? ABSENT) ?? null)];
  });
}

function formatLine(record: object): string {
  return `${JSON.stringify(record)}\n`;
}
