import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { LiveAgent, type Move } from "../../../live/index.ts";
import { computePolicyDigest } from "../../../live/server/learned-policy-file.ts";
import { Journal } from "../../../live/server/storage/journal.ts";
import { SqliteDatabase } from "../../../live/server/storage/sqlite-database.ts";
import { formatPolicy } from "../../../policies/file/serialize.ts";
import { fit } from "../../../training/commands/fit.ts";
import { loadPolicy } from "../../../training/setup/input-resolver.ts";
import { createPieScenario } from "../../envs/fixtures.ts";
import { createTemporaryDirectoryFactory } from "../../training/fixtures.ts";
import { createOffer } from "../fixtures.ts";
import {
  ACCEPT,
  DISK_FULL,
  EMPTY_POLICY,
  POLICY,
  PROPOSAL,
  REJECT,
  SCENARIO,
  spyOnCommits,
  startService,
} from "./fixtures.ts";

const createDirectory = createTemporaryDirectoryFactory();
const agent = new LiveAgent(EMPTY_POLICY, SCENARIO);
const MESSAGES = {
  running: [PROPOSAL, createOffer(1)],
  deal: [PROPOSAL, ACCEPT],
  walkaway: [PROPOSAL, REJECT],
  deleted: [PROPOSAL, ACCEPT],
  "old-deal": [PROPOSAL, ACCEPT],
  "old-running": [PROPOSAL],
};

function playSession(messages: Move[], player = agent) {
  const session = player.open();
  for (const message of messages) session.receive(message);
  return session;
}

/** Returns a session's journal entries: its opening, then one for each message. */
function createEntries(id: string, messages: Move[], at: number) {
  const encodeNumbers = (numbers) => numbers.map((number) => `(${number})`).join("");
  const session = agent.open();
  return [
    { id, at, story: "-", check: session.toJSON().check },
    ...messages.map((message) => {
      const decisionCount = session.toJSON().choices.length;
      const ended = session.receive(message).status !== "running" || undefined;
      const { heard, choices, check } = session.toJSON();
      const story = `,${encodeNumbers(heard.at(-1))}:${encodeNumbers(choices.slice(decisionCount))}`;
      return { id, at, story, check, ended, learn: id === "deal" ? ended : undefined };
    }),
  ];
}

function writeJournal(
  version = 2,
  data = createDirectory(),
  messagesById: Record<string, Move[]> = MESSAGES,
) {
  const policy = agent.toPolicy();
  const lines = [
    [
      { format: "negotiation-gym/journal", version, terms: agent.sessionHeader },
      { progress: { origin: computePolicyDigest(policy), policy, sessions: 4 } },
    ],
    ...Object.entries(messagesById).map(([id, messages]) =>
      createEntries(id, messages, id.startsWith("old") ? Date.now() - 9000 : Date.now()),
    ),
    [{ deletedId: "deleted" }, { expiry: Date.now() - 8000 }],
  ].map((entries) => JSON.stringify(entries));
  const path = join(data, "journal");
  writeFileSync(path, lines.map((json) => `${crc32(json).toString(16).padStart(8, "0")} ${json}\n`).join(""));
  return { data, path };
}

function learnDeal() {
  const learningAgent = new LiveAgent(EMPTY_POLICY, SCENARIO, { learn: true });
  playSession(MESSAGES.deal, learningAgent);
  return learningAgent.toPolicy().table;
}

async function expectMigrated(data: string) {
  const { client, operator } = await startService({ data, learn: true });
  const { sessions } = await operator.requestJson("/operator/sessions");
  expect(sessions.map(({ id }) => id).sort()).toEqual(["deal", "old-deal", "running", "walkaway"]);
  for (const { id } of sessions) {
    const { moves, status } = playSession(MESSAGES[id]);
    expect(await client.readSession(id)).toEqual({ moves, status });
  }
  expect(await operator.requestJson("/operator/stats")).toMatchObject({ running: 1, deals: 2, learned: 5 });
  const policy = await operator.requestJson("/operator/policy");
  expect(new LiveAgent(policy, SCENARIO).toPolicy().table).toEqual(learnDeal());
  expect((await client.sendMove("running", 4, ACCEPT)).body).toEqual({ status: "deal" });
  expect(readdirSync(data).filter((name) => name.startsWith("journal"))).not.toContain("journal");
}

test.each([1, 2])(
  "a version %i journal keeps its sessions, its expired deals and its learning",
  async (version) => {
    const { data } = writeJournal(version);
    await (await startService({ data })).close();
    await expectMigrated(data);
  },
);

test("a migration that is interrupted at any transaction completes at the next start", async () => {
  const { path } = writeJournal();
  const { commitWrites } = SqliteDatabase.prototype;
  const commits = spyOnCommits();
  for (let commitCount = 0, isInterrupted = true; isInterrupted; commitCount++) {
    const data = createDirectory();
    copyFileSync(path, join(data, "journal"));
    for (let index = 0; index < commitCount; index++) commits.mockImplementationOnce(commitWrites);
    commits.mockRejectedValueOnce(DISK_FULL);
    await expect(startService({ data })).rejects.toThrow("sessions cannot be stored there");
    isInterrupted = readdirSync(data).includes("journal");
    await expectMigrated(data);
  }
});

test("a journal that is imported again adds later moves, and undoes none", async () => {
  const { data } = writeJournal(2, undefined, { first: [PROPOSAL], second: [PROPOSAL, ACCEPT] });
  await (await startService({ data })).close();
  writeJournal(2, data, { first: [PROPOSAL, ACCEPT], second: [PROPOSAL] });
  const { operator } = await startService({ data });
  expect(await operator.requestJson("/operator/stats")).toMatchObject({ running: 0, deals: 2 });
});

test("what was learned from another policy is saved as a file", async () => {
  const { data } = writeJournal();
  const { operator } = await startService({ data, policy: POLICY, learn: true });
  const name = readdirSync(data).find((file) => file.startsWith("learned-"));
  expect((await loadPolicy(join(data, `${name}`))).table).toEqual(learnDeal());
  expect((await operator.requestJson("/operator/stats")).learned).toBe(0);
});

test.each([
  [{ side: 2 }, /cannot be resumed.*saved with side/],
  [{ scenario: createPieScenario([0.5, 0.1]) }, /other attributes, preferences/],
])("another agent's journal is refused and unchanged: case %#", async (options, expectedMessage) => {
  const { data, path } = writeJournal();
  const bytes = readFileSync(path);
  await expect(startService({ data, ...options })).rejects.toThrow(expectedMessage);
  expect(readFileSync(path)).toEqual(bytes);
  await expectMigrated(data);
});

test("a partial last line is ignored with a warning, and other corruption is refused with its line", async () => {
  const { data, path } = writeJournal();
  const text = readFileSync(path, "utf8");
  for (const [corrupt, expectedMessage] of [
    [
      text.replace('"at"', '"to"'),
      `line 2: the line is corrupt.* truncate it to ${text.indexOf("\n") + 1} bytes`,
    ],
    [`${text.slice(0, -1)}x`, "line 8: the line is corrupt"],
    ["dear diary", "not a session journal"],
  ]) {
    writeFileSync(path, corrupt);
    await expect(startService({ data })).rejects.toThrow(new RegExp(expectedMessage));
    expect(readFileSync(path, "utf8")).toBe(corrupt);
  }
  writeFileSync(path, `${text}0123abcd [{"id`);
  const { logLines, close } = await startService({ data });
  expect(logLines[0]).toContain("ignored the 14 bytes");
  await close();
  await expectMigrated(data);
});

test("a log's letters, absent values and other numbers are decoded", () => {
  const state = new Journal().decodeState({ id: "", at: 0, story: "+d,bZ_(52)(-1.5e-7):e,c:", check: 1 });
  expect(state).toEqual({ opens: true, heard: [[1, 51, null, 52, -1.5e-7], [2]], choices: [3, 4], check: 1 });
});

test("fit reads a journal with the agent that wrote it, and changes nothing", async () => {
  const { data } = writeJournal();
  const policy = join(createDirectory(), "policy.json");
  writeFileSync(policy, formatPolicy(EMPTY_POLICY));
  await expect(fit(data)).rejects.toThrow("needs the --policy");
  await expect(fit(data, { policy, scenario: SCENARIO, side: 2 })).rejects.toThrow("saved with side");
  const { agents } = await fit(data, { policy, scenario: SCENARIO, agents: "counterpart" });
  expect(agents[0].model.sessions).toBe(4);
  expect(readdirSync(data)).toEqual(["journal"]);
});
