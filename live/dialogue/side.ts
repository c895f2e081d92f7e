import * as z from "zod/mini";
import { AUTHORITY_ADAPTER } from "../../envs/authority/live.ts";
import { BARTER_ADAPTER } from "../../envs/barter/live.ts";
import type { AnyScenario } from "../../envs/core/definition.ts";
import type { DialogueAdapter } from "../../envs/core/live-dialogue.ts";
import { DEBATE_ADAPTER } from "../../envs/debate/live.ts";
import { MEDIATION_ADAPTER } from "../../envs/mediation/live.ts";
import { SPLIT_ADAPTER } from "../../envs/split/live.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { getSideIndex } from "../../src/scenarios/sides.ts";

export const DIALOGUE_ADAPTERS: readonly DialogueAdapter[] = [
  AUTHORITY_ADAPTER,
  BARTER_ADAPTER,
  DEBATE_ADAPTER,
  MEDIATION_ADAPTER,
  SPLIT_ADAPTER,
];

/** A scenario that holds the private data of only the party `side`. */
export interface SideScenario extends AnyScenario {
  readonly side: string;
}

const SIDE_SCHEMA = z.object({ side: z.optional(z.string()) });

/** Returns the adapter of `environmentId`, such as `barter-v1`. @throws InputError If there is none. */
export function getDialogueAdapter(environmentId: string): DialogueAdapter {
  const adapter = DIALOGUE_ADAPTERS.find((candidate) => candidate.environmentId === environmentId);
  if (adapter !== undefined) return adapter;
  const expectedIds = DIALOGUE_ADAPTERS.map((candidate) => candidate.environmentId).join(", ");
  throw new InputError(`environment is ${formatValue(environmentId)}, expected one of ${expectedIds}`);
}

/**
 * Returns a validated copy of `scenario` with only what one party knows, which is all that its agent needs.
 * @param environmentId A policy's `environment`.
 * @param side A party's name or 1-based index. @defaultValue the scenario's `side`, or else the first party
 */
export function extractSide(environmentId: string, scenario: object, side?: string | number): SideScenario {
  const { translator } = getDialogueAdapter(environmentId);
  const { side: storedSide } = parseWithSchema(SIDE_SCHEMA, scenario);
  const parties = translator.listParties(scenario);
  const sideIndex = getSideIndex(side ?? storedSide ?? 1, parties);
  if (storedSide !== undefined && sideIndex !== getSideIndex(storedSide, parties))
    throw new InputError(`holds only the side ${formatValue(storedSide)}, got side ${formatValue(side)}`);
  return { side: parties[sideIndex], ...translator.extractSide(scenario, sideIndex) };
}
