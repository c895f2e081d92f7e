import {
  assertDiscreteCodec,
  type Codec,
  type CodecSettings,
  getCodecSideIndex,
} from "../../envs/core/codec.ts";
import { ContinuousActions } from "../../envs/core/continuous-actions.ts";
import { type CodecFactories, resolveNetworkCodec } from "../../envs/core/definition.ts";
import type { Seat } from "../../envs/core/game.ts";
import type { ComponentRecord } from "../../envs/core/plugins/registry.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import { getArgumentIndex } from "../../src/persuasion/arguments.ts";
import type { Frame, Message } from "../../src/protocol/frame.ts";
import { formatDeadlines, type RoundRange } from "../../src/protocol/round-range.ts";
import type { Model } from "../model.ts";
import { NetworkPlayer } from "../neural/player.ts";
import { hasTimeCost } from "../policy-decision.ts";
import { QTable } from "../tabular/q-table.ts";
import { getSpaceDefinitions, listCodecComponents, type Policy, type TablePolicy } from "./policy.ts";

/** A policy ready for inference: the codec used in training, and the model that selects actions. */
export interface LoadedPolicy<View, Move extends Message> {
  readonly codec: Codec<View, Move, LabelledSpace>;
  readonly model: Model;
  readonly rewardHasTimeCost: boolean;
}

/** Creates the codec and model of `policy`. @throws InputError If any label differs from the environment's. */
export function loadPolicyModel<View, Move extends Message>(
  policy: Policy,
  environment: CodecFactories<View, Move>,
): LoadedPolicy<View, Move> {
  const rewardHasTimeCost = hasTimeCost(policy);
  if ("network" in policy) {
    const codec = createMatchingCodec(policy, environment, (settings) =>
      resolveNetworkCodec(environment, settings),
    );
    if (policy.network.outputs === "gaussian" && !(codec.actionSpace instanceof ContinuousActions))
      throw new InputError('network.outputs is "gaussian", which needs a continuous action set');
    return { codec, model: new NetworkPlayer(policy.network, codec.observationSpace), rewardHasTimeCost };
  }
  const codec = createTableCodec(policy, environment);
  const model = new QTable(codec.observationSpace, codec.actionSpace.size).loadRows(policy.table);
  return { codec, model, rewardHasTimeCost };
}

/** Creates the codec that a tabular `policy` was trained with. */
export function createTableCodec<View, Move extends Message>(
  policy: TablePolicy,
  environment: CodecFactories<View, Move>,
): Codec<View, Move> {
  return createMatchingCodec(policy, environment, (settings) =>
    assertDiscreteCodec(environment.createCodec(settings)),
  );
}

function createMatchingCodec<View, Move extends Message, Space extends LabelledSpace>(
  policy: Policy,
  { assertComponents = rejectComponents }: CodecFactories<View, Move>,
  create: (settings: CodecSettings) => Codec<View, Move, Space>,
): Codec<View, Move, Space> {
  const { observation, actions, environment, parties, hiddenDeadline, conduct } = policy;
  const components = listCodecComponents(policy);
  if (components.length > 0) assertComponents(components);
  const codec = create({
    ...getActionSettings(policy),
    observation: observation.name,
    sides: observation.sides,
    schedule: actions.schedule,
    partyCount: parties,
    hiddenDeadline,
    conduct,
  });
  if (!hasSameSpaces(policy, codec)) {
    throw new InputError(`the stored observation or action labels are not those of ${environment}`);
  }
  return codec;
}

/** Tests whether `codec` has the observation and the actions that the policy stores. */
export function hasSameSpaces<View, Move extends Message>(
  { observation, actions }: Policy,
  codec: Codec<View, Move, LabelledSpace>,
): boolean {
  return JSON.stringify(getSpaceDefinitions(codec)) === JSON.stringify({ observation, actions });
}

/** Returns the action set, the opponent model and the kinds of argument that `policy` was trained with. */
export function getActionSettings({
  components = [],
  actions,
}: Policy): Pick<CodecSettings, "actions" | "opponentModel" | "arguments"> {
  return {
    actions: components.find(({ kind }) => kind === "actions")?.name,
    opponentModel: components.find(({ kind }) => kind === "opponentModel")?.name,
    arguments: actions.labels.filter((label) => getArgumentIndex(label) >= 0),
  };
}

function rejectComponents([{ name }]: readonly ComponentRecord[]): never {
  throw new InputError(
    `the component ${formatValue(name)} is not in this runtime; import LiveAgent from negotiation-gym/live/components`,
  );
}

/** The policy fields that determine where the policy can play. */
interface PolicyScope extends Pick<Policy, "frame" | "hiddenDeadline" | "seats" | "parties"> {
  readonly observation: { readonly sides: readonly string[] };
}

/** A frame's name and deadline, or its range of deadlines, and its game's `multilateralPartyCount`. */
export type FrameScope = Pick<Frame, "name" | "parties" | "rounds"> & {
  readonly roundRange?: RoundRange;
  readonly partyCount?: number;
};

/** Throws an `InputError` unless the policy was trained for this frame and seat, and for this deadline or a range. */
export function assertPolicyCompatible(
  { frame: trainedFrame, hiddenDeadline, seats, observation, parties }: PolicyScope,
  frame: FrameScope,
  seat: Seat,
): void {
  if (frame.name !== trainedFrame.name)
    throw new InputError(`the model was trained on ${trainedFrame.name}, not on ${frame.name}`);
  if (parties !== frame.partyCount)
    throw new InputError(`the model was trained for ${parties ?? 2} parties, not ${frame.partyCount ?? 2}`);
  assertDeadlineCompatible({ frame: trainedFrame, hiddenDeadline }, frame);
  const name = frame.parties[seat.side];
  const side = getCodecSideIndex(observation.sides, name, seat.side);
  if (!seats.some((trainedSeat) => trainedSeat.side === side && trainedSeat.order === seat.order)) {
    const trainedRoles = seats.map(({ side, order }) =>
      formatRole(observation.sides[side] ?? side + 1, order),
    );
    throw new InputError(
      `the model has not learned to play ${formatRole(name, seat.order)}, only ${trainedRoles.join(" and ")}`,
    );
  }
}

/** Throws an `InputError` if the policy was trained for one deadline, and `frame` has another. */
export function assertDeadlineCompatible(
  { frame: trainedFrame, hiddenDeadline }: Pick<Policy, "frame" | "hiddenDeadline">,
  frame: Pick<FrameScope, "rounds" | "roundRange">,
): void {
  if (hiddenDeadline) return;
  const deadlines = frame.roundRange ?? [frame.rounds];
  if (trainedFrame.roundRange === undefined && deadlines.some((rounds) => rounds !== trainedFrame.rounds)) {
    throw new InputError(
      `the model was trained for ${trainedFrame.rounds} rounds, not ${deadlines.join("-")}; set rounds to ${trainedFrame.rounds}`,
    );
  }
}

/** Returns a warning if a policy for a range of deadlines is to play outside that range. */
export function getDeadlineWarnings(
  policyName: string,
  { frame: trainedFrame, hiddenDeadline }: Pick<Policy, "frame" | "hiddenDeadline">,
  frame: Pick<FrameScope, "rounds" | "roundRange">,
): string[] {
  if (hiddenDeadline || trainedFrame.roundRange === undefined) return [];
  const [min, max] = trainedFrame.roundRange;
  if ((frame.roundRange ?? [frame.rounds]).every((rounds) => rounds >= min && rounds <= max)) return [];
  return [
    `${policyName} was trained for ${formatDeadlines(trainedFrame)}, and may play worse at ${formatDeadlines(frame)}`,
  ];
}

/** Formats a side and a turn order, such as `"buyer" opening`. */
export function formatRole(side: string | number, order: number): string {
  return `${typeof side === "string" ? formatValue(side) : `side ${side}`} ${order < 2 ? ["opening", "answering"][order] : `in place ${order + 1}`}`;
}
