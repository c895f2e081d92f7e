import { formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { BdiState } from "../../../src/persuasion/bdi-state.ts";
import { Preferences } from "../../../src/scenarios/preferences.ts";
import type { MarketState } from "./market-state.ts";
import { MARKET } from "./messages.ts";
import type { MarketScenario, PartnerSpec } from "./scenario.ts";

/** A partner with its BDI state and compiled preferences. */
export interface PartnerContext {
  readonly agent: PartnerSpec;
  readonly bdiState: BdiState;
  /** By service index; `undefined` if not provided. Partners with the same profile share the objects. */
  readonly preferences: readonly (Preferences | undefined)[];
}

/** Compiles the partners of `scenario`, keyed by name. */
export function createSociety(
  scenario: MarketScenario,
  marketState: MarketState,
): ReadonlyMap<string, PartnerContext> {
  if (scenario.partners.length === 0)
    throw new InputError('"partners" is empty; expected at least one agent');
  const serviceContexts = [...marketState.serviceContexts.values()];
  const profiles = serviceContexts.map(({ service, frame }) =>
    withErrorContext(`service ${formatValue(service.name)}`, () =>
      service.providers.map((profile) => new Preferences(frame.object, profile)),
    ),
  );
  return new Map(
    scenario.partners.map((agent) => {
      const preferences = serviceContexts.map(({ service, serviceIndex }) =>
        agent.abilities.includes(service.name)
          ? (profiles[serviceIndex].find(({ name }) => name === agent.profile) ?? profiles[serviceIndex][0])
          : undefined,
      );
      return [agent.name, { agent, bdiState: new BdiState(agent, MARKET, marketState), preferences }];
    }),
  );
}
