// The components that `--observation`, `--actions`, `--opponent-model`, `--reward` and `--algorithm` can name.
import { formatValue } from "../../../src/errors.ts";

export const KIND_LABELS = {
  observation: "observation",
  actions: "action set",
  opponentModel: "opponent model",
  reward: "reward scheme",
  learner: "learner",
} as const;

export type ComponentKind = keyof typeof KIND_LABELS;

/** The fields of every component. */
export interface BaseComponent<Kind extends ComponentKind = ComponentKind> {
  readonly kind: Kind;
  /** Letters, digits, `-` and `_`, starting with a letter. */
  readonly name: string;
  /** One line for `negym list`. */
  readonly summary?: string;
  /** Increase it to reject the policies that were trained with an earlier version. @defaultValue 1 */
  readonly version?: number;
}

/** Identifies a component in a policy file or a job. It holds no code. */
export interface ComponentRecord {
  readonly kind: string;
  readonly name: string;
  readonly version: number;
  /** A digest of the component's results in fixed test sessions. */
  readonly behaviour?: string;
  /** A digest of the component's code, if it came from a plugin file. */
  readonly source?: string;
  /** Whether a reward scheme charges for time. */
  readonly hasTimeCost?: boolean;
}

export interface Registration<Component extends BaseComponent = BaseComponent> {
  readonly component: Component;
  /** This package's own components are trusted, so they run without a membrane. */
  readonly isBuiltIn?: boolean;
  /** Set for a component from a plugin file: its absolute path, and the `source` of the component's record. */
  readonly plugin?: { readonly path: string; readonly source: string };
}

const registrations = new Map<string, Registration>();

/** Adds a registration, which replaces any earlier one of the same kind and name. */
export function addRegistration(registration: Registration): void {
  const key = `${registration.component.kind} ${registration.component.name}`;
  // Keeps the list in order of registration.
  registrations.delete(key);
  registrations.set(key, registration);
}

/** Returns the user's component of `kind` that is called `name`, if there is one. */
export function findRegistration<Component extends BaseComponent>(
  kind: Component["kind"],
  name: string | undefined,
): Registration<Component> | undefined {
  return name === undefined
    ? undefined
    : (registrations.get(`${kind} ${name}`) as Registration<Component> | undefined);
}

/** Lists the user's components, oldest first. @param kind Selects one kind. */
export function listRegistrations(kind?: ComponentKind): Registration[] {
  return [...registrations.values()].filter(({ component }) => component.kind === (kind ?? component.kind));
}

/** Creates the record of a registration, without `behaviour`. */
export function createRecord({ component, plugin }: Registration): ComponentRecord {
  const { kind, name, version = 1 } = component;
  return { kind, name, version, ...(plugin && { source: plugin.source }) };
}

/** Formats a component for a message, as in `the action set "thirds"`. */
export function formatComponent({ kind, name }: Pick<ComponentRecord, "kind" | "name">): string {
  return `the ${KIND_LABELS[kind as ComponentKind] ?? kind} ${formatValue(name)}`;
}

/** Forgets every registered component. */
export function clearRegistrations(): void {
  registrations.clear();
}
