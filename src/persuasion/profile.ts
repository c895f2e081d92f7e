// A party's desires, promises and threats in a multi-attribute scenario, as plain JSON.
import * as z from "zod/mini";
import { NAMES_SCHEMA, type ReadonlyOutput } from "../parsing/schemas.ts";

const ACTIONS_SCHEMA = z.array(
  z.object({ name: z.string(), cost: z.number(), satisfies: NAMES_SCHEMA, thwarts: NAMES_SCHEMA }),
);

const TRAITS_FIELDS = {
  desires: z.array(z.object({ name: z.string(), worth: z.number() })),
  /** The actions that the party can promise. */
  promises: ACTIONS_SCHEMA,
  /** The actions that it can threaten to perform (`thwarts`) or to withhold (`satisfies`). */
  threats: ACTIONS_SCHEMA,
  /** The other parties' desires that, as it can point out, a deal satisfies. */
  appeals: NAMES_SCHEMA,
};

/** Checks types only. `checkTraits` validates the values. */
export const PERSUASION_SCHEMA = z.object({
  ...TRAITS_FIELDS,
  /** The terms that the party can cite in a CompareO. */
  offered: z.array(z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]))),
  /** Its beliefs about the other parties, in the order of the scenario. Their actions have the cost 0. */
  others: z.array(z.object({ name: z.string(), ...TRAITS_FIELDS })),
});

/** All that one party needs in order to argue, so that it can play without the other profiles. */
export type PersuasionProfile = ReadonlyOutput<typeof PERSUASION_SCHEMA>;

/** A party's true or believed desires and actions. */
export type PartyTraits = Omit<PersuasionProfile, "offered" | "others">;
