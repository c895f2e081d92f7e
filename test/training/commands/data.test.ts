import { hash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, afterEach, beforeEach, expect, test, vi } from "vitest";
import { installSuite, installSuiteFiles, listSuites } from "../../../training/commands/data.ts";
import { loadScenarios } from "../../../training/setup/scenario-loader.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const FILES = {
  "cars/used-car.yaml": readFileSync("scenarios/used-car.yaml"),
  "jobs/job-offer.yaml": readFileSync("scenarios/job-offer.yaml"),
};
const BASE_PATH = "/owner/repository/abc123/domains/";

/** Replaces the response for the second file. */
let sendFault = null;
let requestCount = 0;
const server = createServer((request, response) => {
  requestCount++;
  const content = FILES[request.url.replace(BASE_PATH, "")];
  if (sendFault && request.url.includes("jobs")) sendFault(response, content);
  else response.writeHead(content ? 200 : 404).end(content);
}).listen(0, "127.0.0.1");
await once(server, "listening");
const mirror = `http://127.0.0.1:${server.address().port}`;

let suite = null;
let dataDirectory = "";
beforeEach(() => {
  sendFault = null;
  requestCount = 0;
  dataDirectory = createDirectory();
  vi.stubEnv("NEGYM_SUITES", dataDirectory);
  const checksumFile = join(createDirectory(), "files.sha256");
  const lines = Object.entries(FILES).map(([path, content]) => `${hash("sha256", content)}  ${path}\r\n`);
  writeFileSync(checksumFile, lines.join(""));
  const origin = { repository: "owner/repository", commit: "abc123", directory: "domains", checksumFile };
  suite = { summary: "a test", origin, pattern: /^(.+)\// };
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => server.close());

test("downloads a suite once, and its name then loads its scenarios", async () => {
  await expect(loadScenarios(["anac2010"])).rejects.toThrow("not installed; run negym data anac2010");
  expect(await installSuiteFiles("anac2010", suite, { mirror })).toMatchObject({
    scenarios: 2,
    installed: true,
  });
  await installSuiteFiles("anac2010", suite, { mirror });
  expect(requestCount).toBe(2);
  expect(readdirSync(dataDirectory)).toEqual(["anac2010"]);
  const loaded = await loadScenarios(["anac2010"]);
  expect(loaded.map(({ scenario }) => scenario.name)).toEqual(["used-car", "job-offer"]);
});

test.each([
  ["altered", (response, content) => response.end(`${content} `), /expected the SHA-256 \w{64}, got \w{64}/],
  [
    "cut off",
    (response, content) => response.write(content.subarray(0, 9), () => response.destroy()),
    /failed/,
  ],
  ["missing", (response) => response.writeHead(404).end(), /HTTP status 404/],
  ["oversized", (response) => response.end(Buffer.alloc(3_000_000)), /exceeds 2000000 bytes/],
])("a download that is %s is refused and leaves nothing", async (_, send, message) => {
  sendFault = send;
  const installation = installSuiteFiles("test", suite, { mirror });
  await expect(installation).rejects.toThrow(message);
  await expect(installation).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining("job-offer"),
  });
  expect(readdirSync(dataDirectory)).toEqual([]);
});

test("takes files from a local copy by name and checksum, whatever its layout", async () => {
  const from = createDirectory();
  mkdirSync(join(from, "a", "b"), { recursive: true });
  writeFileSync(join(from, "a", "b", "used-car.yaml"), FILES["cars/used-car.yaml"]);
  await expect(installSuiteFiles("test", suite, { from })).rejects.toThrow("has no file job-offer.yaml");
  writeFileSync(join(from, "job-offer.yaml"), "another version");
  await expect(installSuiteFiles("test", suite, { from })).rejects.toThrow("it is another version");
  expect(readdirSync(dataDirectory)).toEqual([]);
  writeFileSync(join(from, "a", "job-offer.yaml"), FILES["jobs/job-offer.yaml"]);
  expect(await installSuiteFiles("test", suite, { from })).toMatchObject({ installed: true });
  expect(requestCount).toBe(0);
});

test("never replaces an installed file that was edited", async () => {
  await installSuiteFiles("test", suite, { mirror });
  const path = join(dataDirectory, "test", "cars", "used-car.yaml");
  writeFileSync(path, "edited");
  await expect(installSuiteFiles("test", suite, { mirror })).rejects.toThrow("the files differ");
  expect(readFileSync(path, "utf8")).toBe("edited");
});

test("lists the suites with their scenario counts, and suggests a name", async () => {
  expect(listSuites().map(({ name, scenarios, installed }) => `${name} ${scenarios} ${installed}`)).toEqual(
    expect.arrayContaining(["anac2012 72 false", "anac2012-a 24 false", "anl2022 10 false"]),
  );
  await expect(async () => installSuite("anac-2012-a", { mirror })).rejects.toThrow(
    /did you mean "anac2012-a"/,
  );
});
