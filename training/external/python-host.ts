import { join } from "node:path";
import { formatValue, InputError } from "../../src/errors.ts";
import { PACKAGE_ROOT } from "../support/package.ts";

const TARGET_PATTERN = /^(\p{XID_Continue}+(?:\.\p{XID_Continue}+)*):(\p{XID_Continue}+)$/u;

/**
 * Returns the command that runs the Python host of `framework`, with the interpreter `NEGYM_PYTHON`.
 * @throws InputError If `target` is not `MODULE:CLASS`.
 */
export function getPythonHostCommand(framework: "geniusweb" | "negmas", target: string): string[] {
  const match = TARGET_PATTERN.exec(target);
  if (match === null) {
    throw new InputError(
      `expected ${framework}:MODULE:CLASS with a dotted Python module name, got ${formatValue(`${framework}:${target}`)}`,
    );
  }
  const script = join(PACKAGE_ROOT, "python", "negotiation_gym", "hosts", `${framework}_host.py`);
  return [process.env.NEGYM_PYTHON || "python3", script, match[1], match[2]];
}
