import type * as z from "zod/mini";
import { safeParse } from "zod/v4/core";
import { createUnknownNameError, formatValue, InputError } from "../errors.ts";

type Issue = z.core.$ZodIssue;

export interface ValidationIssue {
  /** The keys and indices that lead to the invalid value. */
  readonly path: readonly PropertyKey[];
  /** One line: the formatted path, then the cause. */
  readonly message: string;
  /** Whether the schema allows a number at `path`, and got another type. */
  readonly expectsNumber: boolean;
}

/**
 * Parses `data` with `schema`. Objects are copied, with their keys in the schema's order.
 * @param basePath The location of `data` in its document, for the error message.
 * @throws InputError With the path of the invalid value and the cause.
 */
export function parseWithSchema<Schema extends z.core.$ZodType>(
  schema: Schema,
  data: unknown,
  basePath: readonly PropertyKey[] = [],
): z.output<Schema> {
  const result = safeParse(schema, data);
  if (result.success) return result.data;
  throw new InputError(describeIssues(result.error.issues, schema, data, basePath).message);
}

/** Formats the most informative of the `issues` that `schema` reported for `data`. */
export function describeIssues(
  issues: readonly Issue[],
  schema: z.core.$ZodType,
  data: unknown,
  basePath: readonly PropertyKey[] = [],
): ValidationIssue {
  const issue = selectPrimaryIssue(issues);
  const detail = formatIssue(issue, schema, data);
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  const location = formatPath([...basePath, ...issue.path]);
  const message = location === "" ? detail : `${location}: ${detail}`;
  const expectsNumber = (issue.code === "invalid_union" ? issue.errors.flat() : [issue]).some(
    (typeIssue) => typeIssue.code === "invalid_type" && typeIssue.expected === "number",
  );
  return { path, message, expectsNumber };
}

/** Formats `path`, as in `parties.buyer.rectangles[2]`. */
export function formatPath(path: readonly PropertyKey[]): string {
  const segments = path.map((segment) => {
    if (typeof segment === "number") return `[${segment}]`;
    return /^[\p{L}\p{N}_-]{1,80}$/u.test(String(segment))
      ? `.${String(segment)}`
      : `.${formatValue(String(segment))}`;
  });
  return segments.join("").replace(/^\./, "");
}

function selectPrimaryIssue(issues: readonly Issue[]): Issue {
  // A misspelled key is also reported as missing, but only the unknown-key message suggests the fix.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (issue.code !== "invalid_union") return issue;
  const matchingBranches = issue.errors.filter(
    ([first]) => first.code !== "invalid_type" || first.path.length > 0,
  );
  if (matchingBranches.length !== 1) return issue;
  const inner = selectPrimaryIssue(matchingBranches[0]);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

function formatIssue(issue: Issue, schema: z.core.$ZodType, data: unknown): string {
  if (issue.code === "unrecognized_keys") {
    return createUnknownNameError("key", issue.keys[0], [...new Set(getAllowedKeys(schema, issue.path))])
      .message;
  }
  if (issue.code === "custom") return issue.message;
  const value = issue.path.reduce((parent, segment) => Object(parent)[segment], data);
  if (value === undefined) return "required value is missing";
  const allowedValues = getAllowedValues(issue);
  if (typeof value === "string" && allowedValues.length > 1)
    return createUnknownNameError("value", value, allowedValues.map(String)).message;
  return `${formatExpectation(issue)}, got ${formatValue(value)}`;
}

/** Returns the values of the enum or union discriminator that `issue` reports, if any. */
function getAllowedValues(issue: Issue): readonly unknown[] {
  if (issue.code === "invalid_value") return issue.values;
  return ("options" in issue && issue.options) || [];
}

function formatExpectation(issue: Issue): string {
  const branchIssues = issue.code === "invalid_union" ? issue.errors.map(([first]) => first) : [];
  if (branchIssues.length > 0 && branchIssues.every((branchIssue) => branchIssue.code === "invalid_type"))
    return `expected ${branchIssues.map(({ expected }) => expected).join(" or ")}`;
  // zod/mini has this one message, unless its locale is bundled.
  if (issue.message === "Invalid input") {
    if (issue.code === "invalid_type") return `expected ${issue.expected}`;
    if (issue.code === "too_small" || issue.code === "too_big") {
      const bound = issue.code === "too_small" ? `>=${issue.minimum}` : `<=${issue.maximum}`;
      return `expected ${issue.origin} to ${issue.origin === "array" ? `have ${bound} items` : `be ${bound}`}`;
    }
    const allowedValues = getAllowedValues(issue);
    if (allowedValues.length > 0) return `expected ${allowedValues.map(formatValue).join(" or ")}`;
  }
  const message = issue.message.replace(/^(Invalid \w+|Too \w+): /, "").replace(/, received \w+$/, "");
  return message.charAt(0).toLowerCase() + message.slice(1);
}

/** Returns the keys that `schema` allows in the object at `path`. */
function getAllowedKeys(schema: z.core.$ZodType | undefined, path: readonly PropertyKey[]): string[] {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  switch (definition?.type) {
    case "object":
      return path.length > 0
        ? getAllowedKeys(definition.shape[String(path[0])], path.slice(1))
        : Object.keys(definition.shape);
    case "array":
      return getAllowedKeys(definition.element, path.slice(1));
    case "record":
      return getAllowedKeys(definition.valueType, path.slice(1));
    case "union":
      return definition.options.flatMap((option) => getAllowedKeys(option, path));
    case "pipe":
      return [...getAllowedKeys(definition.in, path), ...getAllowedKeys(definition.out, path)];
    case "lazy":
      return getAllowedKeys(definition.getter(), path);
    default:
      return definition && "innerType" in definition ? getAllowedKeys(definition.innerType, path) : [];
  }
}
