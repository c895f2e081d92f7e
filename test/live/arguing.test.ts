import { describe, expect, test } from "vitest";
import { explainTranscript, loadScenario, train } from "../../index.ts";
import { MarketAgent } from "../../live/market/index.ts";
import { extractPersuasionSide, PersuasionAgent } from "../../live/persuasion/index.ts";
import { EMPTY_ACCOUNT } from "../../src/persuasion/plain-account.ts";
import { readFixture } from "../compatibility/fixtures.ts";
import { createScenario } from "../envs/persuasion/fixtures.ts";
import { preferAction } from "./prefer-action.ts";

const THREATS = ["ThreatDo", "ThreatForbid"];
const isThreat = ({ primitive }) => THREATS.includes(primitive);

describe("persuasion", async () => {
  const { scenario } = await loadScenario("used-car");
  const options = {
    env: "persuasion",
    rounds: 8,
    episodes: 600,
    sessions: 1,
    save: false,
    opponents: "boulware",
  };
  const [policy] = (await train(options)).policies;
  const createAgent = (labels: string[], agentOptions = {}) =>
    new PersuasionAgent(preferAction(policy, ...labels, "hold"), scenario, {
      side: "dealer",
      ...agentOptions,
    });
  const lowOffer = {
    primitive: "ModifReq",
    object: createAgent([], { side: "buyer" }).open({ opens: true }).opening?.object,
  };

  /** Answers with a low offer until the agent sends an argument, and then with `lastMessage`. */
  function playUntilArgument(agent, lastMessage, accounts?) {
    const session = agent.open({ opens: true, terms: { accounts } });
    while (session.status === "running" && session.moves.at(-1).about === undefined)
      session.receive(lowOffer);
    if (session.status === "running") session.receive(lastMessage);
    return session;
  }

  test("a promise in a deal becomes an obligation, and settling it changes the agent's credibility", () => {
    const agent = createAgent(["Promise"]);
    const session = playUntilArgument(agent, { primitive: "Accept", reaction: "persuaded" }, { ann: null });
    const { about, text } = session.moves.at(-2);
    expect(text).toMatch(new RegExp(`^If we agree, you can count on me: ${about}\\. I offer price`));
    const account = JSON.parse(JSON.stringify(session.accounts.ann));
    expect(account).toMatchObject({
      obligations: [{ debtor: "own", kind: "promise", about }],
      own: { reactions: { Promise: "persuaded" } },
    });
    expect(agent.settleObligation(account, 0, false)).toMatchObject({
      obligations: [],
      own: { promisesBroken: 1 },
    });
    expect(() => agent.settleObligation(account, 1, true)).toThrow(
      "obligation must be a whole number from 0 to 0",
    );

    const nextSession = playUntilArgument(agent, { primitive: "Reject" }, { ann: account });
    expect(nextSession.moves.filter((move) => move.about === about)).toEqual([]);
    expect(agent.resume(JSON.parse(JSON.stringify(nextSession))).accounts).toEqual(nextSession.accounts);
  });

  test("mergeAccounts keeps what happened to an account while the session ran", () => {
    const agent = createAgent(["Promise"]);
    const [first, second] = [0, 1].map(() =>
      playUntilArgument(agent, { primitive: "Accept" }, { ann: null }),
    );
    const settled = { ann: agent.settleObligation(first.accounts.ann, 0, true) };
    expect(second.mergeAccounts(settled).ann).toMatchObject({
      own: { promisesKept: 1, argumentCount: 2 },
      obligations: second.accounts.ann.obligations,
    });
  });

  test("a promise that is used up and made again survives the settlement of the earlier one", () => {
    const agent = createAgent([]);
    const promise = { debtor: "theirs", kind: "promise", about: "refer customers" };
    const ann = { ...EMPTY_ACCOUNT, obligations: [promise] };
    const reminded = playUntilArgument(
      createAgent(["Remember"]),
      { ...lowOffer, primitive: "Promise", about: promise.about },
      { ann },
    );
    reminded.receive({ primitive: "Accept" });
    const settled = { ann: agent.settleObligation(ann, 0, true) };
    expect(reminded.mergeAccounts({ ann }).ann.obligations).toEqual([promise]);
    expect(reminded.mergeAccounts(settled).ann.obligations).toEqual([promise]);
  });

  test("a session keeps the order of an account's obligations", () => {
    const obligations = ["promise", "threat"].map((kind) => ({
      debtor: "own",
      kind,
      about: "refer customers",
    }));
    const session = createAgent([]).open({ terms: { accounts: { ann: { ...EMPTY_ACCOUNT, obligations } } } });
    expect(session.accounts.ann.obligations).toEqual(obligations);
  });

  test("only an allowed threat is made, and a defied one becomes an obligation", () => {
    const reject = { primitive: "Reject" };
    expect(playUntilArgument(createAgent(THREATS), reject).moves.filter(isThreat)).toEqual([]);
    const madeThreats = createAgent([]).threats.flatMap((name) => {
      const session = playUntilArgument(createAgent(THREATS, { allowThreats: [name] }), reject);
      const threats = session.moves.filter(isThreat).map(({ about }) => about);
      expect(threats.filter((about) => about !== name)).toEqual([]);
      expect(session.accounts.counterpart.obligations.map(({ about }) => about)).toEqual(threats);
      return threats;
    });
    expect(madeThreats.length).toBeGreaterThan(1);
    expect(() => createAgent([], { allowThreats: ["sue"] })).toThrow('allowThreats: unknown threat "sue"');
    expect(() => createAgent([]).open({ terms: { threats: madeThreats } })).toThrow("give allowThreats");
  });

  test("a side omits the other party's desires that its arguments cannot affect", () => {
    const desires = { customers: 0.3, "good name": 0.4, turnover: 0.12, "early retirement": 0.5 };
    const generalist = { ...policy, observation: { ...policy.observation, sides: [] } };
    const { profiles } = extractPersuasionSide(generalist, createScenario({ seller: { desires } }), "buyer");
    const names = profiles[0].persuasion.others[0].desires.map(({ name }) => name);
    expect(names).toEqual(["customers", "good name", "turnover"]);
  });

  test("an explanation has every decision of a turn", async () => {
    const session = playUntilArgument(createAgent(["Promise"]), { primitive: "Accept" });
    const { moves } = await explainTranscript(policy, session.toJSON(), { scenario, side: "dealer" });
    const { action, laterDecisions = [] } = moves.at(-2).explanation;
    expect([action, ...laterDecisions.map((decision) => decision.action)]).toContain("Promise");
  });

  test("an ended and an expired session both update the table", () => {
    const agent = new PersuasionAgent(policy, scenario, { learn: true });
    const [ended, expired] = [agent.open({ opens: true }), agent.open({ opens: true })];
    ended.receive({ primitive: "Accept" });
    expired.expire();
    expect(agent.learned).toBe(2);
    expect(agent.toPolicy().table).not.toEqual(policy.table);
  });

  test("a session's own walk-away value applies", () => {
    const session = createAgent([]).open({ opens: true, terms: { walkAway: 0.9 } });
    expect(session.profile).toMatchObject({ reservation: 0.9, persuasion: expect.any(Object) });
  });

  test.each([
    [{ ...lowOffer, primitive: "Promise", about: "a pony" }, 'unknown action "a pony"'],
    [{ ...lowOffer, primitive: "Remember", about: "a pony" }, 'no promise of "a pony" is owed'],
    [{ ...lowOffer, note: "hello" }, 'unknown key "note"'],
  ])("an illegal message changes nothing: %j", (message, detail) => {
    const session = createAgent([]).open({ opens: true });
    expect(() => session.receive(message)).toThrow(detail);
    expect(session.turns).toBe(1);
  });

  test.each([
    [{ accounts: { ann: null, bob: null } }, 'terms: accounts: expected one account, got ["ann","bob"]'],
    [{ accounts: { ann: {} } }, 'terms: the account "ann": own: required value is missing'],
    [{ conduct: {} }, "conduct applies only to the environment offers"],
  ])("open rejects the terms %j", (terms, message) => {
    expect(() => createAgent([]).open({ terms })).toThrow(message);
  });
});

describe("market", async () => {
  const [policy] = (await train({ env: "market", episodes: 60, sessions: 1, save: false })).policies;
  const scenario = readFixture("market-side.json");
  const createAgent = (labels: string[], options = {}) =>
    new MarketAgent(preferAction(policy, ...labels, "hold", "keep the promise"), scenario, options);

  /** Plays one day as Carter, who repeats a high price until the agent sends an argument. */
  function playDay(run, lastMessage) {
    let [move] = run.receive({ primitive: "Introduce", agents: ["Carter"] });
    while (move.object !== undefined && move.about === undefined)
      [move] = run.receive({ primitive: "ModifReq", object: { price: 580, pickup: "this week" } });
    if (move.object !== undefined) run.receive(lastMessage);
    return run;
  }

  test("only an allowed threat is made", () => {
    const reject = { primitive: "Reject" };
    expect(playDay(createAgent(THREATS).open(), reject).moves.filter(isThreat)).toEqual([]);
    const madeThreats = createAgent([]).threats.flatMap((name) => {
      const threats = playDay(createAgent(THREATS, { allowThreats: [name] }).open(), reject).moves.filter(
        isThreat,
      );
      expect(
        threats.filter(({ about, text }) => about !== name || !text.startsWith("Unless we agree")),
      ).toEqual([]);
      return threats;
    });
    expect(madeThreats.length).toBeGreaterThan(0);
  });

  test("a later run starts from the accounts of an earlier one, and leaves its obligations to the operator", () => {
    const agent = createAgent(["Promise"]);
    const firstRun = playDay(agent.open(), { primitive: "Accept", reaction: "persuaded" });
    const { Carter } = firstRun.accounts;
    const owed = {
      ...Carter,
      obligations: [{ debtor: "own", kind: "promise", about: firstRun.moves.find(({ due }) => due).about }],
    };
    expect(Carter.own.reactions).toEqual({ Promise: "persuaded" });

    const laterRun = agent.open({ terms: { accounts: { Carter: owed } } });
    expect(laterRun.opening.primitive).toBe("Ask");
    expect(laterRun.accounts.Carter).toEqual(owed);
    expect(agent.resume(JSON.parse(JSON.stringify(laterRun))).accounts).toEqual(laterRun.accounts);
    expect(firstRun.accounts.Carter).toEqual(Carter);
  });

  test("mergeAccounts carries a scenario's debt into a new account", () => {
    const [{ debtor, service }] = scenario.debts;
    const { obligations } = createAgent([]).open().mergeAccounts({})[debtor];
    expect(obligations).toEqual([{ debtor: "theirs", kind: "promise", about: service }]);
  });

  test("a closed and an expired run both update the table, and a run can be explained", async () => {
    const agent = new MarketAgent(policy, scenario, { learn: true });
    const [closed, expired] = [agent.open(), agent.open()];
    for (const run of [closed, expired]) {
      for (const primitive of ["Accept", "Reject"]) {
        run.receive({ primitive: "Introduce", agents: ["Carter", "Other"] });
        run.receive({ primitive });
      }
    }
    closed.receive({ primitive: "Close" });
    expired.expire();
    expect([agent.learned, closed.status, expired.status]).toEqual([2, "closed", "closed"]);
    expect(agent.toPolicy().table).not.toEqual(policy.table);
    const { moves } = await explainTranscript(policy, closed.toJSON(), { scenario });
    expect(moves.filter(({ explanation }) => explanation).map(({ primitive }) => primitive)).toEqual([
      "Propose",
      "Propose",
    ]);
  });
});
