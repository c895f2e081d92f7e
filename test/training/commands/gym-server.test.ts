import { Readable } from "node:stream";
import { afterEach, describe, expect, test, vi } from "vitest";
import { NegotiationEnv } from "../../../envs/core/single-agent-env.ts";
import { BatchEnv } from "../../../envs/core/vector-env.ts";
import { encodeFrame, FrameDecoder, GREETING } from "../../../training/commands/gym/framing.ts";
import { GymServer, serveEnvironment } from "../../../training/commands/gym/server.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";

const ACCEPT = 7;

afterEach(() => vi.restoreAllMocks());

function decodeFrames(bytes: Buffer) {
  const decoder = new FrameDecoder();
  decoder.pushChunk(bytes);
  const frames = [];
  for (let frame = decoder.readFrame(); frame !== undefined; frame = decoder.readFrame())
    frames.push({ ...JSON.parse(frame.header), body: frame.body });
  return frames;
}

async function openServer(fields: object) {
  const server = new GymServer();
  const sendRequest = async (request: object) =>
    decodeFrames(await server.handleFrame({ header: JSON.stringify(request), body: Buffer.alloc(0) }))[0];
  const sendActions = (...actions: number[]) =>
    server.handleFrame({ header: "", body: Buffer.from(Float64Array.from(actions).buffer) });
  const stepActions = async (...actions: number[]) => decodeFrames(await sendActions(...actions))[0];
  const description = await sendRequest({ type: "open", env: "offers", ...fields });
  return { description, sendRequest, sendActions, stepActions };
}

describe("serveEnvironment", () => {
  test("answers requests in order when they arrive one byte at a time, and stops at close", async () => {
    const requests = [
      { type: "reset" },
      { type: "open", api: "single", env: "offers" },
      { type: "rest" },
      { type: "close" },
      { type: "reset" },
    ];
    const bytes = Buffer.concat(requests.map((request) => encodeFrame(request)));
    const written: Buffer[] = [];
    await serveEnvironment(Readable.from([...bytes].map((byte) => Buffer.of(byte))), (reply) =>
      written.push(reply),
    );
    expect(written[0].toString()).toBe(GREETING);
    expect(decodeFrames(Buffer.concat(written.slice(1)))).toMatchObject([
      { error: { kind: "input", message: expect.stringContaining('send "open" first') } },
      { id: "offers-v1", actionSpace: { type: "discrete" } },
      { error: { message: expect.stringContaining('did you mean "reset"') } },
      {},
    ]);
  });

  test("rejects input that is not a frame", async () => {
    const input = Readable.from([Buffer.from("hello, server\n")]);
    await expect(serveEnvironment(input, () => {})).rejects.toThrow("expected a frame of at most");
  });
});

describe("GymServer", () => {
  test("replaces a masked action with the controller's fallback, and reports that", async () => {
    const options = { order: "opening", side: 1, schedule: "sparse", rounds: 2 } as const;
    const { sendRequest, stepActions } = await openServer({ api: "single", options });
    await sendRequest({ type: "reset", seed: 1 });
    const env = await makeEnv("offers", options);
    env.reset({ seed: 1 });
    env.step(env.core.getPartyState(0).controller.fallback());
    expect(await stepActions(ACCEPT)).toMatchObject({ illegalAction: true });
    expect((await sendRequest({ type: "transcript" })).transcript).toEqual(env.game.dialogue());
  });

  test.for(["offers", "split"])("a vector of %s plays as separate environments do", async (env) => {
    const { sendRequest, stepActions } = await openServer({ api: "vector", env, size: 3 });
    const batch = new BatchEnv([await makeEnv(env), await makeEnv(env), await makeEnv(env)]).reset({
      seed: 2,
    });
    await sendRequest({ type: "reset", seed: 2 });
    const { size } = batch.actionSpace;
    for (let step = 0; step < 100; step++) {
      const actions = [0, 1, 2].map((row) => {
        const legalActions = [...Array(size).keys()].filter((i) => batch.observations.masks[row * size + i]);
        return legalActions[(step + row) % legalActions.length];
      });
      const { body, endedCount } = await stepActions(...actions);
      const { rewards, observations } = batch.step(actions);
      const expectedFeatures = Buffer.from(observations.features.buffer);
      expect(body.subarray(0, 3 * 8)).toEqual(Buffer.from(rewards.buffer));
      expect(body.subarray(8 * (3 + 13 * endedCount)).subarray(0, expectedFeatures.length)).toEqual(
        expectedFeatures,
      );
    }
  });

  test.for([
    { api: "single", actions: [1] },
    { api: "vector", actions: [1, 2, 3] },
  ])(
    "$api returns a promise only if the environment does, with the same replies",
    async ({ api, actions }) => {
      const playSteps = async (isAsynchronous: boolean) => {
        const { sendRequest, sendActions } = await openServer({ api, size: actions.length });
        const replies = [await sendRequest({ type: "reset", seed: 3 })];
        for (let step = 0; step < 60 && !replies.at(-1).terminated; step++) {
          const reply = sendActions(...actions);
          expect(reply instanceof Promise).toBe(isAsynchronous);
          replies.push(decodeFrames(await reply)[0]);
        }
        return replies;
      };
      const expectedReplies = await playSteps(false);
      for (const method of ["reset", "step"] as const) {
        const original = NegotiationEnv.prototype[method];
        vi.spyOn(NegotiationEnv.prototype, method).mockImplementation(async function (argument) {
          await Promise.resolve();
          return original.call(this, argument);
        });
      }
      expect(await playSteps(true)).toEqual(expectedReplies);
    },
  );

  test("a vector needs a reset after a row has failed", async () => {
    const { sendRequest, stepActions } = await openServer({ api: "vector", size: 2 });
    await sendRequest({ type: "reset" });
    vi.spyOn(NegotiationEnv.prototype, "step").mockRejectedValueOnce(new Error("boom"));
    expect((await stepActions(0, 0)).error).toMatchObject({ kind: "internal", message: "boom" });
    expect((await stepActions(0, 0)).error.message).toContain("call reset first");
    await sendRequest({ type: "reset" });
    expect(await stepActions(0, 0)).toMatchObject({ endedCount: 0 });
  });

  test("a policy file computes the client's network on unscaled features", async () => {
    const { description, sendRequest } = await openServer({
      api: "single",
      options: { observation: "window" },
    });
    const featureCount = description.featureNames.length;
    // The logit of action 1 is feature 0, and that of action 0 is 0.3.
    const weights = Array.from({ length: featureCount * 9 }, (_, index) => Number(index === 1));
    const layer = { weights, biases: [0.3, 0, 0, 0, 0, 0, 0, 0, 0] };
    const request = {
      type: "policy",
      layers: [layer],
      training: { algorithm: "test", episodes: 0, seed: 0, lambda: 1, exploration: 0, stepSize: 1 },
      observations: [0.29, 0.31].map((time) => ({
        features: Array(featureCount).fill(0).with(0, time),
        mask: Array(9).fill(true),
      })),
    };
    expect((await sendRequest(request)).actions).toEqual([0, 1]);
    const { error } = await sendRequest({ ...request, layers: [{ ...layer, weights: [1] }] });
    expect(error.message).toContain("network.layers[0]: expected 32 inputs");
  });

  test("rejects a vector with too many games before creating it", async () => {
    const { description } = await openServer({
      api: "vector",
      size: 40_000,
      options: { scenario: "generated:1-2" },
    });
    expect(description.error.message).toContain("40000 environments x 2 scenarios");
  });
});
