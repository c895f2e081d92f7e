import { describe, expect, test } from "vitest";
import { DialogueAgent, extractSide } from "../../../live/dialogue/index.ts";
import { LiveAgent } from "../../../live/index.ts";
import { explainTranscript } from "../../../training/commands/deploy/explain.ts";
import { preferAction } from "../prefer-action.ts";
import {
  listThreats,
  loadDialogueScenario,
  recordDialogues,
  replayDialogue,
  trainDialoguePolicy,
} from "./fixtures.ts";

const SOURCES = {
  authority: "quote-survey",
  barter: "home-improvement",
  debate: "credit-line",
  mediation: "salary",
  split: "flea-market",
};
const CASES = {};
for (const [env, source] of Object.entries(SOURCES)) {
  const [policy, scenario] = [
    await trainDialoguePolicy(env, source),
    await loadDialogueScenario(env, source),
  ];
  const dialogues = (await recordDialogues(policy, scenario)).filter(({ seat }) => seat.side === 1);
  CASES[env] = { policy, scenario, dialogues };
}
const TERMS = { pool: [1, 2, 2], values: [2, 3, 1] };
const ENVIRONMENTS = Object.keys(SOURCES);

function createAgent(env: string, options = {}) {
  return new DialogueAgent(CASES[env].policy, CASES[env].scenario, { side: 2, ...options });
}

describe.each(ENVIRONMENTS)("%s", (env) => {
  const { policy, scenario, dialogues } = CASES[env];

  test("a session that is stored and resumed at every turn makes the moves of training", () => {
    const session = replayDialogue(createAgent(env), dialogues[0], true);
    expect(session.moves).toEqual(dialogues[0].moves.map(({ move }) => move));
    expect(session.payoff).toBeCloseTo(dialogues[0].payoff);
    expect(session.transcript.length).toBeGreaterThan(0);
  });

  test("resume rejects an altered state", () => {
    const agent = createAgent(env);
    const state = replayDialogue(agent, dialogues[0]).toJSON();
    expect(() => agent.resume({ ...state, heard: state.heard.slice(1) })).toThrow("data was altered");
  });

  test("explainTranscript explains exactly the agent's moves, from a state or from a list of moves", async () => {
    const session = replayDialogue(createAgent(env), dialogues[0]);
    for (const transcript of [session.toJSON(), { moves: session.moves, ...dialogues[0].openOptions }]) {
      const { moves } = await explainTranscript(policy, transcript, { scenario, side: 2 });
      expect(moves.map(({ explanation }) => explanation !== undefined)).toEqual(
        dialogues[0].moves.map(({ sender }) => sender === 1),
      );
    }
  });

  test("an ended and an expired session both update the table", () => {
    const agent = createAgent(env, { learn: true });
    replayDialogue(agent, dialogues[0]);
    const opener = new DialogueAgent(policy, scenario, { learn: true });
    opener.open({ opens: true, terms: env === "split" ? TERMS : undefined }).expire();
    expect([agent.learned, opener.learned]).toEqual([1, 1]);
    expect(agent.toPolicy().table).not.toEqual(policy.table);
  });

  test("a side is its own side, and no other", () => {
    const side = extractSide(policy.environment, scenario, 2);
    expect(extractSide(policy.environment, JSON.parse(JSON.stringify(side)))).toEqual(side);
    expect(() => extractSide(policy.environment, side, 1)).toThrow("holds only the side");
  });

  test("LiveAgent names the class that runs the policy", () => {
    expect(() => new LiveAgent(policy, scenario)).toThrow("negotiation-gym/live/dialogue");
  });
});

test.each([
  ["authority", ['plans_out_of_date","source', '"weight":0.4,', '"cost":0.1,', '"reservation":0.25']],
  ["barter", ['"resources":["screw"', '"goals":["hangPicture"]']],
  ["debate", ["valuable(C) -< customer(C), large_order(C)", "sound(P) -< audited(P)"]],
  ["mediation", ["argWsalary", "myhome(roma)", "0.45"]],
  ["split", ['"values"']],
])("the second side of %s lacks the first side's private data", (env, secrets) => {
  const { policy, scenario } = CASES[env];
  const sideText = JSON.stringify(extractSide(policy.environment, scenario, 2));
  expect(secrets.filter((secret) => JSON.stringify(scenario).includes(secret))).toEqual(secrets);
  expect(secrets.filter((secret) => sideText.includes(secret))).toEqual([]);
});

const OFFER = {
  primitive: "offer",
  object: { time: 24, detail: "full", premises: "all sites", charge: 100 },
};
const PROPOSAL = {
  primitive: "Propose",
  asks: ["nail"],
  offers: [],
  uses: ["hammer", "pictureByNail"],
  goals: ["hangPicture"],
};
const ASSERTION = { primitive: "Assert", rules: ["grant_credit(C) -< customer(C)"] };
const OPENING = { primitive: "open-dialog" };

test.each([
  ["authority", [], { primitive: "offer", object: { time: 25 } }, 'attribute "time"'],
  ["authority", [], { ...OFFER, from: "chairman" }, 'it is the turn of "dd", got from "chairman"'],
  ["authority", [], { ...OFFER, to: "csd" }, '"dd" has no thread with "csd"'],
  [
    "authority",
    [OFFER],
    { primitive: "appeal", claim: "time = 24", grounds: "a & b", sources: ["dd"] },
    "sources: expected 2 agents",
  ],
  [
    "authority",
    [OFFER],
    { primitive: "appeal", claim: "time = 24", grounds: "a", sources: ["chairmen"] },
    'did you mean "chairman"',
  ],
  [
    "authority",
    [OFFER],
    { primitive: "threaten", act: "withdraw(dd, sd)" },
    'exactly one of "object" and "condition"',
  ],
  [
    "barter",
    [],
    { ...PROPOSAL, asks: ["nial"] },
    'asks: unknown object, goal or plan "nial"; did you mean "nail"?',
  ],
  ["barter", [], { ...PROPOSAL, uses: [] }, "do not achieve goals"],
  ["barter", [], { ...PROPOSAL, offer: [] }, 'unknown key "offer"'],
  ["barter", [], { primitive: "Accept" }, "Accept is not legal now"],
  ["debate", [], { ...ASSERTION, rules: ["grant_credit(C) -<< x"] }, "rules[0]"],
  [
    "debate",
    [],
    { ...ASSERTION, rules: [...ASSERTION.rules, "sound(P) -< audited(P)"] },
    "minimal, consistent set",
  ],
  ["debate", [], { ...ASSERTION, rules: ["grant_credit(acme)"] }, "allows no private fact or strict rule"],
  [
    "debate",
    [],
    { ...ASSERTION, rules: ["grant_credit(C) -< exposed(C, C)"] },
    /^the message contradicts the dialogue so far, or exceeds a search limit$/,
  ],
  [
    "mediation",
    [OPENING],
    { primitive: "propose-deal", deal: ["salary(950)"] },
    'deal: unknown term "salary(950)"',
  ],
  [
    "mediation",
    [OPENING],
    { primitive: "accept-deal", deal: ["salary(1200)"], inferred: ["salary(1000)"] },
    "CR4",
  ],
  [
    "mediation",
    [OPENING],
    { primitive: "provide-argument", argument: { name: "a", beliefs: ["p"], conclusions: ["q"] } },
    "does not follow",
  ],
  [
    "mediation",
    [OPENING],
    { primitive: "store-argument", argument: { name: "a" } },
    'unknown key "argument"',
  ],
  ["split", [], { primitive: "Offer", keep: [2, 0, 0] }, "within the pool"],
  ["split", [], { primitive: "Offer", keep: "all" }, "keep: expected"],
  ["split", [], null, "a message needs a primitive"],
])("%s rejects an illegal message and changes nothing: %j, %j", (env, earlierMessages, message, detail) => {
  const session = createAgent(env).open({ terms: env === "split" ? TERMS : undefined });
  for (const earlier of earlierMessages) session.receive(earlier);
  const state = session.toJSON();
  const matcher =
    typeof detail === "string" ? expect.stringContaining(detail) : expect.stringMatching(detail);
  expect(() => session.receive(message)).toThrow(
    expect.objectContaining({ name: "IllegalMove", detail: matcher }),
  );
  expect(session.toJSON()).toEqual(state);
});

test("a debater answers an argument whose rules are in no scenario", () => {
  const { move } = createAgent("debate").open().receive(ASSERTION);
  expect(move).toMatchObject({ primitive: "Rebut", target: 0, conclusion: "~grant_credit(acme)" });
});

test("a stored argument is in confided, and in no move or reply", () => {
  const { policy, scenario } = CASES.mediation;
  const session = new DialogueAgent(preferAction(policy, "confide"), scenario, { side: 2 }).open();
  for (let message = OPENING; session.status === "running"; message = { primitive: "wait" })
    session.receive(message);
  const storeMoves = session.moves.filter(({ primitive }) => primitive === "store-argument");
  expect(storeMoves).toEqual(session.confided.map(() => ({ primitive: "store-argument" })));
  expect(scenario.parties[1].arguments).toContainEqual(session.confided[0]);
});

test("a split session needs valid terms, unless the scenario has one instance", () => {
  const { policy } = CASES.split;
  expect(() => createAgent("split").open()).toThrow("needs terms: { pool, values }");
  expect(() => createAgent("split").open({ terms: { ...TERMS, values: [1, 1, 1] } })).toThrow(
    "terms: the values 1,1,1",
  );
  const scenario = { name: "one", instances: [{ pool: TERMS.pool, values: [TERMS.values, [6, 0, 2]] }] };
  expect(new DialogueAgent(policy, scenario).open({ opens: true }).opening?.primitive).toBe("Offer");
  expect(() => createAgent("barter").open({ terms: TERMS })).toThrow('terms: unknown key "pool"');
});

describe("threats in authority", () => {
  const { policy, scenario } = CASES.authority;
  const allowThreats = listThreats(policy, scenario, 0);
  const counterOffer = {
    primitive: "offer",
    object: { time: 72, detail: "outline", premises: "main site", charge: 300 },
  };
  const createThreateningAgent = (options = {}) =>
    new DialogueAgent(preferAction(policy, "threaten"), scenario, options);
  function countThreats(sessions) {
    for (const session of sessions) while (session.status === "running") session.receive(counterOffer);
    return sessions.flatMap(({ moves }) => moves).filter(({ primitive }) => primitive === "threaten").length;
  }
  const openSessions = (agent) => Array.from({ length: 2 }, () => agent.open({ opens: true }));

  test("only an allowed threat is made", () => {
    expect(countThreats(openSessions(createThreateningAgent()))).toBe(0);
    expect(countThreats(openSessions(createThreateningAgent({ allowThreats })))).toBeGreaterThan(0);
    expect(() => createThreateningAgent({ allowThreats: ["sack you"] })).toThrow(
      'allowThreats: unknown threat "sack you"',
    );
  });

  test("a session resumes, and makes no more threats, after the operator withdraws them", () => {
    const agent = createThreateningAgent();
    const sessions = openSessions(createThreateningAgent({ allowThreats })).map((session) =>
      agent.resume(session.toJSON()),
    );
    expect(countThreats(sessions)).toBe(0);
    expect(sessions[0].explain(0).masked).toContainEqual({
      action: "threaten",
      reason: "the operator has allowed no threat",
    });
  });
});

test("with three parties, open needs the opener, and the agent replies only in its own turn", async () => {
  const policy = await trainDialoguePolicy("mediation", "reservoir", { episodes: 20 });
  const agent = new DialogueAgent(policy, await loadDialogueScenario("mediation", "reservoir"), { side: 3 });
  expect(() => agent.open()).toThrow("with 3 parties, give the opener");
  const session = agent.open({ opener: agent.parties[0] });
  expect(session.receive(OPENING).move).toBeUndefined();
  expect(session.nextParty).toBe(agent.parties[1]);
  expect(agent.resume(session.toJSON()).receive({ primitive: "join-dialog" }).move).toEqual({
    primitive: "join-dialog",
  });
});
