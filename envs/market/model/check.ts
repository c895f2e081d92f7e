import {
  assertIntegerInRange,
  createUnknownNameError,
  formatValue,
  InputError,
  withErrorContext,
} from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import { type AgentTraits, ANYONE, type BdiAgentSpec } from "../../../src/persuasion/agent.ts";
import { ARGUMENTS } from "../../../src/persuasion/arguments.ts";
import { sumDesireUtility } from "../../../src/persuasion/bdi-state.ts";
import { CONSTANT_NAMES } from "../../../src/persuasion/constants.ts";
import type { Plan } from "../../../src/persuasion/plans.ts";
import { RECEIVER_TYPES } from "../../../src/persuasion/receiver-weights.ts";
import { MARKET_LIMITS, type MarketScenario, type PartnerSpec } from "./scenario.ts";
import { getFrameLibrary } from "./service-context.ts";

/** The names of one kind that a scenario declares. */
class NameSet {
  private readonly kind: string;
  private readonly names = new Set<string>();

  constructor(kind: string, names: readonly string[], maxCount: number = MARKET_LIMITS.entries) {
    this.kind = kind;
    assertMaxLength(`${kind}s`, names, maxCount);
    for (const name of names) {
      if (this.names.has(name)) throw new InputError(`the ${kind} ${formatValue(name)} is declared twice`);
      this.names.add(name);
    }
  }

  assertDeclared(names: readonly string[]): void {
    const unknown = names.find((name) => !this.names.has(name));
    if (unknown !== undefined) throw createUnknownNameError(this.kind, unknown, [...this.names]);
  }
}

/** Returns `scenario`, or throws an `InputError` for the first undeclared, duplicate or out-of-range value. */
export function checkMarket(scenario: MarketScenario): MarketScenario {
  const { days, actions, services, negotiator, partners } = scenario;
  assertIntegerInRange(
    "days.max",
    days.max,
    assertIntegerInRange("days.min", days.min, 1, MARKET_LIMITS.days),
    MARKET_LIMITS.days,
  );
  assertInRange("turnover", scenario.turnover, 1);
  new NameSet("constant", CONSTANT_NAMES).assertDeclared(Object.keys(scenario.constants));
  for (const [name, value] of Object.entries(scenario.constants))
    assertInRange(`the constant ${name}`, value, 100);
  if (services.length === 0) throw new InputError("services: expected at least one service, got none");

  const desires = new NameSet("desire", scenario.desires);
  const serviceNames = new NameSet("service", getNames(services), MARKET_LIMITS.services);
  const abilities = new NameSet("action", getNames([...actions, ...services]));
  const allAgents = assertMaxLength("agents", [negotiator, ...partners], MARKET_LIMITS.agents);
  const agents = new NameSet("agent", [ANYONE, ...getNames(allAgents)], Infinity);
  // A negotiator-only scenario refers to partners without declaring them.
  const checkAgents = (names: readonly string[]): void =>
    partners.length > 0 ? agents.assertDeclared(names) : undefined;

  new NameSet("frame", getNames(scenario.frames));
  checkEach("frame", scenario.frames, (frame) => {
    assertIntegerInRange("parties", frame.parties, 1, MARKET_LIMITS.acquaintances);
    new NameSet("argument", ARGUMENTS).assertDeclared(frame.arguments);
  });
  const frames = new NameSet("frame", [...new Set(getNames(getFrameLibrary(scenario)))], Infinity);
  for (const [kind, list] of [
    ["action", actions],
    ["service", services],
  ] as const) {
    checkEach(kind, list, ({ cost, satisfies, thwarts }) => {
      assertInRange("cost", cost, 1);
      desires.assertDeclared(assertMaxLength("desires", [...satisfies, ...thwarts]));
    });
  }
  checkEach("service", services, ({ name, frame, fallbackFrames = [], providers, offered }) => {
    frames.assertDeclared(assertMaxLength("frames", [frame, ...fallbackFrames]));
    assertMaxLength("offered terms", offered);
    new NameSet("profile", getNames(providers));
    if (providers.length === 0 && partners.some((partner) => partner.abilities.includes(name)))
      throw new InputError(
        "providers: expected at least one profile, because an agent provides this service",
      );
  });

  const checkTraits = (traits: AgentTraits): void => {
    abilities.assertDeclared(assertMaxLength("abilities", traits.abilities));
    desires.assertDeclared(getNames(assertMaxLength("desires", traits.desires)));
    checkEach("desire", traits.desires, ({ worth, from, until }) => {
      assertInRange("worth", worth, 1);
      assertIntegerInRange(
        "until",
        until,
        assertIntegerInRange("from", from, 1, MARKET_LIMITS.days),
        MARKET_LIMITS.days,
      );
    });
  };
  checkEach<BdiAgentSpec>("agent", allAgents, (agent) => {
    assertIntegerInRange("name length", agent.name.length, 1, MARKET_LIMITS.name);
    checkTraits(agent);
    withErrorContext("intentions", () =>
      serviceNames.assertDeclared(assertMaxLength("intentions", agent.intentions)),
    );
    withErrorContext("beliefs", () => checkAgents(agent.beliefs.map(({ about }) => about)));
    for (const belief of agent.beliefs)
      withErrorContext(`beliefs about ${formatValue(belief.about)}`, () => checkTraits(belief));
  });
  checkEach("agent", [negotiator], ({ acquaintances, intentions, plans = [] }) => {
    withErrorContext("acquaintances", () => checkAgents(acquaintances));
    new NameSet("acquaintance", acquaintances, MARKET_LIMITS.acquaintances);
    new NameSet("plan", getNames(plans));
    checkEach("plan", plans, (plan) =>
      checkPlan(plan, new NameSet("desire", [...new Set(getNames(negotiator.desires))]), serviceNames),
    );
    if (
      !plans.some(({ goal }) => sumDesireUtility(1, negotiator, [goal]) > 0) &&
      !services.some(
        ({ name, satisfies }) => intentions.includes(name) && sumDesireUtility(1, negotiator, satisfies) > 0,
      )
    )
      throw new InputError(
        "intentions: expected a service that satisfies one of the agent's desires on day 1, or a plan for such a desire",
      );
  });
  const types = new NameSet("type", RECEIVER_TYPES);
  const profiles = new NameSet(
    "profile",
    [...new Set(services.flatMap(({ providers }) => getNames(providers)))],
    Infinity,
  );
  checkEach("agent", partners, (partner) => checkPartner(partner, types, profiles));
  withErrorContext("debts", () => {
    checkAgents(assertMaxLength("debts", scenario.debts).map(({ debtor }) => debtor));
    serviceNames.assertDeclared(scenario.debts.map(({ service }) => service));
  });
  return scenario;
}

function checkPlan({ goal, steps, attempts }: Plan, ownDesires: NameSet, services: NameSet): void {
  withErrorContext("goal", () => ownDesires.assertDeclared([goal]));
  assertIntegerInRange("attempts", attempts, 1, MARKET_LIMITS.days);
  assertIntegerInRange("the number of steps", steps.length, 1, MARKET_LIMITS.entries);
  for (const [stepIndex, alternatives] of steps.entries()) {
    withErrorContext(`steps[${stepIndex}]`, () => {
      assertIntegerInRange("the number of alternatives", alternatives.length, 1, MARKET_LIMITS.services);
      services.assertDeclared(alternatives);
    });
  }
}

function checkPartner(
  { type, profile, understands, joins, leaves }: PartnerSpec,
  types: NameSet,
  profiles: NameSet,
): void {
  types.assertDeclared([type]);
  if (understands !== undefined) new NameSet("argument", ARGUMENTS).assertDeclared(understands);
  if (profile !== undefined) profiles.assertDeclared([profile]);
  assertIntegerInRange("joins", joins, 1, MARKET_LIMITS.days);
  if (leaves === undefined) return;
  assertIntegerInRange("leaves.day", leaves.day, joins, MARKET_LIMITS.days);
  assertIntegerInRange("leaves.round", leaves.round, 0, LIMITS.rounds);
}

function checkEach<Item extends { readonly name: string }>(
  kind: string,
  items: readonly Item[],
  check: (item: Item) => void,
): void {
  for (const item of items) withErrorContext(`${kind} ${formatValue(item.name)}`, () => check(item));
}

function getNames(items: readonly { readonly name: string }[]): string[] {
  return items.map(({ name }) => name);
}

function assertMaxLength<Item>(
  label: string,
  items: readonly Item[],
  maxCount: number = MARKET_LIMITS.entries,
): readonly Item[] {
  if (items.length > maxCount)
    throw new InputError(`there are ${items.length} ${label}; the limit is ${maxCount}`);
  return items;
}

function assertInRange(name: string, value: number, max: number): void {
  if (!(value >= 0 && value <= max))
    throw new InputError(`${name} must be from 0 to ${max}, got ${formatValue(value)}`);
}
