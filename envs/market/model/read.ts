import { createUnknownNameError, withErrorContext } from "../../../src/errors.ts";
import type { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { assertUnambiguousPoints } from "../../../src/parsing/ambiguous-points.ts";
import type { Field } from "../../../src/parsing/field.ts";
import { parseField } from "../../../src/parsing/parse-field.ts";
import { getFileStem, type SourceFile } from "../../../src/parsing/source-file.ts";
import type { AgentTraits, BdiAgentSpec, Desire } from "../../../src/persuasion/agent.ts";
import { ARGUMENTS } from "../../../src/persuasion/arguments.ts";
import { CONSTANT_NAMES } from "../../../src/persuasion/constants.ts";
import type { Plan } from "../../../src/persuasion/plans.ts";
import { RECEIVER_TYPES } from "../../../src/persuasion/receiver-weights.ts";
import { readAttributes } from "../../../src/scenarios/native/attributes.ts";
import {
  listNameFields,
  readAction,
  readNamedEntries,
  readNames,
  readTerms,
} from "../../../src/scenarios/native/persuasion-fields.ts";
import { readPreferences } from "../../../src/scenarios/native/preferences.ts";
import type { Profile } from "../../../src/scenarios/scenario.ts";
import { checkMarket } from "./check.ts";
import {
  type LibraryFrame,
  MARKET_LIMITS,
  type MarketScenario,
  type NegotiatorSpec,
  type PartnerSpec,
  type Service,
  STANDARD_FRAMES,
} from "./scenario.ts";

const KEYS = [
  "version",
  "name",
  "description",
  "days",
  "turnover",
  "constants",
  "desires",
  "frames",
  "actions",
  "services",
  "negotiator",
  "agents",
] as const;
const ACTION_KEYS = ["cost", "satisfies", "thwarts"] as const;
const AGENT_KEYS = ["desires", "abilities", "beliefs", "intentions"] as const;
const PARTNER_KEYS = [
  ...AGENT_KEYS,
  "type",
  "strategy",
  "profile",
  "joins",
  "leaves",
  "owes",
  "understands",
] as const;

type Fields<Keys extends readonly string[]> = Partial<Record<Keys[number], Field>>;

/** Reads the YAML or JSON format that docs/market.md describes. */
export function readMarket(file: SourceFile): MarketScenario {
  const root = parseField(file);
  const fields = root.getRecord(KEYS);
  if (fields.version && fields.version.getNumber() !== 1)
    fields.version.throwExpected("1, the format that this release reads");
  const services = readNamedEntries(fields.services ?? root.throwMissingKey("services"), readService);
  const agents = readNamedEntries(fields.agents ?? root.throwMissingKey("agents"), (name, field) => ({
    name,
    field,
  }));
  const negotiatorField = fields.negotiator ?? root.throwMissingKey("negotiator");
  const negotiatorEntry =
    agents.find(({ name }) => name === negotiatorField.getText()) ??
    negotiatorField.throwError(
      createUnknownNameError(
        "agent",
        negotiatorField.getText(),
        agents.map(({ name }) => name),
      ).message,
    );
  const partnerEntries = agents
    .filter((agent) => agent !== negotiatorEntry)
    .map(({ name, field }) => ({ name, ...field.getRecord(PARTNER_KEYS) }));
  if (partnerEntries.length === 0)
    negotiatorField.throwError('expected at least one other agent in "agents", got none');
  const constants = Object.entries(fields.constants?.getRecord(CONSTANT_NAMES) ?? {});
  const scenario = {
    name: fields.name?.getText() ?? getFileStem(file.name),
    days: fields.days ? readDays(fields.days) : { min: 6, max: 14 },
    turnover: fields.turnover?.getNumber() ?? 0,
    constants: Object.fromEntries(constants.map(([name, value]) => [name, value.getNumber()])),
    desires: readNames(fields.desires ?? root.throwMissingKey("desires")),
    frames: readNamedEntries(fields.frames, readFrame),
    actions: readNamedEntries(fields.actions, (name, field) =>
      readAction(name, field.getRecord(ACTION_KEYS)),
    ),
    services,
    negotiator: readNegotiator(negotiatorEntry.name, negotiatorEntry.field, services),
    partners: partnerEntries.map((partner) => readPartner(partner.name, partner)),
    debts: partnerEntries.flatMap(({ name, owes }) =>
      readNames(owes).map((service) => ({ debtor: name, service })),
    ),
  };
  return withErrorContext(file.name, () => checkMarket(scenario));
}

/** Reads a count or a day. Later validation checks the range, but cannot distinguish `1.000` from 1. */
function readCount(field: Field): number {
  assertUnambiguousPoints([field]);
  return field.getNumber();
}

function readDays(field: Field): MarketScenario["days"] {
  if (field.kind === "scalar") return { min: readCount(field), max: readCount(field) };
  const { min = field.throwMissingKey("min"), max = field.throwMissingKey("max") } = field.getRecord([
    "min",
    "max",
  ]);
  return { min: readCount(min), max: readCount(max) };
}

function readFrame(name: string, field: Field): LibraryFrame {
  const { parties, arguments: allowed } = field.getRecord(["parties", "arguments"]);
  const kinds = allowed?.getItems().map((item) => item.getKeyword("argument", ARGUMENTS));
  return { name, parties: parties?.getNumber() ?? 1, arguments: kinds ?? ARGUMENTS };
}

function readService(name: string, field: Field): Service {
  const fields = field.getRecord([...ACTION_KEYS, "frame", "attributes", "customer", "providers", "offered"]);
  const space = readAttributes(fields.attributes ?? field.throwMissingKey("attributes"));
  const [frame = STANDARD_FRAMES[0].name, ...fallbackFrames] = readNames(fields.frame);
  return {
    ...readAction(name, fields),
    frame,
    ...(fallbackFrames.length > 0 && { fallbackFrames }),
    attributes: space.axes.map(({ attribute }) => attribute),
    customer: readProfile("customer", fields.customer ?? field.throwMissingKey("customer"), space),
    providers: readNamedEntries(fields.providers ?? field.throwMissingKey("providers"), (role, profile) =>
      readProfile(role, profile, space),
    ),
    offered: fields.offered?.getItems().map((terms) => readTerms(terms, space)) ?? [],
  };
}

function readProfile(name: string, field: Field, space: OutcomeSpace): Profile {
  const {
    preferences,
    "walk-away": walkAway,
    discount,
  } = field.getRecord(["preferences", "walk-away", "discount"]);
  return {
    name,
    utility: readPreferences(preferences ?? field.throwMissingKey("preferences"), space),
    reservation: walkAway?.getNumberInRange(0, 1) ?? 0,
    discount: discount?.getNumberInRange(0.01, 1) ?? 1,
  };
}

/** Reads a desire. A scalar is the `worth` of a desire that never expires. */
function readDesire(name: string, field: Field): Desire {
  const {
    worth = field.throwMissingKey("worth"),
    from,
    until,
  } = field.kind === "scalar" ? { worth: field } : field.getRecord(["worth", "from", "until"]);
  return {
    name,
    worth: worth.getNumber(),
    from: from ? readCount(from) : 1,
    until: until ? readCount(until) : MARKET_LIMITS.days,
  };
}

function readTraits({ desires, abilities }: Fields<typeof AGENT_KEYS>): AgentTraits {
  return { desires: readNamedEntries(desires, readDesire), abilities: readNames(abilities) };
}

function readAgent(name: string, fields: Fields<typeof AGENT_KEYS>): BdiAgentSpec {
  const beliefs = readNamedEntries(fields.beliefs, (about, field) => ({
    about,
    ...readTraits(field.getRecord(["desires", "abilities"])),
  }));
  return { name, ...readTraits(fields), beliefs, intentions: readNames(fields.intentions) };
}

function readNegotiator(name: string, field: Field, services: readonly Service[]): NegotiatorSpec {
  const fields = field.getRecord([...AGENT_KEYS, "acquaintances", "plans"]);
  const agent = readAgent(name, fields);
  const intentions =
    fields.intentions || fields.plans ? agent.intentions : services.map((service) => service.name);
  return {
    ...agent,
    intentions,
    acquaintances: readNames(fields.acquaintances),
    ...(fields.plans && { plans: readNamedEntries(fields.plans, readPlan) }),
  };
}

function readPlan(name: string, field: Field): Plan {
  const {
    goal = field.throwMissingKey("goal"),
    steps = field.throwMissingKey("steps"),
    attempts,
    repeat,
  } = field.getRecord(["goal", "steps", "attempts", "repeat"]);
  return {
    name,
    goal: goal.getText(),
    steps: listNameFields(steps).map(readNames),
    attempts: attempts ? readCount(attempts) : 1,
    repeat: repeat?.getBoolean() ?? false,
  };
}

function readPartner(name: string, fields: Fields<typeof PARTNER_KEYS>): PartnerSpec {
  const { type, strategy, profile, joins, leaves, understands } = fields;
  return {
    ...readAgent(name, fields),
    type: type?.getKeyword("type", RECEIVER_TYPES) ?? "rational",
    strategy: strategy?.getText().toLowerCase() ?? "boulware",
    ...(profile && { profile: profile.getText() }),
    ...(understands && {
      understands: listNameFields(understands).map((item) => item.getKeyword("argument", ARGUMENTS)),
    }),
    joins: joins ? readCount(joins) : 1,
    ...(leaves && { leaves: readDeparture(leaves) }),
  };
}

function readDeparture(field: Field): PartnerSpec["leaves"] {
  const { day = field.throwMissingKey("day"), round } =
    field.kind === "scalar" ? { day: field } : field.getRecord(["day", "round"]);
  return { day: readCount(day), round: round ? readCount(round) : 0 };
}
