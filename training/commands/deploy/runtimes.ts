import type { AnyScenario } from "../../../envs/core/definition.ts";
import type { LiveAdapter } from "../../../envs/core/live-adapter.ts";
import { MARKET_ADAPTER } from "../../../envs/market/live.ts";
import type { MarketScenario } from "../../../envs/market/model/scenario.ts";
import { OFFERS_ADAPTER } from "../../../envs/offers/live.ts";
import { PERSUASION_ADAPTER } from "../../../envs/persuasion/live.ts";
import { MARKET_ID, PERSUASION_ID } from "../../../envs/versions.ts";
import type { Agent, AgentOptions } from "../../../live/contract.ts";
import { DialogueAgent } from "../../../live/dialogue/agent.ts";
import { DIALOGUE_ADAPTERS, extractSide } from "../../../live/dialogue/side.ts";
import { extractNegotiatorSide } from "../../../live/market/negotiator-side.ts";
import { MarketTurnAgent } from "../../../live/market/turn-agent.ts";
import { PersuasionAgent } from "../../../live/persuasion/agent.ts";
import { extractPersuasionSide } from "../../../live/persuasion/side.ts";
import { resolvePolicySide } from "../../../live/scenario-side.ts";
import { parseAllowedThreats } from "../../../live/threats.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { formatScenario } from "../../../src/scenarios/scenario-json.ts";
import { createLiveAgent, type NamedPolicy, resolveScenario, type SideOptions } from "./inputs.ts";
import { LIVE_AGENT_FACADE, type ModuleFacade } from "./module.ts";
import { formatSideFile, loadOwnFormatScenario } from "./own-format.ts";
import { checkDeployedScenario } from "./training-scenario.ts";

/** The side that a policy plays, with a scenario that contains only that side. */
export interface DeployedSide {
  readonly agent: Agent;
  readonly sideScenario: AnyScenario;
  readonly side: string;
  /** Warnings, one line each. */
  readonly notes: readonly string[];
}

export interface AgentSideOptions extends SideOptions, Pick<AgentOptions, "conduct"> {
  /** The threats that the agent may make, by name. @defaultValue none */
  readonly allowThreats?: readonly string[];
}

/** The runtime of an exported module. `bundle` and `contracts` are build outputs under live/. */
export interface ExportRuntime {
  /** The only adapter that `bundle` contains. */
  readonly adapter: LiveAdapter;
  readonly bundle: string;
  readonly contracts: readonly string[];
  readonly facade: ModuleFacade;
  /** Serializes a one-sided scenario from `loadSide`. */
  formatSide(sideScenario: AnyScenario): string;
  /** Loads the side, or returns `undefined` without a scenario. Throws if the policy is incompatible. */
  loadSide(namedPolicy: NamedPolicy, options: AgentSideOptions): Promise<DeployedSide | undefined>;
}

const OFFERS_RUNTIME: ExportRuntime = {
  bundle: "bundle.js",
  contracts: ["contract.d.ts"],
  facade: LIVE_AGENT_FACADE,
  adapter: OFFERS_ADAPTER,
  formatSide: formatScenario,
  async loadSide(namedPolicy, options) {
    parseAllowedThreats(options.allowThreats, []);
    const deployment = await createLiveAgent(namedPolicy, options);
    if (deployment === undefined) return undefined;
    // The policy must also identify its side without the other profile.
    withErrorContext(namedPolicy.name, () => resolvePolicySide(namedPolicy.policy, deployment.sideScenario));
    return { ...deployment, side: deployment.agent.side };
  },
};

const PERSUASION_RUNTIME: ExportRuntime = {
  bundle: "persuasion/bundle.js",
  contracts: ["contract.d.ts", "arguing/contract.d.ts"],
  facade: {
    ...LIVE_AGENT_FACADE,
    className: "PersuasionAgent",
    agentType: "ArguingAgentApi",
    hasOfferType: false,
    optionsType: "ArguingAgentOptions",
    optionFields:
      "side?: string | number, rounds?: number, learn?: boolean | object, allowThreats?: string[]",
  },
  adapter: PERSUASION_ADAPTER,
  formatSide: formatScenario,
  async loadSide(namedPolicy, options) {
    const { name, policy } = namedPolicy;
    const { scenario: source, side, profiles, allowThreats, conduct } = options;
    // Without a scenario, this only rejects the options that need one.
    if (source === undefined) return createLiveAgent(namedPolicy, options) as Promise<undefined>;
    const { scenario, notes } = await resolveScenario(source, profiles, policy.parties);
    const sideScenario = withErrorContext(name, () => extractPersuasionSide(policy, scenario, side));
    const agent = withErrorContext(
      name,
      () => new PersuasionAgent(policy, sideScenario, { allowThreats, conduct }),
    );
    const warnings = await checkDeployedScenario(name, policy, scenario);
    return { agent, sideScenario, side: agent.side, notes: [...notes, ...warnings] };
  },
};

const MARKET_RUNTIME: ExportRuntime = {
  bundle: "market/bundle.js",
  contracts: ["contract.d.ts", "arguing/contract.d.ts", "market/contract.d.ts"],
  facade: {
    className: "MarketAgent",
    agentType: "MarketAgentApi",
    optionsType: "MarketAgentOptions",
    optionFields: "rounds?: number, learn?: boolean | object, allowThreats?: string[]",
    scenarioFields: ["services: readonly object[]", "negotiator: object"],
  },
  adapter: MARKET_ADAPTER,
  formatSide: (sideScenario) => formatSideFile(MARKET_ID, sideScenario),
  async loadSide({ name, policy }, { scenario, side, profiles, allowThreats, conduct }) {
    if (side !== undefined || profiles !== undefined)
      throw new InputError("a market policy plays the negotiator, so leave out --side and --profiles");
    if (scenario === undefined) return undefined;
    const loaded = (await loadOwnFormatScenario(policy, scenario)) as MarketScenario;
    const sideScenario = withErrorContext(typeof scenario === "string" ? scenario : "scenario", () =>
      extractNegotiatorSide(loaded),
    );
    const agent = withErrorContext(
      name,
      () => new MarketTurnAgent(policy, sideScenario, { allowThreats, conduct }),
    );
    return {
      agent,
      sideScenario,
      side: agent.side,
      notes: await checkDeployedScenario(name, policy, loaded, !(loaded.partners?.length > 0)),
    };
  },
};

function createDialogueRuntime(adapter: LiveAdapter): ExportRuntime {
  return {
    bundle: "dialogue/bundle.js",
    contracts: ["contract.d.ts", "dialogue/contract.d.ts"],
    facade: {
      className: "DialogueAgent",
      agentType: "DialogueAgentApi",
      optionsType: "DialogueAgentOptions",
      optionFields: "side?: string | number, learn?: boolean | object, allowThreats?: string[]",
      scenarioFields: ["side?: string"],
    },
    adapter,
    formatSide: (sideScenario) => formatSideFile(adapter.environmentId, sideScenario),
    async loadSide({ name, policy }, { scenario: source, side, profiles, allowThreats, conduct }) {
      if (profiles !== undefined)
        throw new InputError(`a scenario of ${policy.environment} has no profiles, so leave out --profiles`);
      if (source === undefined) {
        if (side === undefined) return undefined;
        throw new InputError("--side needs --scenario");
      }
      const scenario = await loadOwnFormatScenario(policy, source);
      const sideScenario = withErrorContext(typeof source === "string" ? source : "scenario", () =>
        extractSide(policy.environment, scenario, side),
      );
      const agent = withErrorContext(
        name,
        () => new DialogueAgent(policy, sideScenario, { allowThreats, conduct }),
      );
      const notes = await checkDeployedScenario(name, policy, scenario, "side" in scenario);
      return { agent, sideScenario, side: agent.side, notes };
    },
  };
}

/** Returns the export runtime for a policy's environment. */
export function getRuntime({ environment }: Policy): ExportRuntime {
  const dialogueAdapter = DIALOGUE_ADAPTERS.find(({ environmentId }) => environmentId === environment);
  if (dialogueAdapter !== undefined) return createDialogueRuntime(dialogueAdapter);
  if (environment === PERSUASION_ID) return PERSUASION_RUNTIME;
  return environment === MARKET_ID ? MARKET_RUNTIME : OFFERS_RUNTIME;
}
