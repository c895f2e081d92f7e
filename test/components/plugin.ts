// One component of each kind. It imports only types, so tests can copy it anywhere.
import type { Component, TableRow } from "../../index.ts";

const TARGETS = [0.9, 0.7, 0.5];

export default [
  {
    kind: "observation",
    name: "gap",
    base: "default",
    features: [{ name: "gap between the last offers", edges: [0.2, 0.5] }],
    observe: ({ sent, received }) => [sent.count > 0 ? sent.lastUtility - received.lastUtility : 1],
  },
  {
    kind: "actions",
    name: "thirds",
    labels: ["high", "middle", "low"],
    create: () => ({ choose: (action) => ({ target: TARGETS[action] }) }),
  },
  {
    kind: "opponentModel",
    name: "last-offer",
    create() {
      let lastCells: readonly number[] = [];
      return {
        observe(offer) {
          lastCells = offer.cells;
        },
        estimate: ({ cells }) => cells.filter((cell, i) => cell === lastCells[i]).length / cells.length,
      };
    },
  },
  { kind: "reward", name: "squared", atEnd: ({ utility }) => utility ** 2 },
  {
    kind: "learner",
    name: "monte-carlo",
    model: "table",
    create({ getRow, getBestAction, getExploration, actionSpace, random }) {
      const trace: [TableRow, number][] = [];
      return {
        act(observation) {
          const explores = random.next() < getExploration();
          const action = explores ? actionSpace.sample(random, observation.mask) : getBestAction(observation);
          trace.push([getRow(observation), action]);
          return action;
        },
        observe({ reward, terminated }) {
          for (const [{ values, visits }, action] of terminated ? trace.splice(0) : [])
            values[action] += (reward - values[action]) / ++visits[action];
        },
      };
    },
  },
] satisfies Component[];
