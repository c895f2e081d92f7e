// The reasoning of `authority`, on plain data.
import * as z from "zod/mini";
import { withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { ArgumentEvaluator, type AuthorityArgument } from "./model/arguments.ts";
import { Beliefs, type Interpretation, MAX_ARGUMENT_COUNT } from "./model/beliefs.ts";
import { formatIllocutionProse } from "./model/illocution-prose.ts";
import {
  convertToFormula,
  formatContent,
  formatIllocution,
  type Illocution,
  validateIllocution,
} from "./model/illocutions.ts";
import { Issues } from "./model/issues.ts";
import { Language } from "./model/language.ts";
import { Society, type SocietyDefinition } from "./model/society.ts";
import { parseIllocution } from "./model/syntax.ts";
import {
  APPEAL_FIELDS,
  KNOWLEDGE_SCHEMA,
  parseAppeal,
  SOCIETY_SCHEMA,
  type StatedAppeal,
} from "./plain-data.ts";

/** The agents of an organisation, and the relations between them. `measure` defaults to "minimum". */
export type PlainSociety = Omit<SocietyDefinition, "measure"> & Partial<Pick<SocietyDefinition, "measure">>;

/** An illocution's parts. Each is text in the paper's notation. */
export interface IllocutionDescription extends Pick<Illocution, "primitive" | "from" | "to" | "when"> {
  /** Of an offer, a request, an acceptance or a rejection. */
  readonly deal?: string;
  /** Of an appeal. */
  readonly claim?: string;
  readonly grounds?: string;
  /** Of a threat or a reward: if `condition` comes true, the speaker is bound to `act`. */
  readonly condition?: string;
  readonly act?: string;
  /** The whole illocution in canonical notation. */
  readonly text: string;
  /** The illocution in English, as its speaker would say it. */
  readonly sentence: string;
}

/** The agent that hears appeals. */
export interface AppealReceiver {
  readonly name: string;
  /** Facts, each with the agent that stated it. @defaultValue none */
  readonly knows?: readonly { readonly formula: string; readonly source: string }[];
  /** Strict rules, such as `time = T <- policy_time = T`. @defaultValue none */
  readonly rules?: readonly string[];
  /** A conservative agent also requires an appeal's support to outrank the agent. @defaultValue "open-minded" */
  readonly interpretation?: Interpretation;
}

export interface PlainArgument {
  readonly claim: string;
  readonly grounds: string;
  /** The agents that stated the grounds. */
  readonly support: readonly string[];
}

export interface AppealVerdict extends PlainArgument {
  readonly accepted: boolean;
  /** The receiver's undefeated arguments that conflicted with the appeal. */
  readonly conflicts: readonly PlainArgument[];
  /** Why the appeal was accepted or not, in one sentence. */
  readonly reason: string;
}

const AGENTS_SCHEMA = NAMES_SCHEMA.check(z.minLength(1));
const RECEIVER_SCHEMA = z.strictObject({
  name: z.string(),
  knows: z._default(KNOWLEDGE_SCHEMA.check(z.maxLength(MAX_ARGUMENT_COUNT)), []),
  rules: z._default(NAMES_SCHEMA, []),
  interpretation: z._default(z.enum(["open-minded", "conservative"]), "open-minded"),
});
const APPEALS_SCHEMA = z.array(z.strictObject({ speaker: z.string(), ...APPEAL_FIELDS }));

/**
 * Parses an illocution such as `threaten(a, b, not accept(b, a, price = 10), withdraw(a, b))`.
 * @throws InputError If `text` is not an illocution of the communication language among the agents of `society`.
 */
export function describeIllocution(society: PlainSociety, text: string): IllocutionDescription {
  const illocution = parseIllocution(parseWithSchema(z.string(), text, ["text"]));
  validateIllocution(illocution, createSociety(society));
  const { primitive, from, to, when } = illocution;
  return {
    primitive,
    from,
    to,
    ...(when !== undefined && { when }),
    ...formatParts(illocution),
    text: formatIllocution(illocution),
    sentence: formatIllocutionProse(illocution, undefined, [from]),
  };
}

/**
 * Compares the authority of two sets of agents, by the society's `measure`.
 * @returns Whether `first` is "higher" or "lower" than `second`, or "neither".
 */
export function compareAuthority(
  society: PlainSociety,
  first: readonly string[],
  second: readonly string[],
): "higher" | "lower" | "neither" {
  const graph = createSociety(society);
  for (const [name, agents] of Object.entries({ first, second }))
    for (const agent of parseWithSchema(AGENTS_SCHEMA, agents, [name]))
      withErrorContext(name, () => graph.validateAgent(agent));
  return graph.isOutranked(second, first) ? "higher" : graph.isOutranked(first, second) ? "lower" : "neither";
}

/**
 * Lets `receiver` hear `appeals` in order. Where arguments conflict, the one with the higher authority wins.
 * @returns A verdict for each appeal, and the undefeated arguments that the receiver holds afterwards.
 * @throws InputError If a formula or a rule is malformed, or names an agent that is not in `society`.
 */
export function interpretAppeals(
  society: PlainSociety,
  receiver: AppealReceiver,
  appeals: readonly (StatedAppeal & { readonly speaker: string })[],
): { verdicts: AppealVerdict[]; arguments: PlainArgument[] } {
  // No deal is negotiated, but an outcome space needs an attribute. No formula can name this one.
  const language = new Language(createSociety(society), new Issues([{ name: '"', type: "boolean" }]));
  const parsedReceiver = parseWithSchema(RECEIVER_SCHEMA, receiver, ["receiver"]);
  const initial = withErrorContext("receiver", () => createBeliefs(language, parsedReceiver));
  const { evaluator } = initial;
  let { beliefs } = initial;
  const verdicts = parseWithSchema(APPEALS_SCHEMA, appeals, ["appeals"]).map(
    (stated, index): AppealVerdict => {
      const appeal = withErrorContext(`appeals[${index}]`, () => {
        language.society.validateAgent(stated.speaker);
        const { claim, grounds } = parseAppeal(stated, language.issues, evaluator);
        return evaluator.getArgument(grounds, claim, stated.speaker);
      });
      const conflicts = beliefs.arguments.filter((argument) => argument.conflictsWith(appeal));
      const blocker = beliefs.findBlockingArgument(appeal);
      const isHeeded = beliefs.heedsAppeal(appeal, parsedReceiver.interpretation);
      beliefs = beliefs.applyAppeal(appeal, parsedReceiver.interpretation);
      const supportText = `Its support (${appeal.support.join(", ")})`;
      const reason = !isHeeded
        ? `${supportText} does not outrank ${parsedReceiver.name}, who is conservative.`
        : blocker !== undefined
          ? `${supportText} does not outrank that of ${formatContent(blocker.claim)} (${blocker.support.join(", ")}).`
          : conflicts.length === 0
            ? "No argument conflicts with it."
            : "No conflicting argument prevails against it.";
      const accepted = isHeeded && blocker === undefined;
      return { ...serializeArgument(appeal), accepted, conflicts: conflicts.map(serializeArgument), reason };
    },
  );
  return { verdicts, arguments: beliefs.arguments.map(serializeArgument) };
}

function createSociety(society: PlainSociety): Society {
  const definition = parseWithSchema(SOCIETY_SCHEMA, society, ["society"]);
  return withErrorContext("society", () => new Society(definition));
}

function createBeliefs(
  language: Language,
  { name, knows, rules }: z.output<typeof RECEIVER_SCHEMA>,
): { beliefs: Beliefs; evaluator: ArgumentEvaluator } {
  language.society.validateAgent(name);
  const statements = language.readKnowledge(knows);
  const evaluator = new ArgumentEvaluator(language.society, language.issues, statements);
  const facts = statements.map(({ content }) => evaluator.getArgument(content, content, name));
  const parsedRules = rules.map((rule) => language.readRule(rule));
  return { beliefs: Beliefs.createInitial(name, facts, parsedRules, evaluator), evaluator };
}

function formatParts(illocution: Illocution): Partial<IllocutionDescription> {
  if (illocution.primitive === "withdraw") return {};
  if (illocution.primitive === "appeal")
    return { claim: formatContent(illocution.claim), grounds: formatContent(illocution.grounds) };
  return "condition" in illocution
    ? { condition: formatContent(illocution.condition), act: formatContent(illocution.consequence) }
    : { deal: formatContent(convertToFormula(illocution.deal)) };
}

function serializeArgument({ claim, grounds, support }: AuthorityArgument): PlainArgument {
  return { claim: formatContent(claim), grounds: formatContent(grounds), support: [...support] };
}
