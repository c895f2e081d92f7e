import { formatValue, InputError } from "../../../src/errors.ts";
import { parseLiteral } from "../../../src/reasoning/logic/syntax.ts";
import {
  createConstant,
  getConstantText,
  getLeafTerms,
  type Literal,
  negateLiteral,
  type Rule,
  type Term,
} from "../../../src/reasoning/logic/terms.ts";
import {
  type Act,
  createNestingError,
  type Illocution,
  type IllocutionContent,
  MAX_NESTING_DEPTH,
  PARTICLES,
} from "./illocutions.ts";
import { createPreference, type Formula, RELATIONS } from "./sentences.ts";
import { parseKnownName } from "./society.ts";

/*
 * rule       = sentence "<-" formula
 * formula    = conjunct { "&" conjunct }
 * conjunct   = "true" | "..." | sentence
 * sentence   = [ "not" ] ( VALUE ( "=" | "<" | ">" ) VALUE | "pref(" formula "," formula ")" | LITERAL )
 * act        = [ "not" ] illocution
 * illocution = PARTICLE "(" AGENT "," AGENT { "," ( formula | act ) } [ "," TIME ] ")"
 *
 * Each level is split at its separators, and a remaining LITERAL is passed to `parseLiteral`.
 */

/** Maximum number of characters in one formula, rule or illocution. */
const MAX_TEXT_LENGTH = 10_000;

const NOT = /^not\b(?![-\p{L}])\s*(?=\S)/u;
const CALL = /^([\p{L}_]+)\s*\((.*)\)$/su;
const VARIABLE = /^\p{Lu}[\p{L}\p{N}_]*$/u;
const QUOTED = /^"(?:[^"\\]|\\.)*"$/;
const NUMBER = /^-?\d+(?:\.\d+)?$/;
/** Quoted text is matched as one token, so that delimiters inside quotation marks are skipped. */
const DELIMITERS = /"(?:[^"\\]|\\.)*"|<-(?!\d)|["(),&=<>]/gs;

/** Parses a formula without variables. */
export function parseFormula(text: string): Formula {
  return parseConjunction(text, 1).map(assertGround);
}

/** Parses a strict rule, `sentence <- formula`. */
export function parseRule(text: string): Rule {
  const parts = splitTopLevel(text, "<-");
  if (parts.length !== 2) throw new InputError(`expected one "<-" in the rule ${formatValue(text)}`);
  return { head: parseSentence(parts[0], 1), body: parseConjunction(parts[1], 1), defeasible: false };
}

/** Parses the paper's notation, such as `offer(dd, sd, time = 24 & price = 10)`. */
export function parseIllocution(text: string): Illocution {
  return parseNestedIllocution(text.trim(), 1, "you");
}

/** Parses an optionally negated illocution, replacing the agent name `you` with `hearer`. */
export function parseAct(text: string, hearer = "you"): Act {
  return parseNestedAct(text.trim(), 1, hearer);
}

/** Parses an appeal's claim or grounds: a formula, or an optionally negated illocution. */
export function parseContent(text: string): IllocutionContent {
  return isActText(text.trim()) ? parseAct(text) : parseFormula(text);
}

function parseNestedAct(text: string, depth: number, hearer: string): Act {
  return { negated: NOT.test(text), illocution: parseNestedIllocution(text.replace(NOT, ""), depth, hearer) };
}

function parseNestedIllocution(text: string, depth: number, hearer: string): Illocution {
  if (depth > MAX_NESTING_DEPTH) throw createNestingError();
  const call = CALL.exec(text);
  if (call === null)
    throw new InputError(`expected an illocution such as "withdraw(a, b)", got ${formatValue(text)}`);
  const primitive = parseKnownName("particle", call[1].toLowerCase(), PARTICLES);
  const parts = splitTopLevel(call[2], ",");
  const hasTwoContents = primitive === "appeal" || primitive === "threaten" || primitive === "reward";
  const argumentCount = primitive === "withdraw" ? 2 : hasTwoContents ? 4 : 3;
  if (parts.length < argumentCount || parts.length > argumentCount + 1 || parts.includes(""))
    throw new InputError(
      `${primitive} takes ${argumentCount} arguments and an optional time stamp, got ${formatValue(text)}`,
    );
  const [from, to] = parts.map((agent) => (agent === "you" ? hearer : agent));
  const header = parts.length > argumentCount ? { from, to, when: parts[argumentCount] } : { from, to };
  const parseActPart = (part: string): Act => parseNestedAct(part, depth + 1, hearer);
  const parseContentPart = (part: string): IllocutionContent =>
    isActText(part) ? parseActPart(part) : parseFormula(part);

  if (primitive === "withdraw") return { primitive, ...header };
  if (!hasTwoContents) return { primitive, ...header, deal: parseFormula(parts[2]) };
  return primitive === "appeal"
    ? { primitive, ...header, claim: parseContentPart(parts[2]), grounds: parseContentPart(parts[3]) }
    : { primitive, ...header, condition: parseActPart(parts[2]), consequence: parseActPart(parts[3]) };
}

function isActText(text: string): boolean {
  const name = CALL.exec(text.replace(NOT, ""))?.[1].toLowerCase();
  return PARTICLES.some((particle) => particle === name);
}

function parseConjunction(text: string, depth: number): Formula {
  const conjuncts = splitTopLevel(text, "&").filter((part) => part !== "true" && part !== "...");
  return conjuncts.map((part) => parseSentence(part, depth));
}

function parseSentence(text: string, depth: number): Literal {
  if (depth > MAX_NESTING_DEPTH)
    throw new InputError(`a sentence may nest at most ${MAX_NESTING_DEPTH} deep`);
  if (text === "") throw new InputError("expected a sentence, got empty text");
  if (splitTopLevel(text, "&").length > 1)
    throw new InputError(`expected one sentence, got ${formatValue(text)}`);
  if (NOT.test(text)) return negateLiteral(parseSentence(text.replace(NOT, ""), depth + 1));
  for (const [operator, predicate] of Object.entries(RELATIONS)) {
    const sides = splitTopLevel(text, operator);
    if (sides.length === 2)
      return { negated: false, predicate, args: sides.map((side) => parseOperand(side, text)) };
  }
  if (text.startsWith("(") && text.endsWith(")")) return parseSentence(text.slice(1, -1).trim(), depth + 1);
  const call = CALL.exec(text);
  if (call?.[1].toLowerCase() !== "pref") return parseLiteral(text);
  const [better, worse, ...extraOperands] = splitTopLevel(call[2], ",").map((side) =>
    parseConjunction(side, depth + 1),
  );
  if (worse === undefined || extraOperands.length > 0)
    throw new InputError(`pref takes two formulas, got ${formatValue(text)}`);
  return createPreference(better, worse);
}

/** Parses one side of a comparison. Unlike a literal's terms, values such as `24h` or `3 months` need no quotes. */
function parseOperand(text: string, comparison: string): Term {
  const term = { name: text, variable: VARIABLE.test(text), args: [] };
  if (term.variable) return term;
  if (QUOTED.test(text)) return createConstant(getConstantText(term).normalize());
  if (text === "" || /["(),=<>]/.test(text))
    throw new InputError(
      `expected a name, then "=", "<" or ">", then a value, got ${formatValue(comparison)}`,
    );
  return createConstant(NUMBER.test(text) ? String(Number(text)) : text.normalize());
}

function assertGround(sentence: Literal): Literal {
  const variable = getLeafTerms(sentence).find((leaf) => leaf.variable);
  if (variable === undefined) return sentence;
  throw new InputError(
    `${variable.name} starts with a capital, so is parsed as a variable, which only a rule may contain; write "${variable.name}" in quotation marks`,
  );
}

/** Splits `text` at each `separator` outside brackets and quotation marks. */
function splitTopLevel(text: string, separator: string): string[] {
  if (text.length > MAX_TEXT_LENGTH)
    throw new InputError(
      `${formatValue(text)} is longer than ${MAX_TEXT_LENGTH.toLocaleString("en")} characters`,
    );
  const parts: string[] = [];
  let start = 0;
  let depth = 0;
  for (const { 0: delimiter, index } of text.matchAll(DELIMITERS)) {
    if (delimiter === '"') throw new InputError(`a quotation mark is never closed in ${formatValue(text)}`);
    depth += Number(delimiter === "(") - Number(delimiter === ")");
    if (depth < 0) break;
    if (depth > 0 || delimiter !== separator) continue;
    parts.push(text.slice(start, index).trim());
    start = index + delimiter.length;
  }
  if (depth !== 0) throw new InputError(`the brackets do not match in ${formatValue(text)}`);
  return [...parts, text.slice(start).trim()];
}
