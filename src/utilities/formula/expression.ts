/** The operations on one or two numbers. A condition is 1 if it holds, and otherwise 0. */
export const OPERATIONS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": (a, b) => a ** b,
  "<": (a, b) => Number(a < b),
  "<=": (a, b) => Number(a <= b),
  ">": (a, b) => Number(a > b),
  ">=": (a, b) => Number(a >= b),
  "=": (a, b) => Number(a === b),
  "!=": (a, b) => Number(a !== b),
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  floor: Math.floor,
  ceil: Math.ceil,
  round: Math.round,
  sqrt: Math.sqrt,
  exp: Math.exp,
  ln: Math.log,
} as const satisfies Record<string, (a: number, b: number) => number>;

export type Operator = keyof typeof OPERATIONS;

/** An attribute as a number. */
export interface Variable {
  readonly kind: "variable";
  readonly attributeIndex: number;
  /** The number for each code. If omitted, the number is the code. */
  readonly table?: readonly number[];
  /** The number for an omitted optional attribute, or NaN if there is none. */
  readonly absent: number;
  /** The index of the attribute's name in the formula. */
  readonly offset: number;
}

export interface Operation {
  readonly kind: "operation";
  readonly operator: Operator;
  readonly left: Expression;
  /** A constant if the operation has one operand. */
  readonly right: Expression;
  /** The index of the operator in the formula. */
  readonly offset: number;
}

/** A parsed formula, or a part of one. */
export type Expression =
  | { readonly kind: "constant"; readonly value: number }
  | Variable
  | Operation
  | {
      readonly kind: "conditional";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    };

/** Lists the indices of the attributes that `expression` reads, each once. */
export function listAttributeIndices(expression: Expression): number[] {
  const indices = new Set<number>();
  const pending = [expression];
  for (const node of pending) {
    if (node.kind === "variable") indices.add(node.attributeIndex);
    else pending.push(...listOperands(node));
  }
  return [...indices].sort((a, b) => a - b);
}

function listOperands(expression: Expression): Expression[] {
  if (expression.kind === "operation") return [expression.left, expression.right];
  return expression.kind === "conditional"
    ? [expression.condition, expression.ifTrue, expression.ifFalse]
    : [];
}
