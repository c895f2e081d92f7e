import { createUnknownNameError, formatValue, InputError } from "../src/errors.ts";
import type { EnvironmentDefinition } from "./core/definition.ts";
import {
  DIALOGUE_VERSIONS,
  formatEnvironmentId,
  MARKET_VERSION,
  OFFERS_VERSION,
  PERSUASION_VERSION,
  type VersionedName,
} from "./versions.ts";

export { formatEnvironmentId };

export interface EnvironmentRegistration extends VersionedName {
  load(): Promise<EnvironmentDefinition>;
}

const registrations: EnvironmentRegistration[] = [];

registerEnvironment("offers", OFFERS_VERSION, async () => (await import("./offers/definition.ts")).OFFERS);
registerEnvironment(
  "authority",
  DIALOGUE_VERSIONS.authority,
  async () => (await import("./authority/definition.ts")).AUTHORITY,
);
registerEnvironment(
  "mediation",
  DIALOGUE_VERSIONS.mediation,
  async () => (await import("./mediation/definition.ts")).MEDIATION,
);
registerEnvironment(
  "barter",
  DIALOGUE_VERSIONS.barter,
  async () => (await import("./barter/definition.ts")).BARTER,
);
registerEnvironment(
  "split",
  DIALOGUE_VERSIONS.split,
  async () => (await import("./split/definition.ts")).SPLIT,
);
registerEnvironment(
  "debate",
  DIALOGUE_VERSIONS.debate,
  async () => (await import("./debate/definition.ts")).DEBATE,
);
registerEnvironment("market", MARKET_VERSION, async () => (await import("./market/definition.ts")).MARKET);
registerEnvironment(
  "persuasion",
  PERSUASION_VERSION,
  async () => (await import("./persuasion/definition.ts")).PERSUASION,
);

const BUILT_IN_IDS = registrations.map(formatEnvironmentId);

/** Tests whether the versioned `id` comes with this package, so that any thread or process can load it. */
export function isBuiltInEnvironment(id: string): boolean {
  return BUILT_IN_IDS.includes(id);
}

/** Returns all registered environments, in registration order. */
export function listEnvironments(): readonly EnvironmentRegistration[] {
  return registrations;
}

/** Registers an environment. @param load Called when the environment is first needed. */
export function registerEnvironment(
  name: string,
  version: number,
  load: EnvironmentRegistration["load"],
): void {
  const registration = { name, version, load };
  const id = formatEnvironmentId(registration);
  if (registrations.some((registered) => formatEnvironmentId(registered) === id))
    throw new InputError(`${formatValue(id)} is already registered`);
  registrations.push(registration);
}

/** Finds an environment by id. A name without a version selects the latest version. */
export function findEnvironment(id: string): EnvironmentRegistration {
  const matches = registrations.filter(
    (registered) => registered.name === id || formatEnvironmentId(registered) === id,
  );
  if (matches.length === 0) {
    const registered = /-v\d+$/.test(id)
      ? registrations.map(formatEnvironmentId)
      : registrations.map(({ name }) => name);
    throw createUnknownNameError("environment", id, [...new Set(registered)]);
  }
  return matches.reduce((latest, match) => (match.version > latest.version ? match : latest));
}
