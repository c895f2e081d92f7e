import type { ActionController } from "../../envs/core/codec.ts";
import type { NegotiationEnv } from "../../envs/core/single-agent-env.ts";
import type { LabelledSpace } from "../../envs/core/spaces.ts";
import type { LoadedPolicy } from "../../policies/file/load.ts";
import { hasTimeCost, observeUndominated } from "../../policies/policy-decision.ts";
import type { TabularLearner } from "../../policies/tabular/learner.ts";
import { type Coroutine, waitForPromise } from "../../src/maybe-promise.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { EpisodeTotals } from "../statistics/learning-curve.ts";
import { listPolicyComponents } from "./components.ts";
import type { TrainingContext } from "./training-context.ts";

/** Creates a policy that reads the table of `learner`, with no copy. */
export function createTablePolicy(
  { adapter: { codec }, config }: TrainingContext,
  learner: TabularLearner,
): LoadedPolicy<unknown, Message> {
  const reward = config.reward.name;
  const components = listPolicyComponents(codec, reward, config.algorithm);
  return {
    codec,
    model: learner.table,
    rewardHasTimeCost: hasTimeCost({ training: { reward }, components }),
  };
}

/** Plays episodes of `env` as a trained policy does, with no exploration. A forfeited episode is left out. */
export function* runGreedyEpisodes(
  env: NegotiationEnv<unknown, Message, LabelledSpace>,
  { model, rewardHasTimeCost }: LoadedPolicy<unknown, Message>,
  episodeCount: number,
  seed: string,
): Coroutine<EpisodeTotals> {
  const totals = new EpisodeTotals();
  for (let episode = 0; episode < episodeCount; episode++) {
    const start = env.reset(episode === 0 ? { seed } : {});
    let { info } = start instanceof Promise ? yield* waitForPromise(start) : start;
    const controller = env.core.getPartyState(info.pairing.seat.side).controller as ActionController<Message>;
    let episodeReturn = 0;
    while (info.result === undefined && info.forfeit === undefined) {
      const action = model.selectAction(observeUndominated(controller, rewardHasTimeCost));
      let step = env.step(action < 0 ? controller.fallback() : action);
      if (step instanceof Promise) step = yield* waitForPromise(step);
      ({ info } = step);
      episodeReturn += step.reward;
    }
    if (info.result !== undefined) totals.addEpisode(episodeReturn, info.result);
  }
  return totals;
}
