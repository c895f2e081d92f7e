import type { Random } from "../../../src/random.ts";
import type { MediationArgument } from "./dispute.ts";
import type { IndividualDialogueArtifact } from "./individual-dialogue.ts";
import type { PartyPreferences } from "./party-preferences.ts";

/** A party's information. No field references another party's utilities or private arguments. */
export interface MediationView {
  readonly dialogue: IndividualDialogueArtifact;
  readonly preferences: PartyPreferences;
  /** The party's own arguments, most favourable first. */
  readonly arguments: readonly MediationArgument[];
  readonly random: Random;
  /** Returns the arguments that the party has stored with the mediator. */
  getStoredArguments(): readonly MediationArgument[];
}
