import { defineConfig } from "vitest/config";

/** These run with the system tests, to keep `npm test` under two minutes. */
const SLOW_FILES = [
  "test/policies/heuristic/offers/scale.test.ts",
  "test/policies/tabular/convergence.test.ts",
  "test/training/commands/changed-inputs.test.ts",
  "test/training/external/external-agent.test.ts",
  "test/training/jobs/resume.test.ts",
  "test/training/report/page.test.ts",
  "test/training/setup/isolate-agent.test.ts",
  "test/training/statistics/coverage.test.ts",
];

const suite = (name: string, testTimeout: number, include: string[], exclude: string[] = []) => ({
  test: {
    name,
    testTimeout,
    hookTimeout: testTimeout,
    include,
    exclude,
    // Loading the source anew for every file would take as long as the tests.
    isolate: false,
    // A worker thread loads built code, so tests of the source run their jobs inline.
    env: { NEGYM_WORKERS: "1" },
  },
});

export default defineConfig({
  test: {
    maxWorkers: "100%",
    projects: [
      suite("unit", 60_000, ["test/**/*.test.ts"], ["test/system/**", "test/conformance/**", ...SLOW_FILES]),
      suite("system", 240_000, ["test/system/**/*.test.ts", ...SLOW_FILES]),
      suite("conformance", 600_000, ["test/conformance/**/*.test.ts"]),
    ],
  },
});
