import { withErrorContext } from "../../src/errors.ts";
import type { SourceFile } from "../../src/parsing/source-file.ts";
import { parseJson } from "../../src/parsing/versioned.ts";
import type { QTableRow } from "../tabular/q-table.ts";
import type { Policy } from "./policy.ts";
import { validatePolicy } from "./schema.ts";

/** Formats a policy file: JSON, with one line per top-level key and per state. */
export function formatPolicy(policy: Policy): string {
  const lines = Object.entries(toStoredPolicy(policy)).map(([key, value]) => {
    if (key !== "table" && key !== "habits") return `  "${key}": ${JSON.stringify(value)}`;
    return `  "${key}": [\n${value.map((row: object) => `    ${JSON.stringify(row)}`).join(",\n")}\n  ]`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** Formats a policy as one line of JSON. Values are not rounded, as rounding could change the selected action. */
export function formatCompactPolicy(policy: Policy): string {
  return JSON.stringify(toStoredPolicy(policy));
}

function toStoredPolicy(policy: Policy): object {
  return "table" in policy ? { ...policy, table: policy.table.map(omitEmptyMemory) } : policy;
}

function omitEmptyMemory({ memory, ...row }: QTableRow): object {
  return memory.length > 0 ? { ...row, memory } : row;
}

/** Parses a policy file. @throws InputError With the file name and the cause. */
export function parsePolicy(file: SourceFile): Policy {
  return withErrorContext(file.name, () => validatePolicy(parseJson(file.bytes, "policy")));
}
