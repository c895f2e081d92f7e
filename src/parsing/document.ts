import type { z } from "zod";
import { describeIssues, formatPath } from "./schema-issue.ts";
import { formatDotGroupedError, getNumberFormatHint, parseDotGrouped } from "./separators.ts";
import { createFileError, type SourceFile } from "./source-file.ts";
import { parseTree } from "./tree.ts";
import type { Tree } from "./tree-node.ts";

type Scalar = Extract<Tree, { kind: "scalar" }>;

/** Parses a YAML or JSON `file` with `schema`. Throws an `InputError` that names the file, line and cause. */
export function parseDocument<Schema extends z.ZodType>(file: SourceFile, schema: Schema): z.output<Schema> {
  const tree = parseTree(file);
  assertNoDotGroupedIntegers(file, tree, schema);
  const data = convertTree(tree, ({ value }) => value);
  const result = schema.safeParse(data);
  if (result.success) return result.data;
  const { path, message, expectsNumber } = describeIssues(result.error.issues, schema, data);
  const node = findNode(tree, path);
  const hint =
    expectsNumber && node.kind === "scalar" && typeof node.value === "string" ? getStringHint(node.text) : "";
  throw createFileError(file.name, node.line, message + hint);
}

function getStringHint(text: string): string {
  return /^[\d.]+$/.test(text) && Number.isFinite(Number(text))
    ? "; remove the quotes"
    : getNumberFormatHint(text);
}

/** Rejects `100.000` where `schema` requires an integer, since YAML would silently parse that as 100. */
function assertNoDotGroupedIntegers(file: SourceFile, tree: Tree, schema: z.ZodType): void {
  const isDotGrouped = ({ text }: Scalar): boolean => parseDotGrouped(text) !== undefined;
  const probe = convertTree(tree, (scalar) =>
    isDotGrouped(scalar) && typeof scalar.value === "number" ? 0.5 : scalar.value,
  );
  for (const { path } of schema.safeParse(probe).error?.issues ?? []) {
    const node = findNode(tree, path);
    if (node.kind === "scalar" && isDotGrouped(node))
      throw createFileError(file.name, node.line, `${formatPath(path)}: ${formatDotGroupedError(node.text)}`);
  }
}

function convertTree(tree: Tree, getValue: (scalar: Scalar) => unknown): unknown {
  if (tree.kind === "scalar") return getValue(tree);
  if (tree.kind === "list") return tree.items.map((item) => convertTree(item, getValue));
  return Object.fromEntries([...tree.entries].map(([key, value]) => [key, convertTree(value, getValue)]));
}

/** Returns the node at `path` or, if there is none, its nearest ancestor. */
function findNode(tree: Tree, [segment, ...remainingPath]: readonly PropertyKey[]): Tree {
  if (segment === undefined || tree.kind === "scalar") return tree;
  const child = tree.kind === "list" ? tree.items[Number(segment)] : tree.entries.get(String(segment));
  return child ? findNode(child, remainingPath) : tree;
}
