import { expect, test } from "vitest";
import { LiveAgent } from "../../../live/index.ts";
import { restoreSession } from "../../../training/commands/deploy/transcript.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { trainPolicy } from "../../live/fixtures.ts";

test("a mistyped value in the agent's own move is named", async () => {
  const { scenario } = await loadScenario("used-car");
  const agent = new LiveAgent(trainPolicy(scenario, { episodes: 3 }), scenario);
  const [{ primitive, object }] = agent.open({ opens: true }).moves;
  const moves = [{ primitive, object: { ...object, price: 9.25 } }];
  expect(() => restoreSession(agent, { opens: true, moves })).toThrow(
    `moves[0]: the policy sends ${object?.price} for "price" here, got 9.25`,
  );
});
