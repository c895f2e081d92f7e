// The components that come with the package. They have the same interface as a user's.
import { createUnknownNameError } from "../../../src/errors.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import { FrequencyModel } from "../../../src/opponent-models/frequency-model.ts";
import { WeightedFrequencyModel } from "../../../src/opponent-models/weighted-frequency-model.ts";
import {
  findRegistration,
  KIND_LABELS,
  listRegistrations,
  type Registration,
} from "../../core/plugins/registry.ts";
import { ATTRIBUTE_ACTIONS } from "./attributes.ts";
import { RLBOA_ACTIONS, RLBOA_OBSERVATION } from "./rlboa.ts";
import type { OffersComponent } from "./types.ts";

/** The model behind `ComponentContext.estimate`, unless `--opponent-model` names another. */
export const DEFAULT_OPPONENT_MODEL = "weighted-frequency";

const COMPONENTS: readonly OffersComponent[] = [
  RLBOA_OBSERVATION,
  {
    kind: "actions",
    name: "target",
    summary: "a continuous target utility, from the reservation value to the best",
    create(view) {
      const minUtility = getMinUtility(view);
      return {
        reset() {},
        choose: (fraction) => ({ target: minUtility + fraction * (view.index.best - minUtility) }),
      };
    },
  },
  ATTRIBUTE_ACTIONS,
  RLBOA_ACTIONS,
  {
    kind: "opponentModel",
    name: DEFAULT_OPPONENT_MODEL,
    summary: "counts of the values offered, with more weight on early offers",
    create: ({ utility, index }) => new WeightedFrequencyModel(utility, index),
  },
  {
    kind: "opponentModel",
    name: "frequency",
    summary: "HardHeaded's frequency model, which also estimates the attributes' weights",
    create: ({ space }) => new FrequencyModel(space),
  },
];

export const BUILT_IN_REGISTRATIONS: readonly Registration<OffersComponent>[] = COMPONENTS.map(
  (component) => ({ component, isBuiltIn: true }),
);

/** Returns the built-in or registered component of `kind` that is called `name`, if there is one. */
export function findOffersComponent<Component extends OffersComponent>(
  kind: Component["kind"],
  name: string | undefined,
): Registration<Component> | undefined {
  const builtIn = BUILT_IN_REGISTRATIONS.find(
    ({ component }) => component.kind === kind && component.name === name,
  );
  return (builtIn as Registration<Component> | undefined) ?? findRegistration<Component>(kind, name);
}

/** Lists the built-in and registered components of `kind`. */
export function listOffersComponents(kind: OffersComponent["kind"]): Registration["component"][] {
  return [...BUILT_IN_REGISTRATIONS, ...listRegistrations(kind)]
    .map(({ component }) => component)
    .filter((component) => component.kind === kind);
}

/** Like `findOffersComponent`, but throws an `InputError`. @param otherNames Further candidates for "did you mean". */
export function getOffersComponent<Component extends OffersComponent>(
  kind: Component["kind"],
  name: string,
  otherNames: readonly string[] = [],
): Registration<Component> {
  const registration = findOffersComponent<Component>(kind, name);
  if (registration !== undefined) return registration;
  const knownNames = [...otherNames, ...listOffersComponents(kind).map((component) => component.name)];
  throw createUnknownNameError(KIND_LABELS[kind], name, knownNames);
}
