import { expect, test } from "vitest";
import { createDebateCodec } from "../../../envs/debate/codec.ts";
import { createDebateGame, playArguments } from "./model/fixtures.ts";

const codec = createDebateCodec();

test("each tactic selects a different defeater, and the observation counts the rules revealed", () => {
  const bob = "~go -< c. ~p -< a, q. q -< b. ~go -< r, s. r -< p. s -< d";
  const game = playArguments(createDebateGame("a. b. c. d", "go -< p, b. p -< a", bob), "go -< p, b. p -< a");
  const controller = codec.attach(game.view(1));
  const argumentTexts = [0, 1, 2].map((action) => {
    controller.choose(action);
    return game.view(1).formatArgument(controller.message().argument);
  });
  expect(argumentTexts).toEqual([
    "~p, because ~p -< a, q; q -< b",
    "~go, because ~go -< c",
    "~go, because ~go -< r, s; s -< d; r -< p; p -< a",
  ]);
  expect(codec.observationSpace.describe(controller.observe().features)).toMatchObject({
    role: "opponent",
    "most specific is": "proper",
    "most specific reveals": "2 or more",
    "least revealing is": "blocking",
    "least revealing reveals": "1",
  });
});

test("the observation flags a move whose revealed rules would enable a defeater", () => {
  const game = createDebateGame("a. b. ~go -< p, b", "go -< p. p -< a", "");
  const observation = codec.observationSpace.describe(codec.attach(game.view(0)).observe().features);
  expect(observation["least revealing has a known answer"]).toBe("yes");
});

test("with no legal argument, only concede is unmasked", () => {
  const controller = codec.attach(playArguments(createDebateGame("a", "go -< a", ""), "go -< a").view(1));
  expect(controller.observe().mask).toEqual([false, false, false, true]);
  expect(controller.getMaskReason(0)).toContain("no argument");
  controller.choose(controller.fallback());
  expect(controller.message()).toEqual({ primitive: "Accept" });
});
