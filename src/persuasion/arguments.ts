import { createUnknownNameError } from "../errors.ts";
import type { NegotiationObject } from "../outcomes/attribute.ts";
import type { Outcome } from "../outcomes/outcome.ts";
import type { Message } from "../protocol/frame.ts";

/** Florea and Kalisz's extended negotiation set, from weakest to strongest. Each is sent with an offer. */
export const ARGUMENTS = ["CompareO", "CompareD", "Remember", "Promise", "ThreatForbid", "ThreatDo"] as const;
export type ArgumentKind = (typeof ARGUMENTS)[number];

/** A receiver's visible responses to an argument. */
export const REACTIONS = ["unmoved", "persuaded", "offended", "denies"] as const;
export type Reaction = (typeof REACTIONS)[number];

/** An argument without its offer. */
export interface PersuasionArgument {
  readonly primitive: ArgumentKind;
  /** The desire of a CompareD, or the action of a Remember, a Promise or a threat. */
  readonly about?: string;
  /** The day on which a Promise falls due. */
  readonly due?: number;
  /** The terms that a CompareO compares the offer with. */
  readonly other?: Outcome | NegotiationObject;
}

/** Returns the kinds in `names`, in the order of `ARGUMENTS`; all by default. @throws InputError For an unknown name. */
export function parseArgumentKinds(names: readonly string[] = ARGUMENTS): ArgumentKind[] {
  const normalizeName = (name: string): string => name.toLowerCase().replace(/[-_ ]/g, "");
  const kinds = names.map((name) => {
    const kind = ARGUMENTS.find((candidate) => normalizeName(candidate) === normalizeName(name));
    if (kind === undefined) throw createUnknownNameError("argument", name, ARGUMENTS);
    return kind;
  });
  return ARGUMENTS.filter((kind) => kinds.includes(kind));
}

/** Creates an argument with every field present. */
export function createArgument(
  primitive: ArgumentKind,
  about?: string,
  due?: number,
  other?: Outcome,
): PersuasionArgument {
  return { primitive, about, due, other };
}

/** Returns the index of `primitive` in `ARGUMENTS`, or -1. A `switch` is much faster here than `indexOf`. */
export function getArgumentIndex(primitive: string): number {
  switch (primitive) {
    case "CompareO":
      return 0;
    case "CompareD":
      return 1;
    case "Remember":
      return 2;
    case "Promise":
      return 3;
    case "ThreatForbid":
      return 4;
    case "ThreatDo":
      return 5;
    default:
      return -1;
  }
}

/** Returns whether the primitive of `message` is in `ARGUMENTS`. */
export function isArgument<Move extends Message>(message: Move): message is Move & PersuasionArgument {
  return getArgumentIndex(message.primitive) >= 0;
}

/** Returns whether `primitive` is ThreatForbid or ThreatDo. */
export function isThreat(primitive: string): boolean {
  return primitive === "ThreatForbid" || primitive === "ThreatDo";
}

/** Returns whether `primitive` is CompareD or CompareO. */
export function isAppeal(primitive: string): boolean {
  return primitive === "CompareD" || primitive === "CompareO";
}
