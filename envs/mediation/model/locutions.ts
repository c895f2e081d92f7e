import type { Grammar } from "../../../src/protocol/grammar.ts";
import type { Deal } from "./agenda.ts";
import type { MediationArgument } from "./dispute.ts";

/** SANAP's locutions L1 to L11. Each is broadcast, and its topic is the agenda's. */
const LOCUTIONS = [
  "open-dialog",
  "join-dialog",
  "depart-dialog",
  "end-dialog",
  "propose-deal",
  "accept-deal",
  "reject-deal",
  "retract-deal",
  "request-argument",
  "provide-argument",
  "retract-argument",
] as const;

/** Moves that are not locutions: changing the private store, or passing the turn. */
const NON_LOCUTIONS = ["store-argument", "remove-argument", "wait"] as const;

export const PRIMITIVES = [...LOCUTIONS, ...NON_LOCUTIONS];

/** The log records that a party stored or removed an argument, but omits `argument`. */
export interface PrivateAct {
  readonly primitive: "store-argument" | "remove-argument";
  readonly argument?: MediationArgument;
}

export type MediationMessage =
  | { readonly primitive: "open-dialog" | "join-dialog" | "depart-dialog" | "end-dialog" | "wait" }
  | {
      readonly primitive: "propose-deal" | "accept-deal" | "reject-deal" | "retract-deal";
      readonly deal: Deal;
    }
  | { readonly primitive: "request-argument"; readonly proposer: number; readonly deal: Deal }
  | { readonly primitive: "provide-argument" | "retract-argument"; readonly argument: MediationArgument }
  | PrivateAct;

/** Returns whether `message` changes a private store. */
export function isPrivate(message: MediationMessage): message is PrivateAct {
  return message.primitive === "store-argument" || message.primitive === "remove-argument";
}

/** CR1 and CR2. The other combination rules depend on the message history, so the guard checks them. */
export const SANAP: Grammar = {
  closed: "open-dialog opening",
  opening: "join-dialog open | wait opening | end-dialog walkaway",
  open: PRIMITIVES.filter((primitive) => primitive !== "open-dialog")
    .map((primitive) => `${primitive} ${primitive === "end-dialog" ? "walkaway" : "open"}`)
    .join(" | "),
};
