import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  computeKernelSet,
  contractBase,
  createEntrenchmentIncision,
  reviseBase,
} from "../../../../envs/barter/model/belief-change.ts";
import { BelievedDeals } from "../../../../envs/barter/model/believed-deals.ts";
import { DecisionMaker } from "../../../../envs/barter/model/decision-maker.ts";
import { createBase, listItems } from "../../../../envs/barter/model/items.ts";
import type { Language } from "../../../../envs/barter/model/language.ts";
import { MentalState } from "../../../../envs/barter/model/mental-state.ts";
import type { AgentState, CompiledBarterParty } from "../../../../envs/barter/model/party.ts";
import {
  type Exchange,
  findProposalViolation,
  reverseExchange,
} from "../../../../envs/barter/model/proposal.ts";
import {
  type CandidateProposal,
  computeGoalSupports,
  generateSupports,
} from "../../../../envs/barter/model/proposal-generation.ts";
import { computeScore } from "../../../../envs/barter/model/score.ts";
import {
  believesDeal,
  computeExchangePayoff,
  isDeal,
  isSolution,
} from "../../../../envs/barter/model/solutions.ts";
import { listSubsets, worlds } from "./fixtures.ts";

type World = typeof worlds extends fc.Arbitrary<infer Value> ? Value : never;

/** Asserts a property on seeded worlds. `property` returns the number of cases that met its premise, which must not be rare. */
async function assertProperty(property: (world: World) => number, numRuns = 100) {
  let caseCount = 0;
  await fc.assert(
    fc.property(worlds, (world) => {
      caseCount += property(world);
    }),
    { seed: 6, numRuns },
  );
  expect(caseCount).toBeGreaterThan(20);
}

/** Enumerates Gen by brute force. */
const listCandidates = (
  language: Language,
  agent: AgentState,
  opponentResources: Uint8Array,
): CandidateProposal[] =>
  generateSupports(language, computeGoalSupports(language, agent), opponentResources).flatMap((support) =>
    listSubsets(listItems(agent.resources).filter((item) => !support.uses.includes(item))).map(
      (offers): CandidateProposal => ({
        support,
        offers,
      }),
    ),
  );
const toExchange = ({ support, offers }: CandidateProposal): Exchange => ({ asks: support.asks, offers });
const serializeSet = (values: readonly unknown[]) =>
  [...new Set(values.map((value) => JSON.stringify(value)))].sort();

/** Implements Definition 7 literally. */
const isSolutionByDefinition = (
  { language, entailsGoals }: World,
  { resources, goals }: AgentState,
  { offers, asks }: Exchange,
) =>
  offers.every((item) => resources[item] === 1) &&
  entailsGoals(
    [...listItems(resources).filter((item) => language.isPlan(item) || !offers.includes(item)), ...asks],
    goals,
  );

/** Lists the exchanges of up to two items in each direction. */
function listExchanges({ agent }: World): Exchange[] {
  const listSmallSubsets = (base: Uint8Array) =>
    listSubsets(listItems(base)).filter((set) => set.length <= 2);
  return listSmallSubsets(agent.resources).flatMap((offers) =>
    listSmallSubsets(agent.believes.resources).map((asks) => ({ offers, asks })),
  );
}

describe("belief change", () => {
  test("a kernel set is the minimal subsets that derive the goals, even with cyclic plans", () =>
    assertProperty(({ language, entailsGoals, agent: { resources, goals } }) => {
      const minimal = listSubsets(listItems(resources)).filter(
        (set) =>
          entailsGoals(set, goals) &&
          set.every(
            (item) =>
              !entailsGoals(
                set.filter((candidate) => candidate !== item),
                goals,
              ),
          ),
      );
      expect(serializeSet(computeKernelSet(language, resources, goals))).toEqual(serializeSet(minimal));
      return minimal.length;
    }));

  test("a contraction succeeds, removes only kernel items, and keeps entrenched items where possible", () =>
    assertProperty(({ language, entailsGoals, agent: { resources, goals }, opponent }) => {
      const kernels = computeKernelSet(language, resources, goals);
      const base = resources.slice();
      contractBase(language, base, goals, createEntrenchmentIncision(opponent.resources));
      expect(entailsGoals(listItems(base), goals)).toBe(false);
      const forced = kernels.filter((kernel) => kernel.every((item) => opponent.resources[item] === 1));
      for (const item of base.keys()) {
        if (base[item] !== resources[item])
          expect((opponent.resources[item] === 1 ? forced : kernels).flat()).toContain(item);
      }
      return kernels.length;
    }));

  test("a revised base contains the new items, and does not entail the contradicted items", () =>
    assertProperty(({ language, entailsGoals, agent: { resources, goals } }) => {
      const base = resources.slice();
      const newItems = language.getItemIndices(["a"]);
      reviseBase(language, base, newItems, goals, createEntrenchmentIncision(createBase([], language.size)));
      expect(base[newItems[0]]).toBe(1);
      const rest = listItems(base).filter((item) => item !== newItems[0]);
      for (const goal of goals) expect(entailsGoals(rest, [goal])).toBe(false);
      return Number(goals.some((goal) => entailsGoals(listItems(resources), [goal])));
    }));
});

describe("the paper's propositions", () => {
  test("1: a believed deal is just an own solution that is believed to solve the other's problem", () =>
    assertProperty((world) => {
      const { language, agent } = world;
      const exchanges = listExchanges(world);
      const believed = exchanges.filter((exchange) => believesDeal(language, agent, exchange));
      const both = exchanges.filter(
        (exchange) =>
          isSolutionByDefinition(world, agent, exchange) &&
          isSolutionByDefinition(world, agent.believes, reverseExchange(exchange)),
      );
      expect(serializeSet(believed)).toEqual(serializeSet(both));
      return believed.length;
    }, 50));

  test.each([
    ["2: a believed deal that solves the other's problem is a deal", isSolution],
    ["3: what both believe to be a deal is one", believesDeal],
  ])("%s", (_, holdsForOpponent) =>
    assertProperty((world) => {
      const { language, agent, opponent } = world;
      const premiseCases = listExchanges(world).filter(
        (exchange) =>
          believesDeal(language, agent, exchange) &&
          holdsForOpponent(language, opponent, reverseExchange(exchange)),
      );
      const isActualDeal = (exchange: Exchange) =>
        isDeal(language, agent, opponent, exchange) &&
        isSolutionByDefinition(world, agent, exchange) &&
        isSolutionByDefinition(world, opponent, reverseExchange(exchange));
      expect(premiseCases.filter((exchange) => !isActualDeal(exchange))).toEqual([]);
      return premiseCases.length;
    }),
  );

  test.each<[string, (world: World) => [AgentState, Uint8Array]]>([
    ["4(i): Gen gives proposals that are own solutions", ({ agent }) => [agent, agent.believes.resources]],
    [
      "4(ii): on beliefs, it gives proposals that are believed solutions",
      ({ agent }) => [agent.believes, agent.resources],
    ],
  ])("%s, if the goals are not met already", (_, getRoles) =>
    assertProperty((world) => {
      const [agent, opponentResources] = getRoles(world);
      if (world.entailsGoals(listItems(agent.resources), agent.goals)) return 0;
      const proposals = listCandidates(world.language, agent, opponentResources).map(
        ({ support, offers }) => ({
          primitive: "Propose" as const,
          ...support,
          offers,
          goals: agent.goals,
        }),
      );
      expect(
        proposals.filter(
          (move) =>
            findProposalViolation(world.language, move) !== undefined ||
            !isSolutionByDefinition(world, agent, move),
        ),
      ).toEqual([]);
      return proposals.length;
    }),
  );

  test("4(ii) fails where the believed goal is empty", () =>
    assertProperty(({ language, agent }) => {
      const [support] = generateSupports(
        language,
        computeGoalSupports(language, { ...agent.believes, goals: [] }),
        agent.resources,
      );
      expect(
        findProposalViolation(language, { primitive: "Propose", ...support, offers: [], goals: [] }),
      ).toContain("alone");
      return 1;
    }, 25));
});

/** Lists all believed deals: a predicate that always returns false is called with every one. */
function listBelievedDeals(language: Language, agent: CompiledBarterParty): CandidateProposal[] {
  const supports = generateSupports(language, computeGoalSupports(language, agent), agent.believes.resources);
  const visited: CandidateProposal[] = [];
  new BelievedDeals(language, agent, supports).findBest(
    { evaluateSupport: () => 0, evaluateOfferedItem: () => 0 },
    (deal) => {
      visited.push(deal);
      return false;
    },
  );
  return visited;
}

describe("Init", () => {
  test("its believed deals are the exchanges that Gen gives for both sides", () =>
    assertProperty(({ language, agent }) => {
      const opponentExchanges = serializeSet(
        listCandidates(language, agent.believes, agent.resources).map(({ support, offers }) => [
          offers,
          support.asks,
        ]),
      );
      const shared = listCandidates(language, agent, agent.believes.resources).filter(({ support, offers }) =>
        opponentExchanges.includes(JSON.stringify([support.asks, offers])),
      );
      const deals = listBelievedDeals(language, agent);
      expect(serializeSet(deals)).toEqual(serializeSet(shared));
      expect(deals.every((deal) => believesDeal(language, agent, toExchange(deal)))).toBe(true);
      return deals.length;
    }));

  test.each([
    { utility: 0.5, information: 0.5 },
    { utility: 0.25, information: 2 },
    { utility: -1, information: 0 },
  ])("sends every proposal once, believed deals first and by descending score, with weights %j", (weights) =>
    assertProperty(({ language, agent }) => {
      const mentalState = new MentalState(language, agent);
      const decisionMaker = new DecisionMaker(mentalState, false);
      const remaining = new Map(
        listCandidates(language, agent, agent.believes.resources).map((candidate) => [
          JSON.stringify(candidate),
          candidate,
        ]),
      );
      const count = remaining.size;
      const deals = serializeSet(listBelievedDeals(language, agent));
      while (remaining.size > 0) {
        const unsent = deals.flatMap((deal) => remaining.get(deal) ?? []);
        const best = Math.max(
          ...(unsent.length > 0 ? unsent : [...remaining.values()]).map((candidate) =>
            computeScore(mentalState, candidate, weights),
          ),
        );
        const choice = decisionMaker.selectCandidate(
          decisionMaker.generateOptions(),
          weights,
        ) as CandidateProposal;
        expect([
          computeScore(mentalState, choice, weights),
          remaining.delete(JSON.stringify(choice)),
        ]).toEqual([best, true]);
        decisionMaker.recordProposal(choice);
      }
      expect(decisionMaker.createProposal(weights).primitive).toBe("Withdraw");
      return count;
    }, 20),
  );

  test("a prudent agent never proposes a negative payoff, even with a negative utility weight", () =>
    assertProperty(({ language, agent }) => {
      const decisionMaker = new DecisionMaker(new MentalState(language, agent), true);
      const payoffs: number[] = [];
      for (;;) {
        const message = decisionMaker.createProposal({ utility: -1, information: 0 });
        if (message.primitive !== "Propose") break;
        payoffs.push(computeExchangePayoff(language, agent, message));
      }
      expect(Math.min(...payoffs)).toBeGreaterThanOrEqual(0);
      return payoffs.length;
    }));
});
