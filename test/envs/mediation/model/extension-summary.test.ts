import { expect, test } from "vitest";
import { SessionRunner } from "../../../../envs/core/session-runner.ts";
import { MediationGame } from "../../../../envs/mediation/game.ts";
import { MediationDispute } from "../../../../envs/mediation/model/dispute.ts";
import {
  type ExtensionSummary,
  summarizeExtension,
  summarizeFramework,
} from "../../../../envs/mediation/model/extension-summary.ts";
import { generateMediation } from "../../../../envs/mediation/model/generate.ts";
import { AGREED_SEMANTICS } from "../../../../envs/mediation/model/scenario.ts";
import { SearchLimitError } from "../../../../src/errors.ts";
import { findExtensionsByBacktracking } from "../../../../src/reasoning/argumentation/backtracking.ts";
import { Budget } from "../../../../src/reasoning/logic/budget.ts";
import { createSortedSet } from "../../../../src/reasoning/logic/sets.ts";
import { SALARY } from "./fixtures.ts";

const getMaxSizeByKey = (outcomes: readonly ExtensionSummary[]) =>
  new Map(
    outcomes
      .toSorted((left, right) => left.size - right.size)
      .map(({ size, terms, owners }) => [`${terms.map(({ text }) => text).sort()} ${owners}`, size]),
  );

test.each(AGREED_SEMANTICS)(
  "under %s semantics, summarizeFramework agrees with the full list of extensions",
  (semantics) => {
    for (let seed = 0; seed < 12; seed++) {
      const dispute = new MediationDispute({ ...generateMediation(seed, 1 + (seed % 2)), semantics });
      const argumentIds = dispute.arguments.map(({ id }) => id);
      const allExtensions = findExtensionsByBacktracking(
        dispute.graph,
        argumentIds,
        semantics,
        new Budget("listing"),
      );
      const { accepted, summaries: outcomes } = summarizeFramework(
        dispute,
        argumentIds,
        new Budget("surveying"),
      );
      expect(createSortedSet(accepted)).toEqual(createSortedSet(allExtensions.flat()));
      expect(getMaxSizeByKey(outcomes)).toEqual(
        getMaxSizeByKey(allExtensions.map((ids) => summarizeExtension(dispute, ids))),
      );
    }
  },
);

test("40 components with 2^40 extensions are summarized within 50,000 steps", () => {
  const parties = SALARY.parties.map((party, side) => ({
    ...party,
    arguments: Array.from({ length: 40 }, (_, index) => {
      const claim = `${side === 0 ? "" : "~"}p${index}`;
      return { name: claim, beliefs: ["q", `${claim} <- q`], inference: "MP" as const, conclusions: [claim] };
    }),
  }));
  const dispute = new MediationDispute({ ...SALARY, parties });
  const { accepted, summaries: outcomes } = summarizeFramework(
    dispute,
    [...dispute.arguments.keys()],
    new Budget("it", 50_000),
  );
  expect(new Set(accepted).size).toBe(80);
  expect(outcomes).toContainEqual(expect.objectContaining({ size: 40, terms: [], owners: 3 }));
});

test("a SearchLimitError stops the run, and does not count as a forfeit", () => {
  const game = new MediationGame(SALARY, 15);
  game.step = () => void new Budget("the search", 0).consumeSteps(1);
  const idle = { name: "idle", create: () => ({ respond: () => ({ primitive: "wait" as const }) }) };
  expect(() => new SessionRunner(game).runSession(game.seats[0], idle, idle, 0)).toThrow(SearchLimitError);
});
