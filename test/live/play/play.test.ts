import { PassThrough, Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { playInTerminal } from "../../../cli/play/terminal.ts";
import type { Seat } from "../../../envs/core/game.ts";
import { OffersGame } from "../../../envs/offers/game.ts";
import { computeAttributeImportances } from "../../../live/play/briefing.ts";
import { Match } from "../../../live/play/match.ts";
import { summarizeMatch } from "../../../live/play/match-summary.ts";
import { applyTypedChanges } from "../../../live/play/typed-offer.ts";
import { heuristic } from "../../../policies/heuristic/offers/index.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { ACCEPT } from "../../../src/protocol/alternating-offers.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import {
  createNegotiator,
  createPieScenario,
  createScriptedNegotiator,
  OPENING,
} from "../../envs/fixtures.ts";

const ANSWERING: Seat = { side: 0, order: 1 };
const { scenario: car } = await loadScenario("used-car");

describe("applyTypedChanges", () => {
  const before = { price: 100, "price cap": 1, warranty: "none", "winter tyres": false, gift: "hat" };
  const offer = new OutcomeSpace([
    { name: "price", type: "integer", min: 0, max: 20_000, step: 50 },
    { name: "price cap", type: "real", min: 0, max: 9 },
    { name: "warranty", type: "choice", choices: ["none", "12 months", "12 weeks", "parts, labour"] },
    { name: "winter tyres", type: "boolean" },
    { name: "gift", type: "choice", choices: ["hat"], optional: true },
  ]).parseOutcome(before);

  test.each([
    ["", {}],
    ["price=500", { price: 500 }],
    [
      "PRICE = 10,000, warr=12 m winter tyres=y",
      { price: 10_000, warranty: "12 months", "winter tyres": true },
    ],
    ["warranty=parts, labour price cap=2.5", { warranty: "parts, labour", "price cap": 2.5 }],
    ["price 1,500, tyres true; price cap 3", { price: 1500, "winter tyres": true, "price cap": 3 }],
    ["1=50 3=weeks gift=-", { price: 50, warranty: "12 weeks", gift: undefined }],
    ['{"price": 0, "gift": null}', { price: 0, gift: undefined }],
  ])("%j", (text, changes) => {
    expect(applyTypedChanges(offer, text).toJSON()).toEqual({ ...before, ...changes });
  });

  test.each([
    ["price=50 waranty=none", 'unknown attribute "waranty"; did you mean "warranty"?'],
    ["warranty=12", '"12" could be "12 months" or "12 weeks"'],
    ["pri=50", '"pri" could be "price" or "price cap"'],
    ["price=cheap", 'expected a number from 0 to 20000, got "cheap"'],
    ["price=-", "expected a number"],
    ["price=", "the value is missing"],
    ["winter tyres", "the value is missing"],
    ["{price", "not JSON"],
  ])("%j is refused", (text, expectedMessage) => {
    expect(() => applyTypedChanges(offer, text)).toThrow(expectedMessage);
  });
});

test("an attribute's importance is its part of the utility range", () => {
  const match = new Match(new OffersGame(car, 5), ANSWERING, heuristic("linear"), 0);
  const utilityRanges = computeAttributeImportances(match).map(({ utilityRange }) =>
    Number(utilityRange.toFixed(3)),
  );
  expect(utilityRanges).toEqual([0.4, 0.27, 0.064, 0.15, 0.1]);
});

test("a match summary lists the human first on either side, and reports the gap to the Pareto front", () => {
  const summarizeDeal = (side: number, object: object) => {
    const agent = createNegotiator("fixed", (view) => view.offer(view.space.parseOutcome(object)));
    const match = new Match(new OffersGame(car, 5), { side, order: 1 }, agent, 0);
    match.sendMessage(ACCEPT);
    return summarizeMatch(match);
  };
  const inefficientOffer = {
    price: 12_000,
    warranty: "none",
    payment: "six instalments",
    handover: "next month",
    "winter tyres": false,
  };
  const [buyer, dealer] = [summarizeDeal(0, inefficientOffer), summarizeDeal(1, inefficientOffer)];
  expect(buyer.deal).toEqual([expect.closeTo(0.08), expect.closeTo(0.76)]);
  expect(dealer.deal).toEqual(buyer.deal?.toReversed());
  expect(dealer.noDeal).toEqual([0.2, 0.25]);
  expect(buyer.remarks[2]).toMatch(/you could have had 0\.4\d+ more at no cost to dealer/);
  expect(buyer.deals.map(({ label }) => label)).toEqual(["the deal", "a better deal", "Nash point"]);
  expect(buyer.better?.[0]).toBeGreaterThan(0.48);
  expect(buyer.better?.[1]).toBeGreaterThanOrEqual(0.76 - 1e-9);
  expect([buyer.isLoss, dealer.isLoss]).toEqual([true, false]);
  expect(summarizeDeal(1, { ...inefficientOffer, payment: "dealer finance" }).remarks[2]).toMatch(
    /on the Pareto front/,
  );
});

test("a result marks each figure that a discount affects", async () => {
  const { scenario } = await loadScenario("fresh-produce");
  const match = new Match(new OffersGame(scenario, 5), ANSWERING, heuristic("hardliner"), 0);
  match.sendMessage(ACCEPT);
  const { remarks, axes } = summarizeMatch(match);
  const figures = [...remarks.filter((remark) => /\d/.test(remark)), ...axes.map(({ title }) => title)];
  expect(figures).toHaveLength(5);
  for (const text of figures) expect(text).toMatch(/(before|after) discount/);
});

test("a match in money shows every figure in each side's units", async () => {
  const { scenario } = await loadScenario("supply-contract");
  const deal = { price: 100, pallets: 3000, "payment days": 30, support: "none", "free shipping": false };
  const agent = createNegotiator("fixed", (view) => view.offer(deal));
  const match = new Match(new OffersGame(scenario, 5), ANSWERING, agent, 0);
  expect(computeAttributeImportances(match)[3].stakeText).toBe("6,000 EUR");
  match.sendMessage(ACCEPT);
  expect(summarizeMatch(match).remarks.slice(0, 2)).toEqual([
    "You get 91,973 EUR and supplier gets 43,767 EUR.",
    "The deal is worth 44,704 EUR more to you than no deal.",
  ]);
  expect(match.toJSON()).toMatchObject({ value: expect.closeTo(90_000 + 720_000 / 365) });
});

describe("in the terminal", () => {
  async function playMatch(input: string, seat = ANSWERING, agent = createScriptedNegotiator(2, 3, 4)) {
    const match = new Match(new OffersGame(createPieScenario([0.35, 0.1]), 3), seat, agent, 0);
    const output = new PassThrough({ encoding: "utf8" });
    await playInTerminal(match, agent.name, Readable.from([input]), output);
    return {
      printed: output.read() as string,
      slices: match.turns.map(({ offer, primitive }) => offer?.codes[0] ?? primitive),
    };
  }

  test("typos, previews and help do not use a turn", async () => {
    const { printed, slices } = await playMatch(
      "acept\nslices=11\ntry slices=6\n\nhelp\nshow\naccept all\nsl=8\r\ntheirs\na",
    );
    expect(slices).toEqual([2, 8, 3, 3, 4, "Accept"]);
    for (const part of [
      'did you mean "accept"?',
      "from 0 to 10",
      "try [0.60] slices=6*",
      "less to you than no deal",
      "last word",
      "Deal: you accepted in round 3.",
    ])
      expect(printed).toContain(part);
    expect(printed).toMatch(/\| +@/);
  });

  test.each([
    ["", ANSWERING, "you walked away in round 1"],
    ["quit\naccept\n", ANSWERING, "you walked away in round 1"],
    ["offer\n".repeat(9), OPENING, "the deadline passed"],
    ["accept\ntheirs\n", OPENING, "You left before the first offer."],
  ])("%j ends without a deal", async (input, seat, ending) => {
    expect((await playMatch(input, seat)).printed).toContain(ending);
  });

  test("a loss is announced before it is accepted, and the result calls it one", async () => {
    const { printed } = await playMatch("final slices=9\naccept\n");
    expect(printed).toMatch(/Their offer is worth less to you than no deal \(0\.35\)\.\nround 1/);
    expect(printed).toContain("slices=9 (final)");
    expect(printed).toContain("Deal at a loss");
    expect(printed).not.toContain("The deal is on the Pareto front");
  });

  test("at a terminal, accepting a loss needs confirmation", async () => {
    const match = new Match(
      new OffersGame(createPieScenario([0.35, 0.1]), 3),
      ANSWERING,
      createScriptedNegotiator(2, 3),
      0,
    );
    const [input, output] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true }));
    input.write("accept\nn\nslices=9\naccept\ny\n");
    await playInTerminal(match, "script", input, output);
    expect(match.turns.map(({ offer, primitive }) => offer?.codes[0] ?? primitive)).toEqual([
      2,
      9,
      3,
      "Accept",
    ]);
  });

  test("an agent's illegal move ends the match with an error that names the agent", async () => {
    await expect(playMatch("offer\n", ANSWERING, createScriptedNegotiator(2, 99))).rejects.toThrow(
      'the negotiator "script" sent an illegal message',
    );
  });
});
