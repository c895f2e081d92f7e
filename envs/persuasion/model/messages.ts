import type { ArgumentKind, PersuasionArgument, Reaction } from "../../../src/persuasion/arguments.ts";
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";

/** A message of `offers`, in which an argument can take the place of a ModifReq. */
export interface PersuasionMessage
  extends Omit<OffersMessage, "primitive">,
    Omit<PersuasionArgument, "primitive" | "due"> {
  readonly primitive: OffersMessage["primitive"] | ArgumentKind;
  /** The index of the party that an argument addresses. @defaultValue the party that moves next */
  readonly to?: number;
  /** The reaction to the argument that the sender received since its last turn. @defaultValue "unmoved" */
  readonly reaction?: Reaction;
}

/** Adds a reaction to `move` and, if `move` is a ModifReq, an argument addressed to the party `to`. */
export function createPersuasionMessage(
  move: OffersMessage,
  reaction: Reaction | undefined,
  argument?: PersuasionArgument,
  to?: number,
): PersuasionMessage {
  const { primitive, object, final } = move;
  if (argument !== undefined && primitive === "ModifReq")
    return {
      primitive: argument.primitive,
      object,
      final,
      about: argument.about,
      other: argument.other,
      to,
      reaction,
    };
  if (reaction === undefined) return move;
  return { primitive, object, final, about: undefined, other: undefined, to: undefined, reaction };
}
