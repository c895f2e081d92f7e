// Lists of instances as text: OpenSpiel's format, and the three formats of the Deal or No Deal data set.
import { formatValue, InputError } from "../../../src/errors.ts";
import { parseDecimal } from "../../../src/parsing/decimal.ts";
import { createFileError, getFileText, type SourceFile } from "../../../src/parsing/source-file.ts";
import { startsWithSpreadsheetError } from "../../../src/parsing/spreadsheet-error.ts";
import { MAX_INSTANCE_FILE_BYTES } from "./limits.ts";
import type { Triple } from "./moves.ts";
import { getValuations, type SplitInstance } from "./scenario.ts";

/** One side's context in Deal or No Deal: a count and a value for each of books, hats and balls. */
const CONTEXT = String.raw`\d{1,9}(?:\s+\d{1,9}){5}`;
/** A line of selfplay.txt. Two consecutive lines are one instance. */
const CONTEXT_LINE = new RegExp(`^${CONTEXT}$`);
/** The start and the end of a line of train.txt, val.txt or test.txt, and of data.txt. */
const DIALOGUE_START = new RegExp(
  String.raw`^(?:<input>\s*(${CONTEXT})\s*</input>|(${CONTEXT})\s+(?:YOU|THEM):)`,
);
const DIALOGUE_END = new RegExp(
  String.raw`(?:<partner_input>\s*(${CONTEXT})\s*</partner_input>|\b(?:dis)?agree\s+(${CONTEXT}))$`,
);

/** Reads the instances of a text file. Throws an `InputError` that names the first invalid line. */
export function readInstanceLines(file: SourceFile): SplitInstance[] {
  const instances: SplitInstance[] = [];
  let unpaired: { readonly context: string; readonly lineNumber: number } | undefined;
  for (const [index, untrimmed] of getFileText(file, MAX_INSTANCE_FILE_BYTES).split("\n").entries()) {
    const line = untrimmed.trim();
    const content = startsWithSpreadsheetError(line) ? line : line.split("#", 1)[0].trim();
    // Spreadsheets save an empty row as separators only.
    if (/^[\s,;]*$/.test(content)) continue;
    try {
      if (CONTEXT_LINE.test(content)) {
        if (unpaired) instances.push(parseContexts(unpaired.context, content));
        unpaired = unpaired ? undefined : { context: content, lineNumber: index + 1 };
      } else if (unpaired) {
        throw new InputError(`expected the second side's counts and values, got ${formatValue(content)}`);
      } else {
        instances.push(parseDialogue(line) ?? parseInstance(content));
      }
    } catch (error) {
      throw error instanceof InputError ? createFileError(file.name, index + 1, error.message) : error;
    }
  }
  if (unpaired) {
    const errorMessage = `expected a line with the second side's counts and values after ${formatValue(unpaired.context)}`;
    throw createFileError(file.name, unpaired.lineNumber, errorMessage);
  }
  return instances;
}

/** Parses a pool and two sides' values: nine numbers, with OpenSpiel's separators or a spreadsheet's. */
export function parseInstance(line: string): SplitInstance {
  const cells = line.split(/[\s,;"]+/).filter((cell) => cell !== "");
  const numbers = cells.flatMap((cell) => parseDecimal(cell) ?? []);
  if (cells.length !== 9 || numbers.length !== 9) {
    throw new InputError(
      `expected a pool and two sides' values, as in 1,2,2 2,3,1 6,0,2, got ${formatValue(line)}`,
    );
  }
  const getTriple = (start: number): Triple => [numbers[start], numbers[start + 1], numbers[start + 2]];
  return validateInstance({ pool: getTriple(0), values: [getTriple(3), getTriple(6)] });
}

/** Returns `instance`, or throws an `InputError` if its pool or values are invalid. */
export function validateInstance(instance: SplitInstance): SplitInstance {
  getValuations(instance);
  return instance;
}

/** Parses a dialogue's contexts, ignoring utterances and result. Returns `undefined` for other lines. */
function parseDialogue(line: string): SplitInstance | undefined {
  const start = DIALOGUE_START.exec(line);
  if (start === null) return undefined;
  const end = DIALOGUE_END.exec(line);
  if (end === null) {
    throw new InputError(
      `expected the dialogue to end in the partner's counts and values, got ${formatValue(line.slice(-60))}`,
    );
  }
  return parseContexts(start[1] ?? start[2], end[1] ?? end[2]);
}

function parseContexts(firstContext: string, secondContext: string): SplitInstance {
  const [first, second] = [firstContext, secondContext].map((context) => {
    const numbers = context.split(/\s+/).map(Number);
    const getTriple = (start: number): Triple => [numbers[start], numbers[start + 2], numbers[start + 4]];
    return { counts: getTriple(0), values: getTriple(1) };
  });
  if (String(first.counts) !== String(second.counts))
    throw new InputError(`expected the same counts on both sides, got ${first.counts} and ${second.counts}`);
  return validateInstance({ pool: first.counts, values: [first.values, second.values] });
}
