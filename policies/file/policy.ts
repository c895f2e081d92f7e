import type { Codec } from "../../envs/core/codec.ts";
import type { ComponentRecord } from "../../envs/core/plugins/registry.ts";
import { type LabelledSpace, NamedBox } from "../../envs/core/spaces.ts";
import type { ReadonlyOutput } from "../../src/parsing/schemas.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { ActionHistogram } from "../neural/action-histogram.ts";
import type { SavedNetwork } from "../neural/player.ts";
import type { QTableRow } from "../tabular/q-table.ts";
import type { HEADER_SCHEMA } from "./schema.ts";

export const POLICY_FORMAT = "negotiation-gym/policy";
export const POLICY_VERSION = 1;

/** A policy's metadata: its environment, spaces and provenance. */
export type PolicyHeader = ReadonlyOutput<typeof HEADER_SCHEMA>;

/** The meaning of a policy's states and actions. A policy runs only on a codec with identical labels. */
export type SpaceDefinitions = Pick<PolicyHeader, "observation" | "actions">;

/** The inputs that reproduce the training. Excludes dates and paths, so the same seed gives the same bytes. */
export type Provenance = PolicyHeader["training"];

export interface TableParameters {
  readonly table: readonly QTableRow[];
}

export interface NetworkParameters {
  readonly network: SavedNetwork;
  readonly habits: readonly ActionHistogram[];
}

export type ModelParameters = TableParameters | NetworkParameters;

/** A trained negotiator as plain data: the content of a policy file. */
export type Policy = PolicyHeader & ModelParameters;
export type TablePolicy = PolicyHeader & TableParameters;
export type NetworkPolicy = PolicyHeader & NetworkParameters;

/** Returns the observation and action definitions of `codec`, as stored in a policy file. */
export function getSpaceDefinitions<View, Move extends Message>(
  codec: Codec<View, Move, LabelledSpace>,
): SpaceDefinitions {
  const { observation, sides, schedule } = codec.settings;
  const space = codec.observationSpace;
  const isContinuous = space instanceof NamedBox;
  const features = (isContinuous ? space.summarySpace : space).features.map(({ name, labels }) => ({
    name,
    labels,
  }));
  return {
    observation: { name: observation, sides, features, ...(isContinuous && { readings: space.names }) },
    actions: { schedule, labels: codec.actionSpace.labels },
  };
}

/** Lists the components that `policy` needs in order to play. */
export function listCodecComponents({ components = [] }: Policy): ComponentRecord[] {
  return components.filter(({ kind }) => kind !== "reward" && kind !== "learner");
}

/** Lists every training that went into `policy`, oldest first. */
export function listTrainingStages({ training }: Pick<Policy, "training">): Omit<Provenance, "earlier">[] {
  const { earlier = [], ...latest } = training;
  return [...earlier, latest];
}
