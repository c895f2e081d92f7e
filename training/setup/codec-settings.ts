import type { CodecSettings } from "../../envs/core/codec.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { InputError } from "../../src/errors.ts";
import { parseList } from "../support/lists.ts";
import type { CodecOptions } from "./options.ts";
import type { Task } from "./task.ts";

/** A policy that training continues keeps the sides that its observation distinguishes. */
export type CodecRequest = CodecOptions & { readonly initialPolicy?: Policy };

/** Resolves the settings of a codec for `task`. The side is encoded only for a single scenario, as side indices are not comparable across scenarios. */
export function resolveCodecSettings(
  task: Task,
  { observation, schedule, actions, opponentModel, arguments: argumentList, initialPolicy }: CodecRequest,
): Partial<CodecSettings> {
  if (argumentList !== undefined && task.environment.name !== "persuasion")
    throw new InputError(`arguments applies only to persuasion, not to ${task.environment.name}`);
  const argumentNames = parseList<never>(argumentList);
  if ((actions ?? opponentModel) !== undefined && task.environment.definition.assertComponents === undefined)
    throw new InputError(
      `${actions === undefined ? "opponentModel" : "actions"} applies only to offers, not to ${task.environment.name}`,
    );
  const [{ frame, multilateralPartyCount: partyCount }] = task.games;
  return {
    observation,
    schedule,
    actions,
    opponentModel,
    sides: initialPolicy?.observation.sides ?? (task.games.length === 1 ? frame.parties : []),
    partyCount,
    hiddenDeadline: task.options.hiddenDeadline,
    conduct: task.conduct,
    arguments: argumentList === undefined ? undefined : argumentNames.join() === "none" ? [] : argumentNames,
  };
}
