import { closest, distance } from "fastest-levenshtein";

/** The fields of an `InputError` that code may test. Code never tests the message. */
export interface InputErrorOptions extends ErrorOptions {
  readonly code?: `unknown-${string}`;
  readonly suggestion?: string;
}

/** Invalid user input: a file, an option or a message. The message is one line that names the cause. */
export class InputError extends Error {
  override readonly name: string = "InputError";
  /** Identifies the cause, such as `unknown-key`, where callers distinguish it. */
  readonly code: InputErrorOptions["code"];
  /** The valid name that the message proposes with "did you mean". */
  readonly suggestion: string | undefined;
  /** The prefixes that `addContext` has added to the message, outermost first. */
  readonly context: string[] = [];

  constructor(message = "", options: InputErrorOptions = {}) {
    const { code, suggestion } = options;
    super(
      suggestion === undefined ? message : `${message}; did you mean ${formatValue(suggestion)}?`,
      options,
    );
    this.code = code;
    this.suggestion = suggestion;
  }

  /** Prefixes the message with `context`, such as a file name, and returns this error. */
  addContext(context: string): this {
    this.setMessage(`${context}: ${this.message}`);
    this.context.unshift(context);
    return this;
  }

  /** Replaces the message, also in the stack, which Node prints for an uncaught error. */
  setMessage(message: string): void {
    this.stack = this.stack?.replace(`: ${this.message}`, () => `: ${message}`);
    this.message = message;
  }
}

/** A search exceeded its time, step or size limit. No partial result is returned. */
export class SearchLimitError extends InputError {
  // Callers can match on this value, so it stays as released.
  override readonly name = "OverBudget";
}

/** Runs `callback`, and prefixes any `InputError` that it throws with `context`, such as a file name. */
export function withErrorContext<Result>(context: string, callback: () => Result): Result {
  try {
    return callback();
  } catch (error) {
    throw error instanceof InputError ? error.addContext(context) : error;
  }
}

/** Returns the first line of the message of any thrown value. */
export function getErrorMessage(error: unknown): string {
  return (error instanceof Error ? error.message : formatValue(error)).split("\n")[0];
}

/** Formats `value` for an error message: on one line, truncated to 80 characters. */
export function formatValue(value: unknown): string {
  const text = serializeValue(value);
  return text.length > 80 ? `${text.slice(0, 77)}...` : text;
}

function serializeValue(value: unknown): string {
  if (typeof value === "number") return String(value);
  if (typeof value === "bigint") return `${value}n`;
  try {
    return JSON.stringify(value) ?? "nothing";
  } catch {
    return "an object";
  }
}

const MAX_LISTED_NAMES = 12;

/** Creates an error with the code `unknown-KIND`. Suggests the nearest of `knownNames`, or lists them if none is near. */
export function createUnknownNameError(
  kind: string,
  name: string,
  knownNames: readonly string[],
): InputError {
  const message = `unknown ${kind} ${formatValue(name)}`;
  const code = `unknown-${kind}` as const;
  if (knownNames.length === 0) return new InputError(message, { code });
  const lowerCaseName = name.slice(0, 200).toLowerCase();
  const lowerCaseNames = knownNames.map((candidate) => candidate.toLowerCase());
  const nearest = closest(lowerCaseName, lowerCaseNames);
  if (distance(lowerCaseName, nearest) <= Math.max(2, nearest.length / 2))
    return new InputError(message, { code, suggestion: knownNames[lowerCaseNames.indexOf(nearest)] });
  const ellipsis = knownNames.length > MAX_LISTED_NAMES ? ", ..." : "";
  const list = knownNames.slice(0, MAX_LISTED_NAMES).map(formatValue).join(", ");
  return new InputError(`${message}; choose from ${list}${ellipsis}`, { code });
}

/** Returns the own property `name` of `entries`, or throws an `InputError` for an unknown `kind`. */
export function lookUpByName<Entry>(
  kind: string,
  name: string,
  entries: Readonly<Record<string, Entry>>,
): Entry {
  if (!Object.hasOwn(entries, name)) throw createUnknownNameError(kind, name, Object.keys(entries));
  return entries[name];
}

/** Returns `value` if it is an integer from `min` to `max`, or throws an `InputError` about `name`. */
export function assertIntegerInRange(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = `${min.toLocaleString("en")} to ${max.toLocaleString("en")}`;
  throw new InputError(`${name} must be a whole number from ${range}, got ${formatValue(value)}`);
}
