// Speaks the line protocol to java/GeniusHost.java. genius-stand-ins/ has the part of Genius's API that the host uses.
import { execFile } from "node:child_process";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { GENIUS_ADAPTER } from "../../training/external/genius.ts";
import { computeUtilities } from "../src/scenarios/fixtures.ts";
import { startProcess, waitUntil } from "./processes.ts";

const STAND_INS = join(import.meta.dirname, "genius-stand-ins");
const JAVA_DIRECTORY = join(import.meta.dirname, "../../java");
const ESCAPED_CHOICE = 'fish & "chips" <é>\n😀';
const OFFER = { dish: ESCAPED_CHOICE, guests: 7, rate: 1.2345, price: 125, insured: true, grade: "A" };

const SCENARIO: Scenario = {
  name: "dinner",
  attributes: [
    { name: "dish", type: "choice", choices: ["soup", ESCAPED_CHOICE] },
    { name: "guests", type: "integer", min: 2, max: 12 },
    { name: "rate", type: "real", min: 1, max: 2 },
    { name: "price", type: "integer", min: 100, max: 200, step: 25 },
    { name: "insured", type: "boolean" },
    { name: "grade", type: "choice", choices: ["B", "A"], modifiable: false, value: "A" },
    { name: "gift", type: "choice", choices: ["mug", "(absent)"], optional: true },
  ],
  profiles: [],
};

const createLinearTerm = (min: number, max: number) => ({
  weight: 0.125,
  scores: [[min, 0] as const, [max, 1] as const],
  absent: 0.5,
});
const TERMS = [
  [0, 1],
  [2, 12],
  [1, 2],
  [100, 200],
  [0, 1],
  [0, 1],
  [0, 1],
].map(([min, max]) => createLinearTerm(min, max));

function createScenario(overrides: Partial<Scenario["profiles"][number]> = {}): Scenario {
  const utility = { type: "additive", terms: TERMS } as const;
  return { ...SCENARIO, profiles: [{ name: "guest", utility, reservation: 0, discount: 0.9, ...overrides }] };
}

let directory: string;
const createDirectory = () => mkdtempSync(join(directory, "é "));

/** Compiles `sources` with all warnings as errors, and returns the directory of the classes. */
async function compileJava(sources: string[], classpath = createDirectory()): Promise<string> {
  const outputDirectory = createDirectory();
  const options = ["-Xlint:all", "-Werror", "-encoding", "UTF-8", "-cp", classpath, "-d", outputDirectory];
  await promisify(execFile)("javac", [...options, ...sources]);
  return outputDirectory;
}

/** Writes the stand-ins with the differences of Genius 8, and returns their paths. */
function writeGenius8Sources(): string[] {
  const sourceDirectory = createDirectory();
  return globSync("**/*.java", { cwd: STAND_INS }).map((file) => {
    const text = readFileSync(join(STAND_INS, file), "utf8")
      .replaceAll("genius.core.list", "list")
      .replaceAll("genius.core", "negotiator")
      .replace("UserModel userModel,", "");
    mkdirSync(dirname(join(sourceDirectory, file)), { recursive: true });
    writeFileSync(join(sourceDirectory, file), text);
    return join(sourceDirectory, file);
  });
}

const classpaths: Record<number, string> = {};

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), "negym-genius-"));
  classpaths[8] = await compileJava(writeGenius8Sources());
  classpaths[10] = await compileJava(globSync(join(STAND_INS, "**/*.java")));
});
afterAll(() => rmSync(directory, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

/** Starts a host, and sends it the hello request. */
async function startHost(classpath: string, className: string, storage = createDirectory()) {
  vi.stubEnv("NEGYM_GENIUS_CLASSPATH", classpath);
  const [program, ...args] = GENIUS_ADAPTER.getCommand(className);
  const { child, printed, exit } = startProcess(directory, program, args);
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const sendRequest = async (request: object) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await responses.next()).value ?? "null");
  };
  return {
    hello: await sendRequest({ type: "hello", version: 1, storage }),
    printed,
    startSession(scenario: Scenario, overrides = {}) {
      const { files, domainFile, profileFiles } = GENIUS_ADAPTER.writeScenario(scenario);
      const scenarioDirectory = createDirectory();
      for (const [name, text] of files) writeFileSync(join(scenarioDirectory, name), text);
      const paths = {
        domain: join(scenarioDirectory, domainFile),
        profile: join(scenarioDirectory, profileFiles[0]),
      };
      const settings = {
        key: "key",
        party: 1,
        parties: ["host", "guest"],
        opener: 0,
        rounds: 3,
        seed: 42,
        opponent: "rival",
      };
      return sendRequest({ type: "start", scenario, files: paths, ...settings, ...overrides });
    },
    playTurn(round: number, object?: object) {
      const messages = object ? [{ party: 0, primitive: round === 1 ? "Propose" : "ModifReq", object }] : [];
      return sendRequest({ type: "turn", round, time: round / 4, messages });
    },
    endSession(deal: object | null, messages: object[] = []) {
      return sendRequest({ type: "end", ending: deal ? "deal" : "walkaway", deal, payoff: 0, messages });
    },
    /** Closes stdin, checks the exit code, and returns the lines of stderr. */
    async closeInput() {
      child.stdin.end();
      expect(await exit).toBe(0);
      return printed.stderr.trim().split(/\r?\n/);
    },
  };
}

function createExpectedMove(scenario: Scenario, object: object) {
  const utility = expect.closeTo(computeUtilities(scenario, object)[0], 9);
  return { type: "move", primitive: "ModifReq", object, utilities: { received: utility, offered: utility } };
}

describe.each([8, 10])("Genius %i", (version) => {
  test("a NegotiationParty gets offers, the virtual clock, the end callback and its history", async () => {
    const host = await startHost(classpaths[version], "agents.ScriptedParty");
    expect(host.hello).toEqual({ type: "hello", version: 1 });
    const scenario = createScenario();
    expect(await host.startSession(scenario)).toEqual({ type: "ready" });
    expect(await host.playTurn(1, OFFER)).toEqual(createExpectedMove(scenario, OFFER));
    const secondOffer = { ...OFFER, dish: "soup", insured: false, gift: "(absent)" };
    expect(await host.playTurn(2, secondOffer)).toEqual(createExpectedMove(scenario, secondOffer));
    expect(await host.playTurn(3, OFFER)).toMatchObject({ type: "move", primitive: "Accept" });
    expect(await host.endSession(OFFER)).toEqual({ type: "ready" });
    await host.startSession(scenario);
    await host.endSession(null, [{ party: 0, primitive: "Reject" }]);
    await host.startSession(scenario, { key: "another profile" });

    const initLines = ["init ScriptedParty@1 seed 42 rounds 3", "received Inform from null"];
    expect(await host.closeInput()).toEqual([
      ...initLines,
      ...["1 time 0.0000 0.0000", "2 time 0.4995 0.4995", "3 time 0.9990 0.9990"].flatMap((clock) => [
        "received Offer from rival@0",
        `round ${clock}`,
      ]),
      "ended true",
      ...initLines.toSpliced(1, 0, `history rival@0 6 ${computeUtilities(scenario, OFFER)[0].toFixed(3)}`),
      "received EndNegotiation from rival@0",
      "ended without agreement",
      ...initLines,
    ]);
  });

  test("a bilateral Agent's session data survives a restart, and an exception in endSession is only logged", async () => {
    const storage = createDirectory();
    for (const sessionCount of [1, 2]) {
      const host = await startHost(classpaths[version], "agents.CountingAgent", storage);
      await host.startSession(createScenario());
      expect(await host.playTurn(1, OFFER)).toMatchObject({ primitive: "Accept" });
      expect(await host.endSession(OFFER)).toEqual({ type: "ready" });
      expect((await host.closeInput()).slice(0, 2)).toEqual([
        `session ${sessionCount} saved true`,
        "java.lang.IllegalStateException: scripted failure in endSession",
      ]);
    }
  });
});

test("the host's sources compile without warnings", async () => {
  const outputDirectory = await compileJava(globSync(join(JAVA_DIRECTORY, "**/*.java")), classpaths[10]);
  expect(globSync("*.class", { cwd: outputDirectory })).toContain("GeniusHost.class");
});

test("values are converted for non-linear profiles, listed real values and an opening offer", async () => {
  const host = await startHost(classpaths[10], "agents.ScriptedParty");
  const rectangles = [
    { utility: 1, bounds: [{ attribute: 3, min: 110, max: 150 }] },
    {
      utility: 2,
      bounds: [
        { attribute: 1, min: 7, max: 7 },
        { attribute: 4, min: 1, max: 1 },
      ],
    },
    { utility: 4, bounds: [{ attribute: 6, min: 0, max: 9 }] },
  ];
  const scenario = createScenario({
    utility: { type: "rectangles", root: { aggregation: "sum", rectangles }, scale: 8 },
  });
  const listedOffer = { ...OFFER, rate: 1.23 };
  await host.startSession(scenario);
  expect(await host.playTurn(1, listedOffer)).toEqual(createExpectedMove(scenario, listedOffer));
  // The utility of a rounded offer is not reported as that of the received offer.
  expect(await host.playTurn(2, OFFER)).toEqual({
    ...createExpectedMove(scenario, listedOffer),
    utilities: { offered: 0.375 },
  });
  await host.endSession(null);

  vi.stubEnv("NEGYM_GENIUS_ISSUES", "discrete");
  await host.startSession(createScenario(), { opener: 1 });
  expect(await host.playTurn(1)).toEqual({
    type: "move",
    primitive: "Propose",
    object: { dish: "soup", guests: 2, rate: 1, price: 100, insured: false, grade: "A", gift: "mug" },
    utilities: { offered: 0.125 },
  });
});

test("a time-dependent party's time also runs from 0 to 0.999", async () => {
  const host = await startHost(classpaths[10], "negotiator.parties.AbstractTimeDependentNegotiationParty");
  await host.startSession(createScenario());
  await host.playTurn(1, OFFER);
  await host.playTurn(3, OFFER);
  expect(await host.closeInput()).toEqual(["time 0.0", "time 0.999"]);
});

test("SERIALIZABLE persistent data is passed to the next session", async () => {
  vi.stubEnv("NEGYM_GENIUS_PERSISTENCE", "serializable");
  const host = await startHost(classpaths[10], "agents.ScriptedParty");
  await host.startSession(createScenario());
  await host.endSession(null);
  await host.startSession(createScenario());
  expect((await host.closeInput()).filter((line) => line.startsWith("data"))).toEqual([
    "data null",
    "data saved",
  ]);
});

test("an exception or an invalid action is an error response, and EndNegotiation is a Reject", async () => {
  const host = await startHost(classpaths[8], "agents.ScriptedParty");
  for (const [reservation, expected] of [
    [0.1, /^java.lang.IllegalStateException: scripted failure at agents.ScriptedParty.chooseAction\(/],
    [0.2, /chooseAction must return one of \[Accept, Offer, EndNegotiation\], got null$/],
    [0.3, /bid has the invalid value null for issue dish$/],
  ] as const) {
    await host.startSession(createScenario({ reservation }));
    expect(await host.playTurn(1, OFFER)).toEqual({
      type: "error",
      message: expect.stringMatching(expected),
    });
  }
  await host.startSession(createScenario(), { rounds: 1, opener: 1 });
  expect((await host.playTurn(1)).message).toMatch(/one of \[Offer, EndNegotiation\], got Accept$/);
  await host.startSession(createScenario({ reservation: 0.4 }));
  expect(await host.playTurn(1, OFFER)).toMatchObject({ type: "move", primitive: "Reject" });
});

test("the host exits when stdin closes in mid-turn", async () => {
  const host = await startHost(classpaths[10], "agents.ScriptedParty");
  await host.startSession(createScenario({ reservation: 0.5 }));
  const response = host.playTurn(1, OFFER);
  await waitUntil(() => host.printed.stderr.includes("blocking"));
  await host.closeInput();
  expect(await response).toBeNull();
});

test.each([
  [
    "a missing framework",
    false,
    "agents.ScriptedParty",
    /^Genius is not on the classpath.*NEGYM_GENIUS_CLASSPATH/,
  ],
  [
    "a missing class",
    true,
    "agents.Missing",
    /^cannot load the agent class agents.Missing .*NEGYM_GENIUS_CLASSPATH/,
  ],
  ["a class that is no agent", true, "genius.core.Bid", /^genius.core.Bid is not a Genius agent/],
])("%s is an error response to hello", async (_, hasFramework, className, expected) => {
  const host = await startHost(hasFramework ? classpaths[10] : createDirectory(), className);
  expect(host.hello).toEqual({ type: "error", message: expect.stringMatching(expected) });
});
