import { describe, expect, test } from "vitest";
import { formatDeal } from "../../../../envs/mediation/model/agenda.ts";
import { MediationDispute } from "../../../../envs/mediation/model/dispute.ts";
import { extensions } from "../../../../src/reasoning/argumentation/extensions.ts";
import { RESERVOIR, SALARY, ScriptedDialogue } from "./fixtures.ts";

const formatAgreedDeal = ({ game }: ScriptedDialogue) => game.deal && formatDeal(game.deal);

describe("the salary case", () => {
  const createOpenDialogue = () => new ScriptedDialogue(SALARY, "alpha open-dialog", "beta join-dialog");

  test("has the paper's three preferred extensions", async () => {
    expect(await extensions(new MediationDispute(SALARY).createFramework(), "preferred")).toEqual([
      ["argWsalary", "argWfaraway", "argWnational", "argCall", "argCrefund"],
      ["argWprevious", "argWfaraway"],
      ["argWfaraway", "argCproposal"],
    ]);
  });

  test("ends at 1000 in the paper's competitive dialogue", () => {
    const script = createOpenDialogue().playLines(
      "alpha propose-deal salary(1200)",
      "beta propose-deal salary(900)",
      "alpha propose-deal salary(1000)",
      "beta request-argument alpha salary(1000)",
    );
    const { dialogue } = script.game.view(1);
    const { terms } = dialogue.agenda.parseDeal("salary(1000)");
    expect(dialogue.isWarranted(terms)).toBe(false);
    script.playLines("alpha provide-argument argWnational");
    expect(dialogue.isWarranted(terms)).toBe(true);
    expect(formatAgreedDeal(script.playLines("beta accept-deal salary(1000)"))).toBe("salary(1000)");
    expect([script.game.payoff(0), script.game.payoff(1)]).toEqual([0.45 - 0.03, 0.75]);
  });

  test("ends at 1000 with a refund once the mediator has every argument", () => {
    const script = createOpenDialogue();
    for (const { name, arguments: partyArguments } of SALARY.parties) {
      script.playLines(...partyArguments.map((argument) => `${name} store-argument ${argument.name}`));
    }
    const { dialogue } = script.game.view(0);
    expect(dialogue.getInferredDeal()).toBe(dialogue.agenda.parseDeal("salary(1000)", "refund(yes)"));
    expect(formatAgreedDeal(script.playLines("alpha accept-deal salary(1000) refund(yes)"))).toBeUndefined();
    expect(formatAgreedDeal(script.playLines("beta accept-deal salary(1000) refund(yes)"))).toBe(
      "salary(1000) and refund(yes)",
    );
    expect(script.game.payoff(0)).toBeCloseTo(0.7 - 4 * 0.01);
    expect(script.game.dialogue().findLast(({ speaker }) => speaker === "mediator")?.text).toBe(
      formatAgreedDeal(script),
    );
    const diagram = script.game.createDiagram();
    expect(diagram?.arguments.filter(({ status }) => status === "in")).toEqual([
      { label: "argWfaraway (alpha, private): company(faraway)", status: "in" },
    ]);
    expect(diagram?.attacks).toHaveLength(16);
  });

  test("has a mediator that needs an argument from each side, and updates its deal when the stores change", () => {
    const script = createOpenDialogue().playLines("beta store-argument argCproposal");
    const { dialogue } = script.game.view(0);
    expect(dialogue.getInferredDeal()).toBeUndefined();
    script.playLines("alpha store-argument argWfaraway");
    expect(dialogue.getInferredDeal()).toBe(dialogue.agenda.parseDeal("salary(900)"));
    script.playLines("alpha remove-argument argWfaraway");
    expect(dialogue.getInferredDeal()).toBeUndefined();
    expect(script.game.noDealPayoff(0)).toBeCloseTo(0.3 - 0.01);
  });
});

const OPEN = ["farm open-dialog", "town join-dialog", "fishery join-dialog"];
const PROPOSED = [...OPEN, "farm propose-deal release(high)"];
const ASKED = [...PROPOSED, "town request-argument farm release(high)"];
const ARGUED = [...ASKED, "farm provide-argument farm-4"];

test.each([
  ["CR1", [], "farm join-dialog", /legal: open-dialog$/, "farm open-dialog"],
  ["L1", OPEN, "farm open-dialog", /not legal now/, "farm wait"],
  ["CR2", OPEN.slice(0, 1), "farm propose-deal release(low)", /not legal now/, "town join-dialog"],
  ["CR2", OPEN.slice(0, 1), "farm join-dialog", /CR2/, "farm end-dialog"],
  ["CR3", OPEN.slice(0, 2), "fishery propose-deal release(low)", /CR3/, "town propose-deal release(low)"],
  ["CR4", PROPOSED, "town accept-deal release(low)", /CR4/, "town accept-deal release(high)"],
  ["CR4", PROPOSED, "farm reject-deal release(high)", /CR4/, "town reject-deal release(high)"],
  ["CR5", PROPOSED, "town retract-deal release(high)", /CR5/, "farm retract-deal release(high)"],
  ["CR6", OPEN.slice(0, 2), "fishery depart-dialog", /CR6/, "town depart-dialog"],
  ["CR7", OPEN, "town end-dialog", /CR7/, "farm end-dialog"],
  ["CR8", PROPOSED, "town request-argument fishery release(high)", /CR8/, ASKED[4]],
  ["CR9, unasked", PROPOSED, ARGUED[5], /CR9/, "farm store-argument farm-4"],
  ["CR9, irrelevant", ASKED, "farm provide-argument snowmelt", /CR9/, ARGUED[5]],
  ["CR9, undercut", ARGUED, "fishery provide-argument lastYear", /CR9/, "fishery provide-argument dampSoil"],
  ["CR9, rebuttal", ARGUED, "town provide-argument bigUser", /CR9/, "town provide-argument drought"],
  ["CR10", ARGUED, "town retract-argument farm-4", /CR10/, "farm retract-argument farm-4"],
  [
    "ownership",
    ARGUED,
    "town provide-argument dampSoil",
    /sender's own arguments/,
    "town store-argument drought",
  ],
  ["departure", [...OPEN, "town depart-dialog"], "town store-argument drought", /departed/, "town wait"],
])("%s forbids one message and allows another", (_, history, illegal, expectedMessage, legal) => {
  const script = new ScriptedDialogue(RESERVOIR, ...history);
  expect(script.sendLine(illegal)).toMatch(expectedMessage);
  expect(script.sendLine(legal)).toBeUndefined();
});

test("an undercut removes a warrant, and retracting the undercut restores the warrant", () => {
  const script = new ScriptedDialogue(RESERVOIR, ...ARGUED, "fishery provide-argument dampSoil");
  const { dialogue } = script.game.view(1);
  const { terms } = dialogue.agenda.parseDeal("release(high)");
  expect(dialogue.isWarranted(terms)).toBe(false);
  script.playLines("fishery retract-argument dampSoil");
  expect(dialogue.isWarranted(terms)).toBe(true);
});

test.each([
  ["preferred", true],
  ["stable", true],
  ["grounded", false],
] as const)("under %s semantics a rebutted proposal is warranted: %s", (semantics, warranted) => {
  const { dialogue } = new ScriptedDialogue(
    { ...RESERVOIR, semantics },
    ...ARGUED,
    "town provide-argument drought",
  ).game.view(1);
  expect(dialogue.isWarranted(dialogue.agenda.parseDeal("release(high)").terms)).toBe(warranted);
});

describe("a deal among three", () => {
  const createPartlyAcceptedDialogue = () =>
    new ScriptedDialogue(RESERVOIR, ...PROPOSED, "town accept-deal release(high)");

  test("requires the agreement of all three parties", () => {
    const script = createPartlyAcceptedDialogue();
    expect(script.game.session.ending).toBeUndefined();
    expect(formatAgreedDeal(script.playLines("fishery accept-deal release(high)"))).toBe("release(high)");
  });

  test("fails once a party rejects or retracts the deal", () => {
    expect(
      formatAgreedDeal(
        createPartlyAcceptedDialogue().playLines(
          "town reject-deal release(high)",
          "fishery accept-deal release(high)",
        ),
      ),
    ).toBeUndefined();
    const script = createPartlyAcceptedDialogue().playLines("farm retract-deal release(high)");
    expect(script.sendLine("fishery accept-deal release(high)")).toMatch(/CR4/);
    expect(formatAgreedDeal(script.playLines("fishery propose-deal release(high)"))).toBeUndefined();
    expect(formatAgreedDeal(script.playLines("farm accept-deal release(high)"))).toBe("release(high)");
  });

  test("is made by the two that stay, and does not bind the third", () => {
    const { game } = createPartlyAcceptedDialogue().playLines("fishery depart-dialog");
    expect([0, 1, 2].map((party) => game.payoff(party))).toEqual([0.75, 0.1, 0.25]);
  });

  test("stays possible after the opener departs, and the dialogue ends when one party is left", () => {
    const script = new ScriptedDialogue(
      RESERVOIR,
      ...OPEN,
      "farm depart-dialog",
      "town propose-deal release(low)",
    );
    expect(script.game.session.ending).toBeUndefined();
    expect(script.playLines("fishery depart-dialog").game.session.ending).toBe("walkaway");
  });
});
