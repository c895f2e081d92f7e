// A recursive-descent parser. No library reads unquoted names with spaces, which need the scenario's attributes.
import { createUnknownNameError, formatValue, InputError } from "../../errors.ts";
import { LIMITS } from "../../limits.ts";
import type { Attribute } from "../../outcomes/attribute.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import { parseDecimal } from "../../parsing/decimal.ts";
import {
  formatDotGroupedError,
  formatSplitNumberError,
  hasAmbiguousPoint,
  NUMBER_FORMAT_HINT,
} from "../../parsing/separators.ts";
import type { Expression, Operator, Variable } from "./expression.ts";
import { Scanner } from "./scanner.ts";

/** A number that a formula refers to by name, or the numbers that an attribute stands for. */
export interface NamedValue {
  readonly name: string;
  /** A constant's value. */
  readonly value?: number;
  /** The number for each choice, in order, or for false and true. */
  readonly table?: readonly number[];
  /** The number for an omitted optional attribute. */
  readonly absent?: number;
}

const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?/iy;
const GROUPED_NUMBER = /\d[\d.]*(?:,\d[\d.]*)+/y;
const FUNCTION_NAME = /[a-z]+(?=\s*\()/iy;
const SUM_OPERATOR = /[-+−–]/y;
const PRODUCT_OPERATOR = /\*(?!\*)|[/×÷]/y;
const POWER_OPERATOR = /\^|\*\*/y;
const EQUALITY_OPERATOR = /==?|!=|<>|≠/y;
const COMPARISON_OPERATOR = /==?|!=|<>|[<>]=?|[≠≤≥]/y;
const [OR, AND, NOT] = ["or", "and", "not"].map((word) => new RegExp(`${word}(?![\\p{L}\\p{N}_])`, "iuy"));
const OPERATOR_SPELLINGS: Readonly<Record<string, Operator>> = {
  "−": "-",
  "–": "-",
  "×": "*",
  "÷": "/",
  "**": "^",
  "==": "=",
  "<>": "!=",
  "≠": "!=",
  "≤": "<=",
  "≥": ">=",
};
const FUNCTIONS = ["if", "present", "min", "max", "abs", "floor", "ceil", "round", "sqrt", "exp", "ln"];
const BOOLEAN_NAMES = ["false", "true", "no", "yes"];
const [FALSE, TRUE] = [0, 1].map(createConstant);

/** Parses `formula` over the attributes of `space`. Throws an `InputError` that names the character and the cause. */
export function parseFormula(
  formula: string,
  space: OutcomeSpace,
  values: readonly NamedValue[],
): Expression {
  if (formula.length > LIMITS.utilityFormulaLength) {
    throw new InputError(
      `expected a formula of at most ${LIMITS.utilityFormulaLength} characters, got ${formula.length}`,
    );
  }
  return new Parser(formula, space, values).parseAll();
}

class Parser {
  private readonly scanner: Scanner;
  private readonly attributes: readonly Attribute[];
  private readonly values: readonly NamedValue[];
  /** The attributes' names, followed by those of `values`. */
  private readonly names: readonly string[];
  /** Maps each expression that may serve as a condition to its form with the values 0 and 1. */
  private readonly conditions = new Map<Expression, Expression>();
  private readonly decimals: { readonly text: string; readonly offset: number }[] = [];
  private readonly usedValues = new Set<NamedValue | undefined>();
  private depth = 0;

  constructor(formula: string, space: OutcomeSpace, values: readonly NamedValue[]) {
    this.scanner = new Scanner(formula.normalize().replace(/\s/g, " "));
    this.attributes = space.axes.map(({ attribute }) => attribute);
    this.values = values;
    this.names = [...this.attributes, ...values].map(({ name }) => name.normalize());
  }

  parseAll(): Expression {
    const { scanner, decimals } = this;
    // Spreadsheets start a formula with "=".
    scanner.skipSymbol("=");
    const expression = this.parseDisjunction();
    if (!scanner.isAtEnd) this.throwExpectedOperator("an operator");
    if (decimals.length > 0 && decimals.every(({ text }) => hasAmbiguousPoint(text)))
      scanner.throwError(formatDotGroupedError(decimals[0].text), decimals[0].offset);
    // An unused value is usually a misspelt one, and the formula then runs on another number.
    const unused = this.values.find((value) => !this.usedValues.has(value));
    if (unused) throw new InputError(`the formula does not use the value ${formatValue(unused.name)}`);
    return expression;
  }

  private parseDisjunction(): Expression {
    return this.parseConnective(OR, () => this.parseConnective(AND, () => this.parseNegation()));
  }

  /** Parses operands that `connective` joins. The right operand is evaluated only if it decides the result. */
  private parseConnective(connective: RegExp, parseOperand: () => Expression): Expression {
    const { offset } = this.scanner;
    let result = parseOperand();
    while (this.scanner.readPattern(connective)) {
      const condition = this.toCondition(result, offset);
      const right = this.parseCondition(parseOperand);
      const [ifTrue, ifFalse] = connective === OR ? [TRUE, right] : [right, FALSE];
      result = this.markCondition({ kind: "conditional", condition, ifTrue, ifFalse });
    }
    return result;
  }

  private parseNegation(): Expression {
    const { scanner } = this;
    const { offset } = scanner;
    const isName = scanner.readName(this.names) >= 0;
    scanner.offset = offset;
    if (isName || !scanner.readPattern(NOT)) return this.parseComparison();
    const condition = this.parseNested(() => this.parseCondition(() => this.parseNegation()));
    return this.markCondition({ kind: "conditional", condition, ifTrue: FALSE, ifFalse: TRUE });
  }

  private parseComparison(): Expression {
    const comparison = this.parseChoiceTest();
    const left = comparison ?? this.parseSum();
    const result = comparison ?? this.parseOperation(left, COMPARISON_OPERATOR, () => this.parseSum());
    if (result === undefined) return left;
    if (this.scanner.peekPattern(COMPARISON_OPERATOR))
      this.scanner.throwError('comparisons cannot be chained; join them with "and"');
    return this.markCondition(result);
  }

  /** Parses a test such as `support = premium`, if one is next. An absent attribute equals no choice. */
  private parseChoiceTest(): Expression | undefined {
    const { scanner } = this;
    const { offset } = scanner;
    const attributeIndex = scanner.readName(this.names);
    const attribute: Attribute | undefined = this.attributes[attributeIndex];
    const symbol = attribute && !("min" in attribute) && scanner.readPattern(EQUALITY_OPERATOR);
    if (!attribute || !symbol) {
      scanner.offset = offset;
      return undefined;
    }
    const isChoice = attribute.type === "choice";
    const choices = isChoice ? attribute.choices.map((choice) => choice.normalize()) : BOOLEAN_NAMES;
    const choiceIndex = scanner.readName(choices);
    if (choiceIndex < 0)
      this.throwUnknownName("choice", choices, `a choice of ${formatValue(attribute.name)}`);
    const codeCount = isChoice ? choices.length : 2;
    const isNegated = symbol[0] !== "=";
    const table = Array.from({ length: codeCount }, (_, code) =>
      Number((code === choiceIndex % codeCount) !== isNegated),
    );
    return { kind: "variable", attributeIndex, table, absent: Number(isNegated), offset };
  }

  private parseSum(): Expression {
    return this.parseChain(SUM_OPERATOR, () => this.parseChain(PRODUCT_OPERATOR, () => this.parseSigned()));
  }

  private parseChain(pattern: RegExp, parseOperand: () => Expression): Expression {
    for (let left = parseOperand(); ;) {
      const operation = this.parseOperation(left, pattern, parseOperand);
      if (operation === undefined) return left;
      left = operation;
    }
  }

  private parseSigned(): Expression {
    const parseOperand = (): Expression => this.parseNested(() => this.parseSigned());
    const signed = this.parseOperation(FALSE, SUM_OPERATOR, parseOperand);
    if (signed) return signed;
    const base = this.parsePrimary();
    return this.parseOperation(base, POWER_OPERATOR, parseOperand) ?? base;
  }

  /** Parses an operator that matches `pattern` and its right operand, if they are next. */
  private parseOperation(
    left: Expression,
    pattern: RegExp,
    parseOperand: () => Expression,
  ): Expression | undefined {
    const { offset } = this.scanner;
    const symbol = this.scanner.readPattern(pattern);
    if (symbol === undefined) return undefined;
    const operator = OPERATOR_SPELLINGS[symbol] ?? (symbol as Operator);
    return { kind: "operation", operator, left, right: parseOperand(), offset };
  }

  private parsePrimary(): Expression {
    const { scanner } = this;
    const { offset } = scanner;
    const functionName = scanner.peekPattern(FUNCTION_NAME);
    const isFunction = FUNCTIONS.includes(functionName?.toLowerCase() ?? "");
    const number = scanner.peekPattern(NUMBER);
    const nameIndex = scanner.readName(this.names, (isFunction ? functionName : number)?.length);
    if (nameIndex >= 0) return this.createReference(nameIndex, offset);
    if (number) return this.parseNumber(number);
    if (functionName && !isFunction)
      scanner.throwError(createUnknownNameError("function", functionName, FUNCTIONS));
    scanner.readPattern(FUNCTION_NAME);
    if (!scanner.skipSymbol("(")) this.throwUnknownName("attribute", this.names, 'a number, a name or "("');
    const result = this.parseNested(() =>
      functionName ? this.parseArguments(functionName.toLowerCase(), offset) : this.parseDisjunction(),
    );
    if (!scanner.skipSymbol(")")) this.throwExpectedOperator('an operator or ")"');
    return result;
  }

  private parseNumber(text: string): Expression {
    const { scanner } = this;
    const grouped = scanner.peekPattern(GROUPED_NUMBER);
    if (grouped) scanner.throwError(formatSplitNumberError(grouped));
    const value = parseDecimal(text) ?? scanner.throwExpected("a finite number");
    if (text.includes(".")) this.decimals.push({ text, offset: scanner.offset });
    scanner.skipSymbol(text);
    return createConstant(scanner.skipSymbol("%") ? value / 100 : value);
  }

  private parseArguments(name: string, offset: number): Expression {
    const { scanner } = this;
    if (name === "present") return this.parsePresenceTest();
    const parseArgument = (): Expression => this.parseDisjunction();
    const operands = [name === "if" ? this.parseCondition(parseArgument) : parseArgument()];
    while (scanner.skipSymbol(",")) operands.push(parseArgument());
    if (!scanner.peekPattern(/\)/y)) this.throwExpectedOperator('an operator, "," or ")"');
    const isVariadic = name === "min" || name === "max";
    const expectedCount = name === "if" ? 3 : isVariadic ? 2 : 1;
    if (isVariadic ? operands.length < expectedCount : operands.length !== expectedCount) {
      const expectation = `${isVariadic ? "at least " : ""}${expectedCount} argument${expectedCount > 1 ? "s" : ""}`;
      scanner.throwError(`${name} takes ${expectation}, got ${operands.length}`, offset);
    }
    if (name === "if")
      return { kind: "conditional", condition: operands[0], ifTrue: operands[1], ifFalse: operands[2] };
    const operator = name as Operator;
    return (isVariadic ? operands : [...operands, FALSE]).reduce(
      (left, right): Expression => ({ kind: "operation", operator, left, right, offset }),
    );
  }

  private parsePresenceTest(): Expression {
    const { offset } = this.scanner;
    const names = this.names.slice(0, this.attributes.length);
    const attributeIndex = this.scanner.readName(names);
    if (attributeIndex < 0) this.throwUnknownName("attribute", names, "an attribute");
    const left: Variable = { kind: "variable", attributeIndex, absent: -Number.MAX_VALUE, offset };
    const right = createConstant(left.absent);
    return this.markCondition({ kind: "operation", operator: ">", left, right, offset });
  }

  private createReference(nameIndex: number, offset: number): Expression {
    const namedValue = this.values.find(({ name }) => name.normalize() === this.names[nameIndex]);
    const { table, absent, value } = namedValue ?? {};
    this.usedValues.add(namedValue);
    const attribute: Attribute | undefined = this.attributes[nameIndex];
    if (attribute === undefined) return createConstant(value ?? Number.NaN);
    const variable: Variable = { kind: "variable", attributeIndex: nameIndex, absent: absent ?? 0, offset };
    // 0 would often be the best price or delay, so an omitted number has no default.
    if ("min" in attribute) return { ...variable, absent: absent ?? Number.NaN };
    if (attribute.type === "boolean")
      return this.markCondition({ ...variable, table }, { ...variable, absent: 0 });
    if (table) return { ...variable, table };
    const numbers = attribute.choices.map((choice) =>
      hasAmbiguousPoint(choice) ? undefined : parseDecimal(choice),
    );
    if (numbers.every((number) => number !== undefined))
      return { ...variable, table: numbers, absent: absent ?? Number.NaN };
    return this.scanner.throwError(
      `${formatValue(attribute.name)} is not a number; give each choice a number under "values", or write a test such as ${attribute.name} = ${attribute.choices[0]}`,
      offset,
    );
  }

  private parseCondition(parseExpression: () => Expression): Expression {
    const { offset } = this.scanner;
    return this.toCondition(parseExpression(), offset);
  }

  private toCondition(expression: Expression, offset: number): Expression {
    return (
      this.conditions.get(expression) ??
      this.scanner.throwError("expected a comparison or a boolean attribute, got a number", offset)
    );
  }

  private markCondition(expression: Expression, condition = expression): Expression {
    this.conditions.set(expression, condition);
    return expression;
  }

  private parseNested(parseExpression: () => Expression): Expression {
    if (++this.depth > LIMITS.nesting)
      this.scanner.throwError(`the formula is nested more than ${LIMITS.nesting} levels deep`);
    const expression = parseExpression();
    this.depth--;
    return expression;
  }

  private throwUnknownName(kind: string, knownNames: readonly string[], expectation: string): never {
    const name = this.scanner.peekName();
    if (name === undefined) this.throwExpectedOperator(expectation);
    return this.scanner.throwError(createUnknownNameError(kind, name, knownNames));
  }

  /** Throws for the next text, with a hint if that looks like part of a formatted number. */
  private throwExpectedOperator(expectation: string): never {
    const isNumberPart = this.scanner.peekPattern(/(?<=\d ?)['’_.]?\d|\p{Sc}/uy) !== undefined;
    return this.scanner.throwExpected(expectation, isNumberPart ? `; ${NUMBER_FORMAT_HINT}` : "");
  }
}

function createConstant(value: number): Expression {
  return { kind: "constant", value };
}
