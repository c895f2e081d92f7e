import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { runNegym, runNegymJson, writeFiles } from "./negym.ts";
import { startNegym, waitUntil } from "./processes.ts";

const createDirectory = createTemporaryDirectoryFactory();
const PROFILE = "attributes: { x: boolean }\nparties: { a: { preferences: { x: { prefer: true } } } }";
const REQUESTS = [
  { type: "hello", version: 1 },
  { type: "start", party: 0, rounds: 5, texts: { profile: PROFILE } },
  { type: "turn", round: 1, time: 0, messages: [] },
]
  .map((request) => `${JSON.stringify(request)}\n`)
  .join("");

const createModuleDirectory = (body: string) =>
  writeFiles(createDirectory(), {
    "agent.mjs": `export default { create: (view) => ({ respond() { ${body} } }) };`,
  });

test("stdout has one response per request, and none of a module's output", async () => {
  const directory = createModuleDirectory('console.log("log"); return view.offer({ x: true });');
  const { code, stdout } = await runNegym(directory, "agent agent.mjs", REQUESTS);
  expect(code).toBe(0);
  expect(
    stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { type: "hello", version: 1 },
    { type: "ready" },
    { type: "move", primitive: "Propose", object: { x: true }, utilities: { offered: 1 } },
  ]);
});

test("an unknown agent answers hello with the error, and exits 2", async () => {
  const { code, stdout } = await runNegym(createDirectory(), "agent boulwar", REQUESTS);
  expect([code, JSON.parse(stdout)]).toEqual([
    2,
    { type: "error", message: 'unknown agent "boulwar"; did you mean "boulware"?' },
  ]);
});

test("the process exits when stdin closes in a turn that never ends", async () => {
  const { child, printed, exit } = startNegym(createModuleDirectory("for (;;);"), "agent agent.mjs");
  child.stdin.write(REQUESTS);
  await waitUntil(() => printed.stdout.includes("ready"));
  child.stdin.end();
  expect(await exit).toBe(0);
});

test("convert prints its files as JSON, and exits 2 if they exist", async () => {
  const directory = createDirectory();
  const command = "convert used-car --format yaml --out car";
  expect((await runNegymJson(directory, command)).scenarios[0].files).toEqual(["car/scenario.yaml"]);
  expect((await runNegym(directory, command)).code).toBe(2);
});
