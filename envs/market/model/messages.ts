import type { NegotiationObject } from "../../../src/outcomes/attribute.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ARGUMENTS, type PersuasionArgument, type Reaction } from "../../../src/persuasion/arguments.ts";
import { BASIC_PRIMITIVES } from "../../../src/protocol/alternating-offers.ts";
import type { LibraryFrame } from "./scenario.ts";

/** Party indices. `MARKET` sends the messages of both the facilitator and the current partner. */
export const NEGOTIATOR = 0;
export const MARKET = 1;

export const PRIMITIVES = [
  ...BASIC_PRIMITIVES,
  ...ARGUMENTS,
  "Leave",
  "Acknowledge",
  "Ask",
  "Introduce",
  "Nobody",
  "Keep",
  "Default",
  "Enforce",
  "Relent",
  "Close",
] as const;
export type MarketPrimitive = (typeof PRIMITIVES)[number];

/** In an Ask or a settlement, `about` is the service or the action. */
export interface MarketMessage extends Omit<PersuasionArgument, "primitive"> {
  readonly primitive: MarketPrimitive;
  /** The offer of a Propose, a ModifReq or an argument. A logged offer is an `Outcome`. */
  readonly object?: Outcome | NegotiationObject;
  /** The recipient of a Propose. `validateMessage` sets it for a Keep, a Default, an Enforce and a Relent. */
  readonly agent?: string;
  /** The providers that an Introduce lists. */
  readonly agents?: readonly string[];
  /** The frame that an Introduce supplies for this negotiation. @defaultValue the service's own */
  readonly frame?: LibraryFrame;
  /** The reaction to the argument that this message answers. @defaultValue "unmoved" */
  readonly reaction?: Reaction;
}

/** Creates a message without an offer. Every field is set, so that V8 sees few hidden classes. */
export function createMessage(
  primitive: MarketPrimitive,
  about?: string,
  agent?: string,
  agents?: readonly string[],
): MarketMessage {
  return {
    primitive,
    object: undefined,
    agent,
    agents,
    about,
    due: undefined,
    other: undefined,
    reaction: undefined,
  };
}

/** Creates an Introduce of `agents`, which supplies `frame` if there is one. */
export function createIntroduction(
  agents: readonly string[],
  frame: LibraryFrame | undefined,
): MarketMessage {
  const message = createMessage("Introduce", undefined, undefined, agents);
  return frame === undefined ? message : { ...message, frame };
}

/** Creates a Propose of `object` to `agent`. */
export function createProposal(agent: string | undefined, object: MarketMessage["object"]): MarketMessage {
  return {
    primitive: "Propose",
    object,
    agent,
    agents: undefined,
    about: undefined,
    due: undefined,
    other: undefined,
    reaction: undefined,
  };
}

/** Creates a bargaining message from an argument or a bare primitive, an offer and a reaction. */
export function createBargainingMessage(
  { primitive, about, due, other }: Omit<MarketMessage, "object">,
  object: MarketMessage["object"],
  reaction?: Reaction,
): MarketMessage {
  return { primitive, object, agent: undefined, agents: undefined, about, due, other, reaction };
}
