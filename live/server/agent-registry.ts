import type { AnyScenario } from "../../envs/core/definition.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { InputError } from "../../src/errors.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { getSideIndex } from "../../src/scenarios/sides.ts";
import type { LedgerAgent } from "../arguing/contract.ts";
import type { Agent, AgentOptions } from "../contract.ts";
import { type AgentSettings, createAgent } from "./create-agent.ts";
import { HttpError } from "./http-error.ts";
import { saveLearnedPolicy } from "./learned-policy-file.ts";
import type { Logger } from "./logger.ts";
import { SharedLearner } from "./shared-learner.ts";
import { DocumentStore } from "./storage/document-store.ts";
import { LearningStore } from "./storage/learning-store.ts";
import type { Storage } from "./storage/storage.ts";

/** A stored agent. Its digest is the agent's id. */
interface AgentDefinition {
  /** The digest of the policy, or of a heuristic's name. */
  readonly policyDigest: string;
  readonly scenarioDigest: string;
  /** In a scenario with profiles, the 1-based index of the agent's. */
  readonly side: AgentOptions["side"];
  readonly rounds: number;
  readonly conduct?: AgentOptions["conduct"];
  /** All that the agent could threaten with. */
  readonly threats?: readonly string[];
}

/** The agent that a session was opened with, and continues with. */
export interface ServedAgent extends Pick<AgentDefinition, "side"> {
  readonly id: string;
  readonly scenario: AnyScenario;
  readonly isHeuristic: boolean;
  /** Read it for each use: learning can replace it. */
  readonly agent: Agent;
  /** Present if the agent learns on-line. */
  readonly learner?: SharedLearner;
}

/** The settings that apply to every agent, and are not stored. */
type RegistryOptions = Pick<AgentSettings, "learn" | "allowThreats">;

/** The number of agents in memory. The least recently used are loaded again on demand. */
const MAX_LOADED_AGENT_COUNT = 32;

/** Stores agents by digest, so that a session outlives a change of the server's policy or scenario. */
export class AgentRegistry {
  readonly learningStore: LearningStore;
  private readonly documents: DocumentStore;
  private readonly options: RegistryOptions;
  private readonly logger: Logger;
  /** Least recently used first. */
  private readonly loadedAgents = new Map<string, Promise<ServedAgent>>();

  constructor(storage: Storage, options: RegistryOptions, logger: Logger) {
    this.learningStore = new LearningStore(storage);
    this.documents = new DocumentStore(storage);
    this.options = options;
    this.logger = logger;
  }

  /** Stores the definition of `agent`, which `settings` created and which has not learned. Returns its id. */
  async saveAgent({ policy, scenario, side, conduct }: AgentSettings, agent: Agent): Promise<string> {
    const [policyDigest, scenarioDigest] = await Promise.all(
      [typeof policy === "string" ? policy : agent.toPolicy(), scenario].map((document) =>
        this.documents.saveDocument(document),
      ),
    );
    const sideNames = (scenario as Partial<Scenario>).profiles?.map(({ name }) => name);
    return this.documents.saveDocument({
      policyDigest,
      scenarioDigest,
      side: sideNames === undefined ? side : getSideIndex(side ?? 1, sideNames) + 1,
      rounds: agent.rounds,
      conduct,
      threats: (agent as Partial<LedgerAgent>).threats,
    } satisfies AgentDefinition);
  }

  /** Makes an agent learn, from `policy` unless it has before. Saves what its predecessor learned in `directory`. */
  async startLearning(id: string, policy: Policy, directory: string | undefined): Promise<void> {
    const { learningStore } = this;
    const previousId = await learningStore.findLatestLearner();
    if (previousId !== undefined && previousId !== id && directory !== undefined) {
      // An agent that no longer loads, such as one whose plugin was removed, must not keep the server from starting.
      const { learner } = await this.getAgent(previousId).catch((error) =>
        error instanceof InputError ? { learner: undefined } : Promise.reject(error),
      );
      if (learner?.episodeCount)
        saveLearnedPolicy(directory, learner.agent.toPolicy() as Policy, this.logger);
    }
    await learningStore.insertSnapshot(id, { policy, episodeCount: 0 });
    await learningStore.markLatestLearner(id);
  }

  /** Returns a stored agent. @throws HttpError if there is none with this id. */
  getAgent(id: string): Promise<ServedAgent> {
    const { loadedAgents } = this;
    const loading =
      loadedAgents.get(id) ??
      this.loadAgent(id).catch((error) => {
        loadedAgents.delete(id);
        throw error;
      });
    loadedAgents.delete(id);
    loadedAgents.set(id, loading);
    if (loadedAgents.size > MAX_LOADED_AGENT_COUNT) loadedAgents.delete([...loadedAgents.keys()][0]);
    return loading;
  }

  /** Applies the episodes that other instances have stored. */
  async updateLearners(): Promise<void> {
    for (const loading of [...this.loadedAgents.values()]) await (await loading).learner?.updateTable();
  }

  private async loadAgent(id: string): Promise<ServedAgent> {
    const { documents, logger } = this;
    const { learn } = this.options;
    const definition = (await documents.findDocument(id)) as AgentDefinition | undefined;
    if (definition?.policyDigest === undefined) throw new HttpError("not-found", "there is no such agent");
    const { policyDigest, scenarioDigest, side, rounds, conduct, threats } = definition;
    const scenario = (await documents.findDocument(scenarioDigest)) as AnyScenario;
    const policy = await documents.findDocument(policyDigest);
    // The server's current permission also governs the sessions of earlier agents.
    const allowThreats = this.options.allowThreats?.filter((name) => threats?.includes(name));
    const settings = { policy, scenario, side, rounds, conduct, allowThreats };
    const identity = { id, scenario, side, isHeuristic: typeof policy === "string" };
    const learner =
      learn && (await SharedLearner.loadLearner(this.learningStore, id, { ...settings, learn }, logger));
    if (!learner) return { ...identity, agent: await createAgent(settings) };
    return {
      ...identity,
      learner,
      get agent() {
        return learner.agent;
      },
    };
  }
}
