import { formatValue, InputError } from "../../../src/errors.ts";
import { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  createEquality,
  type Formula,
  formatFormula,
  formatSentence,
  isComparison,
  isOpen,
} from "./sentences.ts";
import { parseKnownName, type Society } from "./society.ts";

/** The particles of the communication language CL: five for negotiation and three for persuasion. */
export const PARTICLES = [
  "offer",
  "request",
  "accept",
  "reject",
  "withdraw",
  "appeal",
  "threaten",
  "reward",
] as const;

/** Maximum nesting depth of illocutions, counting the outermost. */
export const MAX_NESTING_DEPTH = 8;

/** A complete deal, or comparisons of issues with values. Omitted issues keep their last proposed values. */
export type Deal = Outcome | Formula;

interface IllocutionHeader {
  readonly from: string;
  readonly to: string;
  /** The time stamp, such as `before` or `future`. The time of an uttered illocution is its index in the thread. */
  readonly when?: string;
}

export interface DealIllocution extends IllocutionHeader {
  readonly primitive: "offer" | "request" | "accept" | "reject";
  readonly deal: Deal;
}

export interface Withdrawal extends IllocutionHeader {
  readonly primitive: "withdraw";
}

/** Asks the hearer to add `claim` to the hearer's theory, with `grounds` as the argument. */
export interface Appeal extends IllocutionHeader {
  readonly primitive: "appeal";
  readonly claim: IllocutionContent;
  readonly grounds: IllocutionContent;
  /** The accompanying proposal. If omitted, the appeal proposes the values in `claim`. */
  readonly deal?: Deal;
}

/** A threat or a reward: if `condition` comes true, the speaker is bound to `consequence`. */
export interface Conditional extends IllocutionHeader {
  readonly primitive: "threaten" | "reward";
  readonly condition: Act;
  readonly consequence: Act;
}

export type Illocution = DealIllocution | Withdrawal | Appeal | Conditional;

/** The proposition that `illocution` is uttered or, if `negated`, is not uttered. */
export interface Act {
  readonly negated: boolean;
  readonly illocution: Illocution;
}

export type IllocutionContent = Formula | Act;

/** Returns whether `content` is an act, as opposed to a formula or an outcome. */
export function isAct(content: IllocutionContent | Outcome): content is Act {
  return "illocution" in content;
}

/** Converts `deal` to a formula. An outcome becomes one equality per issue. */
export function convertToFormula(deal: Deal): Formula {
  if (!(deal instanceof Outcome)) return deal;
  return Object.entries(deal.toJSON()).map(([issue, value]) => createEquality(issue, value));
}

/** Returns the contents of `illocution`, in the order of the written notation. */
export function getIllocutionParts(illocution: Illocution): (IllocutionContent | Outcome)[] {
  switch (illocution.primitive) {
    case "withdraw":
      return [];
    case "appeal":
      return [illocution.claim, illocution.grounds];
    case "threaten":
    case "reward":
      return [illocution.condition, illocution.consequence];
    default:
      return [illocution.deal];
  }
}

/** Creates the error for an illocution that exceeds `MAX_NESTING_DEPTH`. */
export function createNestingError(): InputError {
  return new InputError(`illocutions may nest at most ${MAX_NESTING_DEPTH} deep`);
}

/** Throws an `InputError` unless `illocution` is in CL (Definition 1). */
export function validateIllocution(illocution: Illocution, society: Society, depth = 1): void {
  if (depth > MAX_NESTING_DEPTH) throw createNestingError();
  // A JavaScript negotiator can send any value, so the static types are checked again at run time.
  const primitive = parseKnownName("particle", String(illocution?.primitive), PARTICLES);
  society.validateAgent(String(illocution.from));
  society.validateAgent(String(illocution.to));
  if (illocution.from === illocution.to)
    throw new InputError(
      `"from" and "to" must be different agents, got ${formatValue(illocution.from)} for both`,
    );
  const isConditional = primitive === "threaten" || primitive === "reward";
  const hasDealContent = !isConditional && primitive !== "appeal";
  for (const part of getIllocutionParts(illocution)) {
    if (hasDealContent) validateDeal(part, primitive);
    else if (typeof part === "object" && part !== null && isAct(part))
      validateIllocution(part.illocution, society, depth + 1);
    else if (isConditional || !isFormula(part))
      throw new InputError(`${primitive} needs two illocutions${isConditional ? "" : " or formulas"}`);
  }
  if (illocution.primitive === "appeal" && illocution.deal !== undefined)
    validateDeal(illocution.deal, primitive);
}

function validateDeal(deal: unknown, primitive: string): void {
  if (deal instanceof Outcome) return;
  if (!isFormula(deal)) throw new InputError(`${primitive} needs a deal`);
  for (const sentence of deal) {
    if (!isComparison(sentence))
      throw new InputError(
        `a deal must compare issues with values, got ${formatValue(formatSentence(sentence))}`,
      );
    if (isOpen(sentence) && primitive !== "request")
      throw new InputError(
        `only a request may leave a value open, got ${formatValue(formatSentence(sentence))}`,
      );
  }
}

function isFormula(part: unknown): part is Formula {
  return Array.isArray(part) && part.every((sentence) => Array.isArray(sentence?.args));
}

/** Formats `illocution` in the paper's notation, which `parseIllocution` reads. */
export function formatIllocution(illocution: Illocution): string {
  const { primitive, from, to, when } = illocution;
  const parts = getIllocutionParts(illocution).map((part) => {
    if (isAct(part)) return formatContent(part);
    const formula = convertToFormula(part);
    return formula.length === 0 && primitive !== "appeal" ? "..." : formatFormula(formula);
  });
  return `${primitive}(${[from, to, ...parts, ...(when === undefined ? [] : [when])].join(", ")})`;
}

const contentTextCache = new WeakMap<IllocutionContent, string>();

/** Formats `content`. The text is cached because the same grounds and consequences recur in many sessions. */
export function formatContent(content: IllocutionContent): string {
  let text = contentTextCache.get(content);
  if (text === undefined) {
    text = isAct(content)
      ? (content.negated ? "not " : "") + formatIllocution(content.illocution)
      : formatFormula(content);
    contentTextCache.set(content, text);
  }
  return text;
}

/** Returns whether two contents have the same written form. */
export function areContentsEqual(first: IllocutionContent, second: IllocutionContent): boolean {
  return first === second || formatContent(first) === formatContent(second);
}
