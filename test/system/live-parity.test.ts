import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { SessionRunner } from "../../envs/core/session-runner.ts";
import { listEnvironments } from "../../envs/registry.ts";
import { createPolicyAgent } from "../../live/create-policy-agent.ts";
import { PersuasionAgent } from "../../live/persuasion/index.ts";
import { exportAccount } from "../../src/persuasion/plain-account.ts";
import { train } from "../../training/commands/train.ts";
import { InputResolver } from "../../training/setup/input-resolver.ts";
import { listThreats, recordDialogues } from "../live/dialogue/fixtures.ts";
import { preferAction } from "../live/prefer-action.ts";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { ROOT, runShell } from "./manual.ts";
import { writeFiles } from "./negym.ts";

// A module embeds a bundle, which only the build has.
const { exportPolicy } = await import(pathToFileURL(join(ROOT, "dist/index.js")).href);
const createDirectory = createTemporaryDirectoryFactory();

const toPlainData = (value: unknown) => JSON.parse(JSON.stringify(value));

/** Plays `policy` in the training game of an environment whose logged messages are those of a live session. */
async function recordSessions(policy, scenario, inputs: InputResolver) {
  const game = inputs.environment.definition.createGame(scenario, policy.frame.rounds);
  const agent = inputs.createPolicyAgent("policy", policy);
  const opponents = await inputs.resolveAgents();
  const step = game.step.bind(game);
  return game.seats.flatMap((seat) =>
    opponents.slice(0, 6).map((opponent, seed) => {
      const openOptions = { opens: seat.order === 0 };
      game.step = (message) => {
        // In persuasion, an opponent draws a history with the agent before the first move.
        const { relationships: [relationship] = [], exchange } = game.view(seat.side);
        if (game.session.turns === 0 && relationship !== undefined) {
          const parties = { own: seat.side, theirs: relationship.party };
          openOptions.terms = {
            accounts: { other: exportAccount(exchange.ledger, relationship.account, parties) },
          };
        }
        return step(message);
      };
      new SessionRunner(game).runSession(seat, agent, opponent, seed);
      const moves = game.session.log.slice(0, game.session.turns).map(({ to, ...move }, turn) => ({
        sender: (game.session.opener + turn) % 2,
        move: toPlainData(move),
      }));
      return { seat, openOptions, moves };
    }),
  );
}

function playLive(agent, { seat, openOptions, moves }, isMarketModule: boolean) {
  const session = agent.open(isMarketModule ? {} : openOptions);
  for (const { sender, move } of moves) {
    const isImplied = isMarketModule && move.primitive === "Acknowledge";
    if (sender !== seat.side && !isImplied && session.status === "running") session.receive(move);
  }
  return session.moves;
}

/** Scenarios with more parties, or with more to disclose, than the default one. */
const EXTRA_SCENARIOS = { authority: ["quote-vetting"], mediation: ["reservoir"], debate: ["lease-deposit"] };

const CASES = listEnvironments().flatMap(({ name }) => [
  [name, "table", undefined],
  [name, "network", undefined],
  ...(EXTRA_SCENARIOS[name] ?? []).map((scenario) => [name, "table", scenario]),
]);

test.each(CASES)(
  "in %s, a %s makes the same moves in training, in a live agent and in an exported module (%s)",
  async (env, model, source) => {
    const inputs = await InputResolver.create({ env });
    const { agentClass } = await inputs.environment.definition.live();
    const [scenario] = await inputs.resolveScenarios(source);
    const modelOptions = model === "table" ? { episodes: 300 } : { episodes: 4, algorithm: "ppo" };
    const options = { env, scenario, sessions: 1, save: false, holdOutOpponents: "none", ...modelOptions };
    const [policy] = (await train(options)).policies;
    const isDialogue = agentClass === "DialogueAgent";
    const isMarket = agentClass === "MarketAgent";
    const records = await (isDialogue
      ? recordDialogues(policy, scenario)
      : recordSessions(policy, scenario, inputs));
    expect(records.length).toBeGreaterThan(0);

    for (const [sideIndex, sideRecords] of Map.groupBy(records, ({ seat }) => seat.side)) {
      const side = isMarket ? undefined : sideIndex + 1;
      const out = join(createDirectory(), "agent.mjs");
      await exportPolicy(policy, { scenario, side, out });
      const { createAgent } = await import(pathToFileURL(out).href);
      // Training allows every threat.
      const allowThreats = isDialogue ? listThreats(policy, scenario, sideIndex) : createAgent().threats;
      const agent = await createPolicyAgent(policy, scenario, { side, allowThreats });
      const moduleAgent = createAgent(undefined, { allowThreats });
      for (const record of sideRecords) {
        const moves = playLive(agent, record, false);
        // Once a party has left a dialogue, it only waits, and its live session has ended.
        const laterMoves = record.moves.slice(moves.length).filter(({ sender }) => sender === sideIndex);
        expect(laterMoves.filter(({ move }) => move.primitive !== "wait")).toEqual([]);
        expect(moves.slice(0, record.moves.length)).toMatchObject(
          record.moves.slice(0, moves.length).map(({ move }) => toPlainData(move)),
        );
        expect(playLive(moduleAgent, record, isMarket)).toEqual(moves);
      }
    }
  },
);

test("the declarations of a persuasion module and of a dialogue module type their messages", async () => {
  const cwd = createDirectory();
  for (const [env, scenario] of Object.entries({ persuasion: "used-car", barter: "home-improvement" })) {
    const [policy] = (
      await train({ env, scenario, episodes: 10, sessions: 1, save: false, holdOutOpponents: "none" })
    ).policies;
    await exportPolicy(policy, { scenario, out: join(cwd, `${env}.mjs`) });
  }
  writeFiles(cwd, {
    "use.mts": `import * as barter from "./barter.mjs";
      import * as persuasion from "./persuasion.mjs";
      const session = persuasion.createAgent(undefined, { allowThreats: [] }).open({ terms: { accounts: { ann: null } } });
      export const text: string | undefined = session.receive({ primitive: "Accept", reaction: "persuaded" }).move?.text;
      export const about: string = session.accounts.ann.obligations[0].about;
      export const asks = barter.createAgent().open().receive({ primitive: "Propose", asks: ["nail"] }).move?.asks;
      // @ts-expect-error
      session.receive({ primitive: "Accept", reaction: "amused" });`,
  });
  await expect(
    runShell(
      cwd,
      `"${join(ROOT, "node_modules/.bin/tsc")}" --noEmit --strict --module nodenext --lib es2023 use.mts >&2`,
    ),
  ).resolves.toBe("");
});

test.each([
  ["specialist", 3, "generated:1"],
  ["generalist", 3, "generated:1-2"],
  ["generalist", 2, "generated:1-2"],
])(
  "a persuasion %s for %i parties makes the moves of training from an exported side",
  async (_, partyCount, source) => {
    const options = { env: "persuasion", rounds: 8, parties: partyCount > 2 ? partyCount : undefined };
    const inputs = await InputResolver.create(options);
    const [scenario] = await inputs.resolveScenarios(source);
    const [trained] = (
      await train({
        ...options,
        scenario: source,
        episodes: 300,
        sessions: 1,
        save: false,
        holdOutOpponents: "none",
      })
    ).policies;
    const policy = preferAction(trained, "ThreatDo", "Promise", "believe");
    const game = inputs.environment.definition.createGame(scenario, options.rounds);
    const { parties } = game.frame;
    const policyAgent = inputs.createPolicyAgent("policy", policy);
    let argumentCount = 0;
    for (const seat of game.seats) {
      const { text } = await exportPolicy(policy, { scenario, side: seat.side + 1, format: "scenario" });
      const side = JSON.parse(text);
      const agent = new PersuasionAgent(policy, side, {
        allowThreats: new PersuasionAgent(policy, side).threats,
      });
      new SessionRunner(game).runSession(seat, policyAgent, policyAgent, 0);
      const moves = toPlainData(game.session.log.slice(0, game.session.turns)).map(({ to, ...move }) =>
        to === undefined || partyCount === 2 ? move : { ...move, to: agent.parties.indexOf(parties[to]) },
      );
      const session = agent.open({ opener: parties[game.session.opener] });
      while (session.status === "running")
        session.receive({ ...moves[session.turns], sender: session.nextParty });
      expect(session.moves).toMatchObject(moves);
      expect(session.senders).toEqual(
        moves.map((_, turn) => parties[(game.session.opener + turn) % partyCount]),
      );
      argumentCount += moves.filter(({ about }) => about !== undefined).length;
    }
    expect(argumentCount).toBeGreaterThan(0);
  },
);
