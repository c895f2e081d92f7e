export interface VersionedName {
  readonly name: string;
  /** Incremented whenever the rules, rewards, observations or actions change. */
  readonly version: number;
}

/** Formats an id such as `offers-v1`. */
export function formatEnvironmentId({ name, version }: VersionedName): string {
  return `${name}-v${version}`;
}

// Importing the registry would add every environment to each live bundle.
export const OFFERS_VERSION = 1;
export const MARKET_VERSION = 1;
export const PERSUASION_VERSION = 1;
export const OFFERS_ID = formatEnvironmentId({ name: "offers", version: OFFERS_VERSION });
export const MARKET_ID = formatEnvironmentId({ name: "market", version: MARKET_VERSION });
export const PERSUASION_ID = formatEnvironmentId({ name: "persuasion", version: PERSUASION_VERSION });

/** The environments that `DialogueAgent` runs. */
export const DIALOGUE_VERSIONS = { authority: 1, mediation: 1, barter: 1, split: 1, debate: 1 } as const;
