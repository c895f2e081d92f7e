import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { ROOT, readCodeBlocks, runModule, runShell } from "./manual.ts";

const createDirectory = createTemporaryDirectoryFactory();
const INSTALL = "npm install --prefer-offline --no-audit --no-fund";

const PACKAGE = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));

// Scripts are skipped, because dist/ is already built and other tests are using it.
const PACKED = `${INSTALL} ./$(npm pack --ignore-scripts --silent "${ROOT}" | tail -n 1)`;
const FROM_GIT = `${INSTALL} --allow-git=root "git+file://${ROOT}" && echo allow-git=root > .npmrc`;

function runWithNpm(version: number, directory: string, commands: string): Promise<string> {
  return runShell(directory, `npx --yes --package npm@${version} --call '${commands}'`);
}

// `.ci/run` itself installs a fresh clone with npm 11, which Node includes.
test("npm 12 installs and starts a fresh clone", async () => {
  const directory = createDirectory();
  await runShell(directory, `git clone --quiet "${ROOT}" .`);
  const output = await runWithNpm(
    12,
    directory,
    `npm --version && ${INSTALL} && npm start -- --episodes 500 --sessions 2`,
  );
  expect(output).toMatch(/^12\..*report\.html/s);
});

async function installPackage(version: number, installCommand: string): Promise<string> {
  const directory = createDirectory();
  writeFileSync(join(directory, "package.json"), '{ "type": "module" }');
  await runWithNpm(version, directory, installCommand);
  return directory;
}

test.for([11, 12])("npm %i builds the package that it installs from a git URL", async (version) => {
  const directory = await installPackage(version, FROM_GIT);
  await runShell(directory, "npx negym export pretrained-table --scenario used-car --side 1 --out agent.mjs");
  expect(existsSync(join(directory, "agent.mjs"))).toBe(true);
  expect(existsSync(join(directory, "node_modules", PACKAGE.name, PACKAGE.exports["."].types))).toBe(true);
});

test("installed from npm pack, the command, the README's example and the types work", async () => {
  const directory = await installPackage(12, PACKED);

  // Two seeds run on two worker threads, each of which loads the package.
  expect(await runShell(directory, "npx negym train --episodes 2000 --seeds 2 --sessions 2")).toContain(
    "learned (utility)",
  );
  expect(existsSync(join(directory, "runs/used-car-1/report.html"))).toBe(true);
  expect(
    await runShell(directory, "npx negym bench --agents pretrained,pretrained-table --no-save --sessions 2"),
  ).toContain("pretrained-table");
  const [example] = readCodeBlocks("README.md").filter(({ language }) => language === "js");
  expect(await runModule(directory, example.code)).toMatch(/mean utility: 0\.\d+.*ModifReq/s);

  const misuse = '// @ts-expect-error\nawait train({ episodes: "many" });\n';
  const imports = Object.keys(PACKAGE.exports).map((path, index) =>
    path.endsWith(".json")
      ? `export { default as entry${index} } from "${PACKAGE.name}${path.slice(1)}" with { type: "json" };\n`
      : `export * as entry${index} from "${PACKAGE.name}${path.slice(1)}";\n`,
  );
  writeFileSync(join(directory, "typed.ts"), example.code + misuse + imports.join(""));
  const typeCheck = `"${join(ROOT, "node_modules/.bin/tsc")}" --noEmit --strict --module nodenext typed.ts`;
  await runShell(directory, typeCheck);
  // A Node project has Node's types in place of the DOM's.
  await runWithNpm(12, directory, `${INSTALL} @types/node@26`);
  await runShell(directory, `${typeCheck} --lib esnext --types node`);
});
