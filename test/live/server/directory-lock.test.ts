import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { lockDirectory } from "../../../live/server/storage/directory-lock.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();

describe("lockDirectory", () => {
  test.each(["short", "long-".repeat(40)])(
    "rejects a second lock on the directory: case %#",
    async (name) => {
      const directory = join(createDirectory(), name);
      mkdirSync(directory);
      const release = await lockDirectory(directory);
      await expect(lockDirectory(directory)).rejects.toThrow("another server is using this directory");
      await release();
      await (await lockDirectory(directory))();
      expect(readdirSync(directory)).toEqual([]);
    },
  );

  test("grants at most one of several concurrent requests", async () => {
    const directory = createDirectory();
    const claims = await Promise.allSettled([1, 2, 3, 4].map(() => lockDirectory(directory)));
    const releases = claims.flatMap((claim) => (claim.status === "fulfilled" ? [claim.value] : []));
    for (const release of releases) await release();
    expect(releases.length).toBeLessThan(2);
  });
});
