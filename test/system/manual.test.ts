import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { ROOT, readCodeBlocks, runModule, runShell } from "./manual.ts";
import { MAIN } from "./negym.ts";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
/** The commands of this page share one shell, and production.test.ts runs them. */
const PRODUCTION_PAGE = "docs/production.md";

const createDirectory = createTemporaryDirectoryFactory();

function createProject(): string {
  const directory = createDirectory();
  mkdirSync(join(directory, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(directory, "node_modules/negotiation-gym"));
  writeFileSync(join(directory, "node_modules/.bin/negym"), `#!/bin/sh\nexec node "${MAIN}" "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(join(directory, "package.json"), '{ "type": "module" }');
  return directory;
}

const isRunnable = ({ language }: { language: string }) => language === "sh" || language === "js";

test.for(PAGES.filter((page) => page !== PRODUCTION_PAGE && readCodeBlocks(page).some(isRunnable)))(
  "the examples of %s run, in order, in an empty project",
  async (page) => {
    const directory = createProject();
    for (const { language, code, file } of readCodeBlocks(page)) {
      if (file !== undefined) writeFileSync(join(directory, file), code);
      else if (language === "sh") await expect(runShell(directory, code)).resolves.toBeTypeOf("string");
      else if (language === "js") {
        const stdout = await runModule(directory, code);
        // A comment such as `// 7: ...` after `console.log` states the expected output.
        for (const [, expectedLine] of code.matchAll(/^console\.log.*\/\/ ([\d.]+):/gm))
          expect(stdout.split("\n")).toContain(expectedLine);
        expect(stdout).not.toMatch(/\b(undefined|NaN)\b/);
      }
    }
  },
);

function listAnchors(path: string): string[] {
  return [...readFileSync(path, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

test("every internal link of the manual resolves", () => {
  const brokenLinks = PAGES.flatMap((page) => {
    const pagePath = join(ROOT, page);
    const links = [...readFileSync(pagePath, "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    return links
      .filter(([, file, anchor]) => {
        const target = file === "" ? pagePath : join(dirname(pagePath), file);
        return !existsSync(target) || (anchor !== undefined && !listAnchors(target).includes(anchor));
      })
      .map(([link]) => `${page}: ${link}`);
  });
  expect(brokenLinks).toEqual([]);
});
