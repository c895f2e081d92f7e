import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { Field } from "./field.ts";
import { hasAmbiguousPoint } from "./separators.ts";
import type { Tree } from "./tree-node.ts";

/** Returns parsed JSON as a `Field`, so that a file reader can read it. */
export function wrapData(data: unknown): Field {
  return new Field((_, error) => error, createTree(data, 1));
}

function createTree(data: unknown, depth: number): Tree {
  const line = 0;
  if (depth > LIMITS.nesting) throw new InputError(`data is nested more than ${LIMITS.nesting} levels deep`);
  if (data === null || typeof data !== "object")
    return { line, kind: "scalar", text: formatScalar(data), value: data };
  if (Array.isArray(data))
    return { line, kind: "list", items: data.map((item) => createTree(item, depth + 1)) };
  const entries = new Map<string, Tree>();
  for (const [key, value] of Object.entries(data)) entries.set(key.normalize(), createTree(value, depth + 1));
  return { line, kind: "map", entries };
}

/** The point of a parsed number is never a thousands separator, so 2.125 is formatted as 2.1250. */
function formatScalar(value: unknown): string {
  const text = String(value ?? "").normalize();
  return typeof value === "number" && hasAmbiguousPoint(text) ? `${text}0` : text;
}
