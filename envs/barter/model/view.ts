import type { Session } from "../../../src/protocol/session.ts";
import type { Random } from "../../../src/random.ts";
import type { Language } from "./language.ts";
import type { CompiledBarterParty } from "./party.ts";
import type { BarterMessage } from "./proposal.ts";

/** The information available to one side of a barter. */
export interface BarterView {
  /** The names and costs of all items, without their owners. */
  readonly language: Language;
  readonly name: string;
  /** The index of this party. */
  readonly side: number;
  readonly party: CompiledBarterParty;
  readonly session: Session<BarterMessage>;
  /** The deadline, in rounds. */
  readonly rounds: number;
  readonly random: Random;
}
