import { expect, test } from "vitest";
import { createDiagramView } from "../../../training/report/sections/diagrams.ts";
import {
  createOpponentView,
  createRoundViews,
  findDominantPrimitive,
} from "../../../training/report/sections/usage.ts";

const USAGE = {
  agent: "a",
  counts: [
    ["timid", 1, "Promise", 1],
    ["timid", 1, "Threat", 3],
    ["timid", 2, "Threat", 4],
    ["deaf", 1, "Promise", 4],
  ],
} as const;
const PRIMITIVES = ["Promise", "Threat"];

test("usage views show each primitive's fraction of the messages per round and per opponent", () => {
  const [allOpponents, timid, deaf] = createRoundViews(USAGE, PRIMITIVES);
  expect(allOpponents.data).toMatchObject([
    { name: "Promise", x: [1, 2], y: [0.625, 0] },
    { name: "Threat", y: [0.375, 1] },
  ]);
  expect(timid.data).toMatchObject([{ y: [0.25, 0] }, { y: [0.75, 1] }]);
  expect(deaf.data).toMatchObject([{ name: "Promise", x: [1], y: [1] }]);
  expect(createOpponentView(USAGE, PRIMITIVES).data).toMatchObject([{ y: [0.125, 1] }, { y: [0.875, 0] }]);
});

test("the tree layout centres the root above its defeaters, with an arrow from each defeater", () => {
  const { data } = createDiagramView({
    title: "flies(tina)",
    layout: "tree",
    arguments: (["out", "in", "in"] as const).map((status) => ({ label: status, status })),
    attacks: [
      [1, 0],
      [2, 0],
    ],
  });
  expect(data).toMatchObject([
    { name: "attacks", x: [0.25, 0.5, null, 0.75, 0.5, null], y: [0.5, 1, null, 0.5, 1, null] },
    { name: "attack each other", x: [] },
    { name: "undefeated", x: [0.25, 0.75], y: [0.5, 0.5], text: ["2", "3"] },
    { name: "defeated", x: [0.5], y: [1] },
  ]);
});

test("the graph layout keeps adjacent arguments close, and draws a mutual attack as one line", () => {
  // Arguments 0 and 3 start opposite each other on the circle, as do 1 and 4.
  const { data } = createDiagramView({
    title: "site",
    layout: "graph",
    arguments: Array.from({ length: 6 }, () => ({ label: "", status: "undecided" })),
    attacks: [
      [0, 3],
      [3, 0],
      [1, 4],
    ],
  });
  const [oneWay, mutual, nodes] = data;
  expect(oneWay.x).toEqual([nodes.x[1], nodes.x[4], null]);
  expect(mutual.x).toEqual([mutual.x[0], nodes.x[3], null, mutual.x[0], nodes.x[0], null]);
  const getDistance = (node, other) =>
    Math.hypot(nodes.x[node] - nodes.x[other], nodes.y[node] - nodes.y[other]);
  for (const other of [1, 2, 4, 5]) expect(getDistance(0, 3)).toBeLessThan(getDistance(0, other));
});

test("the usage chart initially hides a primitive with over half of the messages, if there are many", () => {
  const counts = [
    ["timid", 1, "offer", 7],
    ["timid", 1, "threat", 1],
  ] as const;
  const manyPrimitives = ["threat", "offer", ..."abcdefg"];
  expect([
    findDominantPrimitive(counts, manyPrimitives),
    findDominantPrimitive(counts, manyPrimitives.slice(0, 2)),
  ]).toEqual(["offer", undefined]);
  const { data } = createOpponentView({ agent: "", counts }, manyPrimitives, "offer");
  expect(data.map((trace) => Reflect.get(trace, "visible"))).toEqual([undefined, "legendonly"]);
});
