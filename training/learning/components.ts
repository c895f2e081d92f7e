// The user's components that a training job names.
import { assertRecordMatches } from "../../envs/core/plugins/records.ts";
import {
  type ComponentKind,
  type ComponentRecord,
  createRecord,
  findRegistration,
  type Registration,
} from "../../envs/core/plugins/registry.ts";
import { getOffersRecord } from "../../envs/offers/plugins/behaviour.ts";
import type { ActionSetComponent, ObservationComponent } from "../../envs/offers/plugins/types.ts";
import type { Component } from "../../policies/components.ts";
import type { CodecOptions } from "../setup/options.ts";

/** Lists the records of the registered reward scheme and learner with these names. A policy plays without them. */
export function listLearningRecords(reward: string, algorithm: string | undefined): ComponentRecord[] {
  return listRecords([findRegistration("reward", reward), findRegistration("learner", algorithm)]);
}

/** Lists the `components` of a policy file. */
export function listPolicyComponents(
  { components = [] }: { readonly components?: readonly ComponentRecord[] },
  reward: string,
  algorithm: string | undefined,
): ComponentRecord[] {
  return [...components, ...listLearningRecords(reward, algorithm)];
}

/** Lists the records of the registered components that valid codec options name. */
export function listCodecRecords({ observation, actions, opponentModel }: CodecOptions): ComponentRecord[] {
  const actionSet = findRegistration<ActionSetComponent>("actions", actions);
  const observations: Registration<ObservationComponent>[] = [];
  let base = findRegistration<ObservationComponent>(
    "observation",
    observation ?? actionSet?.component.observation,
  );
  for (; base !== undefined; base = findRegistration("observation", base.component.base))
    observations.push(base);
  return listRecords([...observations, actionSet, findRegistration("opponentModel", opponentModel)]);
}

/** Throws an `InputError` unless this thread has the components of `records`, unchanged. */
export function assertComponentsRegistered(records: readonly ComponentRecord[] = []): void {
  for (const record of records)
    assertRecordMatches(
      record,
      listRecords([findRegistration(record.kind as ComponentKind, record.name)])[0],
    );
}

function listRecords(registrations: readonly (Registration | undefined)[]): ComponentRecord[] {
  return registrations.flatMap((registration) => {
    if (registration === undefined) return [];
    const component = registration.component as Component;
    if (component.kind === "learner") return createRecord(registration);
    if (component.kind !== "reward") return getOffersRecord(registration as Registration<typeof component>);
    return { ...createRecord(registration), hasTimeCost: component.hasTimeCost ?? "perMessage" in component };
  });
}
