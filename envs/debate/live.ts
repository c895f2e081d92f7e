import * as z from "zod/mini";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { COUNTS_SCHEMA, NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import type { Argument } from "../../src/reasoning/delp/strict-knowledge.ts";
import { parseLiteral, parseRule } from "../../src/reasoning/logic/syntax.ts";
import { formatRule } from "../../src/reasoning/logic/terms.ts";
import {
  createMessageSchema,
  EMPTY_MESSAGE_SCHEMA,
  PARTIES_SCHEMA,
  TEXT_SCHEMA,
  TEXTS_SCHEMA,
} from "../core/dialogue-schemas.ts";
import { defineDialogueAdapter, type PlainMessage } from "../core/live-dialogue.ts";
import { createDebateCodec } from "./codec.ts";
import { DebateGame } from "./game.ts";
import { BOTH_PARTIES, ClauseOwnership, NO_PARTIES } from "./model/clause-ownership.ts";
import type { CompiledDebate } from "./model/compiled-debate.ts";
import type { DebateState } from "./model/debate-state.ts";
import { CONCESSIONS, type DebateMessage } from "./model/frame.ts";
import { PROTOCOL_SETTINGS } from "./model/protocols.ts";
import { type Debater, type DebateScenario, OPPONENT, PROPONENT } from "./model/scenario.ts";

const DEBATER_SCHEMA = z.object({ name: z.string(), criteria: NAMES_SCHEMA, rules: NAMES_SCHEMA });
const SCENARIO_SCHEMA = z.object({
  name: z.string(),
  claim: z.string(),
  protocol: z.object({
    criteria: z.enum(PROTOCOL_SETTINGS.criteria),
    knowledge: z.enum(PROTOCOL_SETTINGS.knowledge),
    trust: z.enum(PROTOCOL_SETTINGS.trust),
  }),
  judge: z.string(),
  cost: z.number(),
  shared: NAMES_SCHEMA,
  debaters: z.tuple([DEBATER_SCHEMA, DEBATER_SCHEMA]),
});

const ARGUMENT_FIELDS = {
  rules: TEXTS_SCHEMA,
  instances: z.optional(TEXTS_SCHEMA),
  indices: z.optional(COUNTS_SCHEMA),
};
const ASSERT_SCHEMA = createMessageSchema({ conclusion: z.optional(TEXT_SCHEMA), ...ARGUMENT_FIELDS });
const REBUT_SCHEMA = createMessageSchema({ target: z.int(), conclusion: TEXT_SCHEMA, ...ARGUMENT_FIELDS });

interface StatedArgument {
  readonly target?: number;
  readonly conclusion?: string;
  /** The rules as their owner wrote them, with variables. */
  readonly rules: readonly string[];
  /** The ground rules. Needed only if `rules` yield several arguments for `conclusion`. */
  readonly instances?: readonly string[];
  /** The index of each rule among the public rules, in the scenario's order. That order breaks ties between moves. */
  readonly indices?: readonly number[];
}

export const DEBATE_ADAPTER = defineDialogueAdapter<DebateScenario, DebateGame, DebateMessage>(
  {
    name: "debate",
    fallbackName: "discreet",
    createCodec: createDebateCodec,
  },
  {
    listParties: (scenario) =>
      parseWithSchema(z.object({ debaters: PARTIES_SCHEMA }), scenario).debaters.map(({ name }) => name),

    // The protocol's setup can drop a rule of the agent, or make a rule of the counterpart public.
    extractSide(input, side) {
      const scenario = parseWithSchema(SCENARIO_SCHEMA, input);
      const ownership = new ClauseOwnership(scenario);
      if (scenario.protocol.trust === "adversary") ownership.discloseStrictRules();
      const { program, owners } = ownership;
      const ownersByRule = new Map(
        program.clauses.map((clause, index) => [formatRule(clause), owners[index]]),
      );
      return mapRules(scenario, (rules, party) =>
        normalizeRules(rules, "rules").filter((rule) =>
          party === side ? ownersByRule.get(rule) !== NO_PARTIES : ownersByRule.get(rule) === BOTH_PARTIES,
        ),
      );
    },

    createGame: (scenario, _side, rounds) => new DebateGame(scenario, rounds, undefined, { isPartial: true }),

    addDisclosures(scenario, message, { debate }, side) {
      const stated = parseStatedArgument(message);
      const publicRules = listPublicRules(debate);
      const newRules = stated?.rules.filter((rule) => !publicRules.includes(rule)) ?? [];
      if (stated === undefined || newRules.length === 0) return scenario;
      const { knowledge, trust } = scenario.protocol;
      const strictRule = newRules.find((rule) => !parseRule(rule).defeasible);
      if (strictRule !== undefined && (knowledge === "shared" || trust === "adversary"))
        throw new InputError(
          `${formatValue(strictRule)} is not shared, and the protocol allows no private fact or strict rule`,
        );
      const extended = mapRules(scenario, (rules, party) =>
        party === side ? rules : insertRules(rules, publicRules, stated),
      );
      // Validated without the agent's rules, so that an error cannot quote one.
      new ClauseOwnership(mapRules(extended, (rules, party) => (party === side ? [] : rules)));
      return extended;
    },

    parseMessage(message, { debate, frame, session }) {
      const stated = parseStatedArgument(message);
      if (stated === undefined) return CONCESSIONS[session.toMove];
      const argument = findArgument(debate.compiled, stated.conclusion ?? (frame.object as string), stated);
      const { target } = stated;
      return target === undefined
        ? { primitive: "Assert", argument }
        : { primitive: "Rebut", argument, target };
    },

    formatMessage(move, { debate }) {
      if (!("argument" in move)) return { primitive: move.primitive };
      const { rules, instances } = listRules(debate.compiled, move.argument);
      const publicRules = listPublicRules(debate);
      return {
        primitive: move.primitive,
        ...(move.primitive === "Rebut" && { target: move.target }),
        conclusion: debate.compiled.program.vocabulary.formatLiteral(move.argument.conclusion),
        rules,
        ...(instances.join() !== rules.join() && { instances }),
        indices: rules.map((rule) => publicRules.indexOf(rule)),
      };
    },
  },
);

/** Lists the rules that both sides know by now, in the scenario's order. */
function listPublicRules(debate: DebateState): string[] {
  return debate.compiled.program.clauses
    .filter((_, clause) => debate.knowsClause(PROPONENT, clause) && debate.knowsClause(OPPONENT, clause))
    .map(formatRule);
}

/** Adds the new rules of an argument to `senderRules`: at their `indices` in `publicRules`, or else at the end. */
function insertRules(
  senderRules: readonly string[],
  publicRules: readonly string[],
  { rules, indices = [] }: StatedArgument,
): string[] {
  const [extendedSenderRules, extendedPublicRules] = [[...senderRules], [...publicRules]];
  const newRules = rules
    .map((rule, i) => ({ rule, index: indices[i] ?? Number.MAX_SAFE_INTEGER }))
    .filter(({ rule }) => !publicRules.includes(rule));
  for (const { rule, index } of newRules.sort((first, second) => first.index - second.index)) {
    const successorIndex = extendedSenderRules.indexOf(extendedPublicRules[index]);
    extendedSenderRules.splice(successorIndex < 0 ? extendedSenderRules.length : successorIndex, 0, rule);
    extendedPublicRules.splice(index, 0, rule);
  }
  return extendedSenderRules;
}

function mapRules(
  scenario: DebateScenario,
  getRules: (rules: readonly string[], party: number) => readonly string[],
): DebateScenario {
  const [proponent, opponent] = scenario.debaters.map(
    (debater, party): Debater => ({ ...debater, rules: getRules(debater.rules, party) }),
  );
  return { ...scenario, debaters: [proponent, opponent] };
}

function normalizeRules(rules: readonly string[], field: string): string[] {
  return [
    ...new Set(
      rules.map((rule, index) => withErrorContext(`${field}[${index}]`, () => formatRule(parseRule(rule)))),
    ),
  ];
}

/** Returns the argument of `message` with its rules in canonical form, or `undefined` for a concession. */
function parseStatedArgument(message: PlainMessage): StatedArgument | undefined {
  if (message.primitive !== "Assert" && message.primitive !== "Rebut") {
    parseWithSchema(EMPTY_MESSAGE_SCHEMA, message);
    return undefined;
  }
  const stated = parseWithSchema(message.primitive === "Assert" ? ASSERT_SCHEMA : REBUT_SCHEMA, message);
  const instances = stated.instances && normalizeRules(stated.instances, "instances");
  return { ...stated, rules: normalizeRules(stated.rules, "rules"), instances };
}

function listRules(
  { program }: CompiledDebate,
  { rules }: Argument,
): { rules: string[]; instances: string[] } {
  return {
    rules: [
      ...new Set(rules.map((rule) => formatRule(program.clauses[program.instances[rule].sourceIndex]))),
    ],
    instances: rules.map((rule) => program.formatRuleInstance(rule)),
  };
}

/** Finds the argument that consists of the stated rules. Public facts and strict rules may be listed or left out. */
function findArgument(compiled: CompiledDebate, conclusion: string, stated: StatedArgument): Argument {
  const { program, owners, dialectic, budget } = compiled;
  const publicRules = program.clauses.filter(
    ({ defeasible }, index) => !defeasible && owners[index] === BOTH_PARTIES,
  );
  const publicTexts = publicRules.map(formatRule);
  const citedRules = new Set(stated.rules.filter((rule) => !publicTexts.includes(rule)));
  const conclusionId = program.vocabulary.findId(
    withErrorContext("conclusion", () => parseLiteral(conclusion)),
  );
  budget.reset();
  const argument = (conclusionId === undefined ? [] : dialectic.getArguments(conclusionId)).find(
    (candidate) => {
      const { rules, instances } = listRules(compiled, candidate);
      return (
        rules.length === citedRules.size &&
        rules.every((rule) => citedRules.has(rule)) &&
        instances.every((instance) => stated.instances?.includes(instance) ?? true)
      );
    },
  );
  if (argument !== undefined) return argument;
  throw new InputError(
    `rules must be a minimal, consistent set that derives ${formatValue(conclusion)}, got ${formatValue(stated.rules)}`,
  );
}
