import { expect, test } from "vitest";
import type { PolicySummary } from "../../../training/records/record.ts";
import { GREY } from "../../../training/report/figure.ts";
import { computePolicyGrid, rankFeatures } from "../../../training/report/policy-grid.ts";
import { createConcessionViews } from "../../../training/report/sections/concessions.ts";
import { createHeatMapView } from "../../../training/report/sections/heat-map.ts";
import { createUtilityView } from "../../../training/report/sections/leaderboards.ts";
import { createCurveView } from "../../../training/report/sections/learning.ts";
import { createPolicyView } from "../../../training/report/sections/policy.ts";
import { createSessionView } from "../../../training/report/sections/sessions.ts";
import { createRunRecord } from "./records.ts";

const record = createRunRecord();
const [leaderboard] = record.leaderboards;
const [plotData] = record.exhibits;

test("error bars extend to both bounds of an asymmetric interval", () => {
  expect(createUtilityView(leaderboard.agents.slice(0, 1), () => GREY).data).toMatchObject([
    { x: [0.9], error_x: { arrayminus: [expect.closeTo(0.01)], array: [expect.closeTo(0.02)] } },
  ]);
});

test("a confidence band is Student's interval over seeds, clamped to [0, 1] for a rate", () => {
  const point = record.runs[0].curve[0];
  const curves = [0.4, 0.5, 0.6].map((utility) => [{ ...point, utility, agreementRate: utility + 0.4 }]);
  const learner = { name: "a", colour: GREY, curves };
  // t is 4.303 with two degrees of freedom, and the standard error is 0.1 / √3.
  expect(createCurveView([learner], "utility").data).toMatchObject([{ y: [0.2516, 0.7484] }, { y: [0.5] }]);
  expect(createCurveView([learner], "agreementRate").data[0]).toMatchObject({ y: [0.6516, 1] });
  expect(createCurveView([{ ...learner, curves: curves.slice(0, 1) }], "utility").data).toMatchObject([
    { y: [0.4] },
  ]);
});

test("the heat map has the best agent and the hardest opponent first", () => {
  const agents = [
    { ...leaderboard.agents[1], byOpponent: [0.9, 0.1] },
    { ...leaderboard.agents[0], byOpponent: [0.8, 0.3] },
  ];
  const { data, layout } = createHeatMapView({ ...leaderboard, agents }, "opponent");
  expect(data).toMatchObject([
    {
      z: [
        [0.3, 0.8],
        [0.1, 0.9],
      ],
    },
  ]);
  expect(layout.xaxis?.ticktext).toEqual(["opponent 1", "opponent 0"]);
  expect(layout.yaxis?.ticktext).toEqual(["agent 0", "agent 1"]);
});

test("the caption of a downsampled heat map gives the scenario counts", () => {
  const [largeLeaderboard] = createRunRecord({ scenarios: 300 }).leaderboards;
  expect(createHeatMapView(largeLeaderboard, "scenario").caption).toContain("28 of 300 scenarios");
});

test("the session view has the agent's utility on the x-axis, on either side", () => {
  const offers = [
    [1, 1, 0.1, 0.9],
    [1, 0, 0.7, 0.4],
  ] as const;
  const replay = { agent: "a", opponent: "b", seat: { side: 1, order: 0 }, ending: "deal", offers } as const;
  const { data, caption } = createSessionView({ ...plotData, exact: false }, replay);
  expect(data).toMatchObject([
    { name: "Pareto front (approximate)" },
    { name: "agent's offers", x: [0.9], y: [0.1] },
    { name: "opponent's offers", x: [0.4], y: [0.7] },
    { name: "Nash", x: [0.7], y: [0.6] },
    { name: "deal", x: [0.4], y: [0.7] },
  ]);
  expect(caption).toContain("with utility 0.400 to the agent and 0.700 to the opponent");
  expect(createSessionView(plotData, { ...replay, ending: "deadline" }).data.at(-1)).toMatchObject({
    name: "Nash",
  });
});

test("each concession view highlights one baseline", () => {
  const views = createConcessionViews(plotData, (agent) => (agent === "agent 0" ? "#0072b2" : GREY));
  const legendTraces = views.map(({ data }) =>
    data.filter((line) => "showlegend" in line && line.showlegend),
  );
  expect(legendTraces).toMatchObject([
    [{ name: "agent 0" }, { name: "agent 1" }],
    [{ name: "agent 0" }, { name: "agent 2" }],
  ]);
});

const POLICY_SUMMARY: PolicySummary = {
  agent: "a",
  features: ["time", "fixed", "noise", "cause"].map((name) => ({ name, labels: ["low", "mid", "high"] })),
  actions: ["wait", "unused", "go"],
  size: 4,
  states: [
    [[0, 1, 0, 0], 0, 1, 100],
    [[0, 1, 0, 2], 2, 2, 300],
    [[2, 1, 0, 0], 0, 3, 5],
    [[2, 1, 1, 0], 0, 3, 5],
  ],
};

test("a policy grid cell weights its states by visit count", () => {
  expect(computePolicyGrid(POLICY_SUMMARY, 0, 2)).toEqual({
    columns: [0, 2],
    rows: [0, 1],
    cells: [
      [
        { action: 2, visitFraction: 0.75, value: 1.75, visitCount: 400 },
        { action: 0, visitFraction: 1, value: 3, visitCount: 5 },
      ],
      [null, { action: 0, visitFraction: 1, value: 3, visitCount: 5 }],
    ],
  });
});

test("rankFeatures omits constant features and sorts the rest by predictive power", () => {
  expect(rankFeatures(POLICY_SUMMARY)).toEqual([0, 3, 2]);
});

test("the policy view marks rarely visited cells, and has a legend entry per shown action", () => {
  expect(createPolicyView(POLICY_SUMMARY, 0).data).toMatchObject([
    { z: [[1, 0]], text: [["75%", "rare"]] },
    { name: "wait" },
    { name: "go" },
  ]);
});
