// Fuzzes user-supplied text other than scenario formats, which are fuzzed in their readers' tests.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { rewardScheme } from "../../../envs/rewards/resolve.ts";
import { LiveAgent } from "../../../live/index.ts";
import { applyTypedChanges } from "../../../live/play/typed-offer.ts";
import { formatPolicy, parsePolicy } from "../../../policies/file/serialize.ts";
import { parseSchedule } from "../../../policies/schedule.ts";
import { InputError } from "../../../src/errors.ts";
import { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { compileProtocol } from "../../../src/protocol/grammar.ts";
import { restoreSession } from "../../../training/commands/deploy/transcript.ts";
import { readExperiment } from "../../../training/setup/experiment-file.ts";
import { makeEnv } from "../../../training/setup/make-env.ts";
import { loadScenario } from "../../../training/setup/scenario-loader.ts";
import { trainPolicy } from "../../live/fixtures.ts";
import { createMutatedTextArbitrary } from "../../src/mutated-text.ts";
import { createTemporaryDirectoryFactory } from "../fixtures.ts";

const directory = createTemporaryDirectoryFactory()();
const { scenario } = await loadScenario("job-offer");
const policy = trainPolicy(scenario, { episodes: 3 });
const agent = new LiveAgent(policy, scenario);
const session = agent.open({ opens: true });
const opening = session.moves[0];
session.receive({
  primitive: "ModifReq",
  object: new LiveAgent(policy, scenario, { side: 2 }).open({ opens: true }).moves[0].object,
});
const offer = new OutcomeSpace(scenario.attributes).parseOutcome(opening.object);

const createSourceFile = (text: string) => ({ name: "file", bytes: new TextEncoder().encode(text) });
const createJsonReader = (readInput: (value: never) => unknown) => (text: string) => {
  let value: unknown = null;
  try {
    value = JSON.parse(text);
  } catch {}
  return readInput(value as never);
};

/** A valid text, and a function that parses the text and uses the result. */
const READERS: Record<string, [string, (text: string) => unknown]> = {
  "a policy file": [
    formatPolicy(policy),
    (text) => new LiveAgent(parsePolicy(createSourceFile(text)), scenario).resume(session.toJSON()),
  ],
  "an exported scenario": [
    JSON.stringify(scenario),
    createJsonReader((value) => new LiveAgent(policy, value).open({ opens: true })),
  ],
  "a stored session": [JSON.stringify(session), createJsonReader((value) => agent.resume(value))],
  "a transcript": [
    JSON.stringify({ moves: session.moves }),
    createJsonReader((value) => restoreSession(agent, value)),
  ],
  "an experiment file": [
    "scenario: [used-car, generated:1-3]\nopponents: basic\nseeds: 2\nsweep:\n  lambda: [0, 0.9]\n  opponents: [micro, [cuhk]]\n",
    (text) => {
      writeFileSync(join(directory, "study.yaml"), text);
      return readExperiment(join(directory, "study.yaml"), "train");
    },
  ],
  "a reward formula": [
    "agreed ? max(utility, 0.1) ^ 2 - log(1 + turns) / 100 : -1",
    async (text) => {
      const env = await makeEnv("offers", { reward: await rewardScheme(text), rounds: 2 });
      let step = env.reset();
      while (step.info.result === undefined) step = env.step(0);
    },
  ],
  "a schedule": [
    "exponential:0.6:0.1",
    (text) => expect(parseSchedule("exploration", text)(0.5, 3)).toSatisfy((rate) => rate >= 0 && rate <= 1),
  ],
  "a protocol": [
    "Propose answer; ModifReq answer | Accept deal | Reject walkaway",
    (text) => {
      const [opening, answer = ""] = text.split(";");
      return compileProtocol({ opening, answer }, ["Propose", "ModifReq", "Accept", "Reject"]);
    },
  ],
  "a typed offer": [
    Object.entries(opening.object ?? {})
      .map((pair) => pair.join("="))
      .join(", "),
    (text) => applyTypedChanges(offer, text),
  ],
};

test.for(Object.entries(READERS))(
  "%s, randomly corrupted, is accepted or rejected with a one-line InputError",
  async ([, [text, readInput]]) => {
    await readInput(text);
    const property = fc.asyncProperty(createMutatedTextArbitrary(text), async (text) => {
      try {
        await readInput(text);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        expect(error.message).toMatch(/^.{1,1000}$/);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
  },
);
