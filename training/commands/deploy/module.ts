import type { AnyScenario } from "../../../envs/core/definition.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { formatCompactPolicy } from "../../../policies/file/serialize.ts";
import type { Attribute } from "../../../src/outcomes/attribute.ts";
import { Axis } from "../../../src/outcomes/axis.ts";
import type { Scenario } from "../../../src/scenarios/scenario.ts";

/** The class that an exported module's `createAgent` instantiates, and the names and fields of its types. */
export interface ModuleFacade {
  readonly className: string;
  readonly agentType: string;
  /** Whether `agentType` takes the type of an offer as its argument, and the scenario has `attributes`. */
  readonly hasOfferType?: boolean;
  readonly optionsType: string;
  readonly optionFields: string;
  readonly scenarioFields: readonly string[];
}

export const LIVE_AGENT_FACADE: ModuleFacade = {
  className: "LiveAgent",
  agentType: "Agent",
  hasOfferType: true,
  optionsType: "AgentOptions",
  optionFields:
    "side?: string | number, rounds?: number, learn?: boolean | object, conduct?: boolean | object",
  scenarioFields: ["attributes: readonly object[]", "profiles: readonly object[]"],
};

/**
 * Generates an ES module that contains `policy` and the live runtime, and has no imports.
 * @param bundle The text of the live bundle.
 * @param scenario The side to embed, which must contain no other profile.
 */
export function formatModule(
  bundle: string,
  policy: Policy,
  scenario?: AnyScenario,
  facade = LIVE_AGENT_FACADE,
): string {
  return `// A trained negotiator and its runtime, exported by negotiation-gym (MIT licence).

const runtime = (() => {
${convertExportsToReturn(bundle)}
})();

export const { IllegalMove, InputError } = runtime;
export const policy = ${formatJsonExpression(formatCompactPolicy(policy))};
${scenario === undefined ? "" : `export const scenario = ${formatJsonExpression(JSON.stringify(scenario))};\n`}
/**
 * @param {object} ${scenario === undefined ? "own" : "[own]"} A scenario with the agent's own profile.
 * @param {{ ${facade.optionFields} }} [options]
 */
export function createAgent(${scenario === undefined ? "own" : "own = scenario"}, options = {}) {
  return new runtime.${facade.className}(policy, own, options);
}
`;
}

/** Generates an exported module's declarations. `contracts` are .d.ts texts that import only each other. */
export function formatDeclarations(
  contracts: readonly string[],
  scenario: AnyScenario | undefined,
  facade: ModuleFacade,
): string {
  const embedsScenario = scenario !== undefined;
  return `${contracts
    .join("")
    .replace(/^import .*\n/gm, "")
    .trimEnd()}

/** A scenario as plain JSON, with the agent's own profile. */
export interface Scenario {
    readonly name: string;
${facade.scenarioFields.map((field) => `    readonly ${field};`).join("\n")}
}
/** Invalid input. The message is one line that names the cause. */
export declare class InputError extends Error {}
/** A protocol violation. The error contains no private data, so the counterpart may see it. */
export declare class IllegalMove extends InputError {
    readonly reason: string;
    readonly detail: string;
}
export declare const policy: object;
${embedsScenario ? "export declare const scenario: Scenario;\n" : ""}\
${embedsScenario && facade.hasOfferType ? formatTypedOverload(scenario as Scenario, facade) : ""}\
export declare function createAgent(own${embedsScenario ? "?" : ""}: Scenario, options?: ${facade.optionsType}): ${facade.agentType};
`;
}

/** Declares the type of the embedded scenario's offers, and the overload of `createAgent` that uses that scenario. */
function formatTypedOverload({ attributes }: Scenario, { optionsType, agentType }: ModuleFacade): string {
  return `/** An offer in the embedded scenario. */
export type ScenarioOffer = {
${attributes.map(formatAttributeField).join("")}};
export declare function createAgent(own?: undefined, options?: ${optionsType}): ${agentType}<ScenarioOffer>;
`;
}

/** User text appears only in string literals, never in a comment. */
function formatAttributeField(attribute: Attribute): string {
  const key = `    readonly ${formatLiteral(attribute.name)}${attribute.optional ? "?" : ""}`;
  if (attribute.modifiable === false) {
    const axis = new Axis(attribute);
    return `${key}: ${formatLiteral(axis.decode(axis.getCode(0)))};\n`;
  }
  if (attribute.type === "choice") return `${key}: ${attribute.choices.map(formatLiteral).join(" | ")};\n`;
  if (attribute.type === "boolean") return `${key}: boolean;\n`;
  const { type, min, max, step = type === "integer" ? 1 : undefined } = attribute;
  return `    /** From ${min} to ${max}${step === undefined ? "" : `, in steps of ${step}`}. */\n${key}: number;\n`;
}

/** Rewrites the final `export { a as B }` as `return { B: a }`, so that `bundle` is a function body. */
function convertExportsToReturn(bundle: string): string {
  const exportIndex = bundle.lastIndexOf("export{");
  const exported = /^export\{([^}]*)\};\s*$/.exec(bundle.slice(exportIndex));
  if (exported === null) throw new Error("expected the live bundle to end with an export statement");
  return `${bundle.slice(0, exportIndex)}return{${exported[1].replace(/([\w$]+) as ([\w$]+)/g, "$2:$1")}};`;
}

function formatJsonExpression(json: string): string {
  return `JSON.parse(${formatLiteral(json)})`;
}

/** Formats a scalar as an ASCII literal, so that no text can run as code or close a script element. */
function formatLiteral(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<\u007f-\uffff]/g,
    (codeUnit) => `\\u${codeUnit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
