import { ABSENT } from "../../outcomes/axis.ts";
import { type Expression, OPERATIONS } from "./expression.ts";

export type Evaluator = (codes: readonly number[]) => number;

// The opcodes of a stack machine. Each is followed by its operands.
/** The value. */
const CONSTANT = 0;
/** The attribute's index, the number for `ABSENT`, the table's length (0 without a table), and the table. */
const VARIABLE = 1;
/** The target's index in the program. */
const JUMP = 2;
const JUMP_IF_ZERO = 3;
/** This and the higher opcodes have no operand, and are in the order of `OPERATIONS`. */
const FIRST_OPERATION = 4;

const OPERATORS = Object.keys(OPERATIONS);
const FUNCTIONS: readonly ((a: number, b: number) => number)[] = Object.values(OPERATIONS);
const [ADD, SUBTRACT, MULTIPLY] = ["+", "-", "*"].map(getOpcode);

/** Shared by all programs, which never call one another. */
const stack = [Number.NaN];

/**
 * Compiles `expression` to one array of numbers. No source code is generated. A tree of closures would allocate every
 * intermediate result, and take several times the memory in each live session.
 */
export function createEvaluator(expression: Expression): Evaluator {
  const program: number[] = [];
  appendInstructions(program, expression);
  return runProgram.bind(undefined, program.slice());
}

function getOpcode(operator: string): number {
  return FIRST_OPERATION + OPERATORS.indexOf(operator);
}

function appendInstructions(program: number[], node: Expression): void {
  if (node.kind === "constant") program.push(CONSTANT, node.value);
  else if (node.kind === "variable") {
    const { attributeIndex, absent, table = [] } = node;
    program.push(VARIABLE, attributeIndex, absent, table.length);
    for (const value of table) program.push(value);
  } else if (node.kind === "operation") {
    appendInstructions(program, node.left);
    appendInstructions(program, node.right);
    program.push(getOpcode(node.operator));
  } else {
    appendInstructions(program, node.condition);
    const trueStart = program.push(JUMP_IF_ZERO, 0);
    appendInstructions(program, node.ifTrue);
    const falseStart = program.push(JUMP, 0);
    appendInstructions(program, node.ifFalse);
    program[trueStart - 1] = falseStart;
    program[falseStart - 1] = program.length;
  }
}

function runProgram(program: readonly number[], codes: readonly number[]): number {
  // The top of the stack is in `top`.
  let top = Number.NaN;
  let size = 0;
  for (let index = 0; index < program.length;) {
    const opcode = program[index++] | 0;
    if (opcode === VARIABLE) {
      const code = codes[program[index] | 0];
      const tableLength = program[index + 2] | 0;
      stack[size++] = top;
      top = code === ABSENT ? program[index + 1] : tableLength === 0 ? code : program[index + 3 + (code | 0)];
      index += 3 + tableLength;
    } else if (opcode === CONSTANT) {
      stack[size++] = top;
      top = program[index++];
    } else if (opcode === ADD) top = stack[--size] + top;
    else if (opcode === SUBTRACT) top = stack[--size] - top;
    else if (opcode === MULTIPLY) top = stack[--size] * top;
    else if (opcode === JUMP) index = program[index] | 0;
    else if (opcode === JUMP_IF_ZERO) {
      index = top === 0 ? program[index] | 0 : index + 1;
      top = stack[--size];
    } else top = FUNCTIONS[opcode - FIRST_OPERATION](stack[--size], top);
  }
  return top;
}
