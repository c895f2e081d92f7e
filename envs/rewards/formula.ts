import {
  isConstantNode,
  isFunctionNode,
  isOperatorNode,
  isSymbolNode,
  type MathNode,
  parse,
} from "mathjs/number";
import { createUnknownNameError, formatValue, InputError } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { formatSplitNumberError } from "../../src/parsing/separators.ts";
import type { RewardScheme } from "../core/reward-schemes.ts";
import { VARIABLES } from "./variables.ts";

const FUNCTIONS = [
  "abs",
  "ceil",
  "exp",
  "floor",
  "log",
  "max",
  "min",
  "pow",
  "round",
  "sign",
  "sqrt",
  "tanh",
];
const OPERATORS = ["+", "-", "*", "/", "^", "<", "<=", ">", ">=", "==", "!=", "and", "or", "not"];
/** The functions that need two arguments, so that the only comma of a call must separate them. */
const BINARY_FUNCTIONS = ["max", "min", "pow"];
/** An opening parenthesis with its function name, a closing one, or a comma with the digits that it may split. */
const CALL_TOKEN =
  /(?<name>\w*) *\(|\)|(?<=(?<![\w.])(?<left>\d+)),(?=(?<right>\d{3}(?!\d)|\d+(?![\d.])))|,/g;

/** Compiles `text`, an arithmetic formula over `VARIABLES`, into a terminal reward. Throws `InputError`. */
export function createFormulaScheme(text: string): RewardScheme {
  if (text.length > LIMITS.formulaLength)
    throw new InputError(
      `the formula has ${text.length} characters, expected at most ${LIMITS.formulaLength}`,
    );
  // mathjs ends an expression at a line break, but a formula in an experiment file may span several lines.
  const expression = text.replace(/#.*|\s+/g, " ");
  const tree = withMathjsErrors(() => parse(expression));
  const usedVariables = new Set<string>();
  validateNode(tree, usedVariables, 0);
  assertUnambiguousCommas(expression);
  const compiled = tree.compile();
  const variables = Object.entries(VARIABLES).filter(([name]) => usedVariables.has(name));
  const scope = new Map<string, number>();
  return {
    name: text,
    atEnd(result) {
      for (const [name, getValue] of variables) scope.set(name, getValue(result));
      return Number(withMathjsErrors(() => compiled.evaluate(scope), `the reward ${formatValue(text)}: `));
    },
  };
}

/** Rejects a comma between digits, as in `max(utility, 0,5)`, unless the call needs it as a separator. */
function assertUnambiguousCommas(expression: string): void {
  const openCalls: { name: string; commaCount: number; splitNumber?: string }[] = [];
  for (const { 0: token, groups: { name, left, right } = {} } of expression.matchAll(CALL_TOKEN)) {
    if (name !== undefined) {
      openCalls.push({ name, commaCount: 0 });
      continue;
    }
    const call = openCalls[openCalls.length - 1];
    if (token === ",") {
      call.commaCount++;
      if (left !== undefined) call.splitNumber ??= `${left},${right}`;
      continue;
    }
    openCalls.pop();
    const needsComma = call.commaCount === 1 && BINARY_FUNCTIONS.includes(call.name);
    if (call.splitNumber && !needsComma) throw new InputError(formatSplitNumberError(call.splitNumber));
  }
}

function validateNode(node: MathNode, usedVariables: Set<string>, depth: number): void {
  if (depth > LIMITS.nesting) throw new InputError(`the formula nests more than ${LIMITS.nesting} deep`);
  if (isSymbolNode(node)) {
    if (!Object.hasOwn(VARIABLES, node.name))
      throw createUnknownNameError("variable", node.name, Object.keys(VARIABLES));
    usedVariables.add(node.name);
  } else if (isFunctionNode(node)) {
    const name = node.fn.toString();
    if (!FUNCTIONS.includes(name)) throw createUnknownNameError("function", name, FUNCTIONS);
    for (const argument of node.args) validateNode(argument, usedVariables, depth + 1);
  } else if (isArithmetic(node)) {
    node.forEach((child) => {
      validateNode(child, usedVariables, depth + 1);
    });
  } else {
    throw new InputError(
      `${formatValue(node.toString())} is not allowed: a formula is arithmetic on numbers`,
    );
  }
}

function isArithmetic(node: MathNode): boolean {
  if (isConstantNode(node)) return typeof node.value === "number";
  if (isOperatorNode(node)) return OPERATORS.includes(node.op);
  return ["ParenthesisNode", "ConditionalNode", "RelationalNode"].includes(node.type);
}

/** Runs `callback`, and rethrows any mathjs error as an `InputError` whose message starts with `prefix`. */
function withMathjsErrors<Result>(callback: () => Result, prefix = ""): Result {
  try {
    return callback();
  } catch (error) {
    throw new InputError(`${prefix}${(error as Error).message}`);
  }
}
