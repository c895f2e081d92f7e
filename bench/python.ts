// Runs the Python package's benchmark with the interpreter that NEGYM_PYTHON names.
import { execFileSync, spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { PACKAGE_ROOT } from "../training/support/package.ts";
import { MAIN, type Row } from "./subprocess.ts";

const PYTHON = process.env.NEGYM_PYTHON ?? "python3";

/** Returns the reason to skip a benchmark, if Python or its package `name` is absent. */
export function detectMissingPackage(name: string): string | undefined {
  const { status } = spawnSync(PYTHON, ["-c", `import ${name}`], { stdio: "ignore" });
  return status === 0 ? undefined : `requires NEGYM_PYTHON or python3 with the package ${name}`;
}

/** Measures each environment through Gymnasium, as one environment and as a vector, and through PettingZoo. */
export function measurePythonRates(): Row[] {
  const skipped = detectMissingPackage("gymnasium");
  if (skipped !== undefined) return [{ skipped }];
  const env = {
    ...process.env,
    NEGYM_COMMAND: `"${process.execPath}" "${MAIN}"`,
    PYTHONPATH: [join(PACKAGE_ROOT, "python"), process.env.PYTHONPATH ?? []].flat().join(delimiter),
  };
  const script = join(PACKAGE_ROOT, "python/benchmarks/environments.py");
  return JSON.parse(execFileSync(PYTHON, [script], { env, encoding: "utf8" }));
}
