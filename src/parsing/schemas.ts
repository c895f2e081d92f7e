// Checks shared by the stored formats. Code that a live bundle includes uses zod/mini, which is tree-shakable.
import * as z from "zod/mini";
import { formatValue, InputError } from "../errors.ts";

export const COUNT_SCHEMA = z.int().check(z.gte(0));
export const NAMES_SCHEMA = z.array(z.string());

/**
 * Creates the schema of a long array of numbers. Unlike `z.array`, it allocates nothing per item,
 * and stops at the first invalid one. @param expected Describes a valid item in the error message.
 */
export function createNumberArraySchema<Item = number>(
  expected: string,
  isValid: (item: number) => boolean,
): z.ZodMiniType<Item[]> {
  return z.transform((input, { issues }) => {
    const index = Array.isArray(input) ? input.findIndex((item) => !isValid(item)) : undefined;
    if (index === -1) return (input as Item[]).slice();
    const issue = index === undefined ? { expected: "array" } : { expected, path: [index] };
    issues.push({ code: "invalid_type", input, ...issue });
    return z.NEVER;
  });
}

export const COUNTS_SCHEMA = createNumberArraySchema(
  "int >=0",
  (item) => Number.isSafeInteger(item) && item >= 0,
);

type DeepReadonly<Value> = { readonly [Key in keyof Value]: DeepReadonly<Value[Key]> };

/** The output type of `Schema`, read-only at every level. `z.readonly` would also freeze each object. */
export type ReadonlyOutput<Schema> = DeepReadonly<z.output<Schema>>;

/** Throws an `InputError` unless `data` has this `format`, and a version of at most `maxVersion`. */
export function assertSupportedVersion(data: unknown, format: string, maxVersion: number): void {
  const kind = format.slice(format.indexOf("/") + 1);
  const { format: actualFormat, version } = Object(data);
  if (actualFormat !== format)
    throw new InputError(
      `not a ${kind} file: format is ${formatValue(actualFormat)}, expected ${formatValue(format)}`,
    );
  if (typeof version === "number" && version > maxVersion) {
    throw new InputError(
      `newer ${kind} file (version ${version}), expected version ${maxVersion} or lower; upgrade negotiation-gym`,
    );
  }
}
