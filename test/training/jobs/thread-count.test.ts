import { availableParallelism, totalmem } from "node:os";
import { afterEach, expect, test, vi } from "vitest";
import { resolveThreadCount } from "../../../training/jobs/dispatcher.ts";

const MEGABYTE = 2 ** 20;
const HOST_THREAD_COUNT = Math.min(availableParallelism(), Math.floor(totalmem() / (256 * MEGABYTE)));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  [0, HOST_THREAD_COUNT],
  [2 ** 64, HOST_THREAD_COUNT],
  [600 * MEGABYTE, Math.min(2, HOST_THREAD_COUNT)],
  [500 * MEGABYTE, 1],
  [100 * MEGABYTE, 1],
])("a memory limit of %d bytes bounds only the default thread count", (limitBytes, expected) => {
  vi.stubEnv("NEGYM_WORKERS", "");
  vi.spyOn(process, "constrainedMemory").mockReturnValue(limitBytes);
  expect(resolveThreadCount(undefined)).toBe(expected);
  expect(resolveThreadCount(20)).toBe(20);
});
