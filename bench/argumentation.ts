import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countExtensions } from "../src/reasoning/argumentation/extensions.ts";
import { readFramework } from "../src/reasoning/argumentation/read.ts";
import { startProcessCpuClock } from "../training/support/cpu.ts";

interface FrameworkInstance {
  readonly file: string;
  readonly preferredCount: number | null;
  readonly cpuSeconds: { readonly clingoCountPreferred: number };
}

export interface CountingTime {
  readonly files: number;
  /** Includes reading the files and loading the solver. */
  readonly cpuSeconds: number;
  /** As recorded with the data, on a machine whose reference benchmark (the yardstick) measures 350. */
  readonly clingoCpuSeconds: number;
}

/**
 * Times the counting of preferred extensions, on the files that clingo finished.
 * @param dataDirectory The directory that contains af/expected.json.
 */
export async function timePreferredCounts(dataDirectory: string): Promise<CountingTime> {
  const instances: FrameworkInstance[] = JSON.parse(
    readFileSync(join(dataDirectory, "af", "expected.json"), "utf8"),
  ).instances;
  const finished = instances.filter(({ preferredCount }) => preferredCount !== null);
  const getCpuSeconds = startProcessCpuClock();
  for (const { file, preferredCount } of finished) {
    const framework = readFramework({ name: file, bytes: readFileSync(join(dataDirectory, "af", file)) });
    const count = Number(await countExtensions(framework, "preferred"));
    if (count !== preferredCount)
      throw new Error(`${file}: counted ${count} preferred extensions, expected ${preferredCount}`);
  }
  return {
    files: finished.length,
    cpuSeconds: getCpuSeconds(),
    clingoCpuSeconds: finished.reduce((sum, { cpuSeconds }) => sum + cpuSeconds.clingoCountPreferred, 0),
  };
}
