import { describe, expect, test } from "vitest";
import { MediationDispute } from "../envs/mediation/model/dispute.ts";
import { SocialDialogueArtifact } from "../envs/mediation/model/social-dialogue.ts";
import { loadScenariosFor, mediate } from "../index.ts";
import {
  compareAuthority,
  contractBeliefs,
  describeIllocution,
  evaluateProposal,
  findKernels,
  generateProposals,
  inferDeal,
  interpretAppeals,
  queryProgram,
  reviseBeliefs,
} from "../reasoning.ts";

describe("authority", () => {
  const society = {
    agents: ["chairman", "design", "survey", "sales"],
    roles: ["boss"],
    power: ["boss"],
    relations: [
      ["chairman", "design", "boss"],
      ["design", "survey", "boss"],
    ],
  };
  const receiver = {
    name: "survey",
    knows: [{ formula: "holiday", source: "survey" }],
    rules: ["time = 48 <- holiday"],
  };
  const appeal = { speaker: "design", claim: "time = 24", grounds: "policy" };

  test("describeIllocution gives the parts, the canonical text and a sentence", () => {
    expect(
      describeIllocution(
        society,
        "Threaten(design,survey, not accept(survey,design,time=24), withdraw(design,survey))",
      ),
    ).toEqual({
      primitive: "threaten",
      from: "design",
      to: "survey",
      condition: "not accept(survey, design, time = 24)",
      act: "withdraw(design, survey)",
      text: "threaten(design, survey, not accept(survey, design, time = 24), withdraw(design, survey))",
      sentence: "Unless you accept time = 24, I will break off with you.",
    });
    expect(() => describeIllocution(society, "withdraw(design, servey)")).toThrow('did you mean "survey"');
  });

  test.each([
    [["chairman"], ["survey"], "minimum", "higher"],
    [["survey"], ["design"], "minimum", "lower"],
    [["sales"], ["survey"], "minimum", "neither"],
    [["chairman", "survey"], ["design"], "minimum", "lower"],
    [["chairman", "survey"], ["design"], "maximum", "higher"],
  ])("compareAuthority of %j and %j by the %s is %s", (first, second, measure, expected) => {
    expect(compareAuthority({ ...society, measure }, first, second)).toBe(expected);
  });

  test("an appeal from above defeats a derived argument", () => {
    const { verdicts, arguments: held } = interpretAppeals(society, receiver, [appeal]);
    expect(verdicts).toMatchObject([
      { accepted: true, support: ["design"], conflicts: [{ claim: "time = 48", support: ["survey"] }] },
    ]);
    expect(held.map(({ claim }) => claim)).toContain("time = 24");
    expect(held.map(({ claim }) => claim)).not.toContain("time = 48");
  });

  test("the same appeal from a peer fails, unless it cites a superior", () => {
    const appeals = [
      { ...appeal, speaker: "sales" },
      { ...appeal, speaker: "sales", sources: ["chairman"] },
    ];
    expect(interpretAppeals(society, receiver, appeals).verdicts).toMatchObject([
      { accepted: false, reason: "Its support (sales) does not outrank that of time = 48 (survey)." },
      { accepted: true, support: ["chairman"] },
    ]);
  });

  test("a conservative agent ignores a peer even without a conflict", () => {
    const appeals = [{ ...appeal, speaker: "sales" }];
    const isAccepted = (interpretation) =>
      interpretAppeals(society, { name: "survey", interpretation }, appeals).verdicts[0].accepted;
    expect([isAccepted("open-minded"), isAccepted("conservative")]).toEqual([true, false]);
  });
});

describe("barter", async () => {
  const [domain] = await loadScenariosFor("barter", "home-improvement");
  const [first, second] = domain.parties;
  const proposal = {
    asks: ["nail"],
    offers: ["screw"],
    uses: ["hammer", "pictureByNail"],
    goals: ["hangPicture"],
  };

  test("findKernels lists the minimal sets within the resources", () => {
    expect(findKernels(domain, ["hangPicture"])).toEqual([
      ["hangPicture"],
      ["nail", "hammer", "pictureByNail"],
    ]);
    expect(findKernels(domain, ["hangPicture"], first.resources)).toEqual([]);
  });

  test("contractBeliefs removes one item of a kernel, and spares entrenched ones", () => {
    const resources = ["nail", "hammer", "pictureByNail"];
    expect(contractBeliefs(domain, resources, ["hangPicture"])).toEqual(["hammer", "pictureByNail"]);
    expect(contractBeliefs(domain, resources, ["hangPicture"], ["nail"])).toEqual(["nail", "pictureByNail"]);
  });

  test("reviseBeliefs learns as much as the revision allows", () => {
    expect(reviseBeliefs(domain, second.believes, [proposal])).toEqual({
      resources: ["screw", "hammer", "pictureByNail"],
      goals: ["hangPicture"],
    });
    expect(reviseBeliefs(domain, second.believes, [proposal], "resources")).toEqual({
      resources: ["screw"],
      goals: [],
    });
    expect(() => reviseBeliefs(domain, second.believes, [{ ...proposal, uses: [] }])).toThrow(
      /^proposals\[0\]: asks .* do not achieve/,
    );
  });

  test("generateProposals starts with the paper's first move, and never repeats one", () => {
    const proposals = generateProposals(domain, first, { count: 10_000 });
    expect(proposals[0]).toMatchObject({ ...proposal, isBelievedDeal: true, payoff: 10 });
    expect(new Set(proposals.map(({ sentence }) => sentence)).size).toBe(proposals.length);
    expect(proposals.filter(({ payoff }) => payoff < 0)).toEqual([]);
  });

  test("evaluateProposal needs the plan that the receiver lacks", () => {
    expect(evaluateProposal(domain, second, proposal)).toEqual({ isSolution: false, payoff: 0 });
    expect(evaluateProposal(domain, second, { ...proposal, offers: ["screw", "mirrorByScrew"] })).toEqual({
      isSolution: true,
      payoff: 18,
    });
    expect(evaluateProposal(domain, { ...second, resources: [] }, proposal).payoff).toBeNull();
  });
});

describe("mediation", () => {
  const issues = [{ name: "venue", options: ["hall", "garden"] }];
  const host = { name: "host", knowledge: ["wet", "venue(hall) <- wet"] };

  test("mediate gives the paper's deal, and its two other extensions", async () => {
    const { deal, alternatives } = await mediate("salary");
    expect(deal).toEqual(["salary(1000)", "refund(yes)"]);
    expect(alternatives.map(({ deal: terms, missingParties }) => [terms, missingParties])).toEqual([
      [["salary(1200)"], ["beta"]],
      [["salary(900)"], []],
    ]);
  });

  test("inferDeal agrees with the environment's mediator, and accepts a conflict-free set", async () => {
    for (const scenario of await loadScenariosFor("mediation", "generated:1-10")) {
      const social = new SocialDialogueArtifact(new MediationDispute(scenario), 1);
      for (const argument of social.dispute.arguments)
        social.space.privateArguments[argument.owner].write(argument.owner, argument);
      const { deal, arguments: verdicts } = inferDeal(scenario);
      expect(deal).toEqual(social.mediator.inferDeal(7)?.terms.map(({ text }) => text) ?? null);
      const accepted = verdicts.filter((verdict) => verdict.accepted);
      const attackers = accepted.flatMap(({ undercutBy, rebuttedBy }) => [...undercutBy, ...rebuttedBy]);
      expect(accepted.filter(({ name }) => attackers.includes(name))).toEqual([]);
    }
  });

  test.each([
    [{ name: "guest" }, "A deal needs an argument of every party, and guest has none."],
    [
      { name: "guest", knowledge: ["~wet"] },
      "No preferred extension that decides venue has an argument of every party.",
    ],
  ])("inferDeal says why there is no deal with %j", (guest, reason) => {
    expect(inferDeal({ issues, parties: [host, guest] })).toMatchObject({ deal: null, reason });
  });

  test("inferDeal names an invalid argument", () => {
    const guest = {
      name: "guest",
      arguments: [{ name: "sun", beliefs: ["dry"], conclusions: ["venue(garden)"] }],
    };
    expect(() => inferDeal({ issues, parties: [host, guest] })).toThrow(
      'argument "sun": "venue(garden)" does not follow',
    );
  });
});

test("queryProgram answers a query on a program's text", () => {
  const program = "flies(X) -< bird(X). ~flies(X) -< penguin(X). bird(X) <- penguin(X). penguin(tux).";
  expect(queryProgram(program, "flies(tux)").answer).toBe("NO");
  expect(queryProgram(program, "flies(tux)", { criterion: "none" }).answer).toBe("UNDECIDED");
  expect(() => queryProgram([program], "flies(tux)")).toThrow("program: expected string");
  expect(() => queryProgram(program, "flies(tux)", { criteria: "none" })).toThrow('did you mean "criterion"');
  expect(() => queryProgram(program, "flies(tux)", { criterion: 1 })).toThrow(
    "expected a name or a function",
  );
  expect(() => queryProgram(program, "flies(tux)", null)).toThrow("options: expected");
});
