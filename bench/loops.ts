// Benchmarks of library calls that have no corresponding command.
import {
  analyse,
  loadScenario,
  makeEnv,
  OffersGame,
  OutcomeSpace,
  Preferences,
  Random,
  type Scenario,
  SessionRunner,
} from "../index.ts";
import { LEAGUE } from "../policies/heuristic/offers/index.ts";
import { startProcessCpuClock } from "../training/support/cpu.ts";

const STEP_COUNT = 5_000_000;
/** With fewer turns, JIT compilation dominates a slow agent's time. */
const MIN_TURN_COUNT = 500_000;

/**
 * Measures calls of the public `env.step` per CPU-second, including setup and resets.
 * @param offersOnly Whether to sample only offers while any is legal, which makes episodes long.
 */
export async function measureStepRate(scenario: string, offersOnly: boolean): Promise<number> {
  const getCpuSeconds = startProcessCpuClock();
  const env = await makeEnv("offers", { scenario, rounds: 100 });
  const random = new Random(0, "actions");
  const offerActionCount = env.actionSpace.labels.indexOf("offer the best received");
  let { observation } = env.reset({ seed: 0 });
  for (let stepCount = 0; stepCount < STEP_COUNT; stepCount++) {
    const action = offersOnly
      ? random.nextInt(offerActionCount)
      : env.actionSpace.sample(random, observation.mask);
    const step = env.step(observation.mask[action] ? action : 0);
    ({ observation } = step.terminated ? env.reset() : step);
  }
  return STEP_COUNT / getCpuSeconds();
}

/** Times the first analysis in a process, in milliseconds, excluding parsing. */
export async function timeFirstAnalysis(source: string): Promise<number> {
  const { attributes, profiles } = (await loadScenario(source)).scenario;
  const start = performance.now();
  const space = new OutcomeSpace(attributes);
  analyse(new Preferences(space, profiles[0]), new Preferences(space, profiles[1]));
  return performance.now() - start;
}

/** Measures each league agent's turns per CPU-second in self-play, so that no other agent's time is counted. */
export function measureSelfPlayRates(scenario: Scenario): number[] {
  const game = new OffersGame(scenario, 40);
  const runner = new SessionRunner(game);
  return LEAGUE.entries.map(({ factory }) => {
    const getCpuSeconds = startProcessCpuClock();
    let turnCount = 0;
    for (let session = 0; getCpuSeconds() < 0.25 || turnCount < MIN_TURN_COUNT;) {
      for (const seat of game.seats) {
        for (const end = session + 10; session < end; session++) {
          runner.runSession(seat, factory, factory, session);
          turnCount += game.session.turns;
        }
      }
    }
    return turnCount / getCpuSeconds();
  });
}
