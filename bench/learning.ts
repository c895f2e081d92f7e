// Training in every environment and by every algorithm, on generated scenarios that nothing was tuned on.
import { listEnvironments } from "../envs/registry.ts";
import type { TrainResult } from "../index.ts";
import { getAlgorithms } from "../training/learning/training.ts";
import { measureTrainingRate } from "./peers.ts";
import { type Row, timeCommand } from "./subprocess.ts";

const SCENARIOS = "generated:900001-900005";
/** A run targets this duration, and `SETUP_MULTIPLE` times its setup time, so that setup is a small fraction. */
const TARGET_SECONDS = 3;
const SETUP_MULTIPLE = 8;
/** Size 100 has 1,000 agents. JIT compilation of the market takes about a second, so its runs are longer. */
const MARKET = { sizes: [1, 10, 100], seconds: 12 };

/** Measures the training rate in each environment. */
export function measureEnvironmentRates(): Row[] {
  return listEnvironments().flatMap(({ name: env }) =>
    env === "market" ? measureAtSizes({ env }, MARKET.sizes, MARKET.seconds) : measureAtSizes({ env }),
  );
}

/** Measures the training rate of `persuasion` against its simplest opponents and against its default ones. */
export function measurePersuasionRates(): Row[] {
  return ["persuadable-basic", "persuadable"].flatMap((opponents) =>
    measureAtSizes({ env: "persuasion", opponents }, [1], MARKET.seconds),
  );
}

/** Measures the training rate of each algorithm. */
export function measureLearnerRates(): Row[] {
  return Object.keys(getAlgorithms()).flatMap((algorithm) => measureAtSizes({ algorithm }));
}

/** Measures the training rate of `offers` with two and with three parties, on the same scenarios. */
export function measurePartyRates(): Row[] {
  const options = { scenario: SCENARIOS, opponents: "basic", episodes: 500_000 };
  const rates = [2, 3].map((parties) => measureTrainingRate({ ...options, parties }).rate);
  return rates.map((rate, i) => ({ parties: 2 + i, perCpuSecond: rate, ratio: rate / rates[0] }));
}

/** Measures turns per CPU-second at each of `sizes`, including setup. */
function measureAtSizes(
  baseOptions: Record<string, string>,
  sizes = [1, 10],
  seconds = TARGET_SECONDS,
): Row[] {
  return sizes.map((size) => {
    const opponents = (baseOptions.env ?? "offers") === "offers" ? { opponents: "basic" } : {};
    const options = { ...baseOptions, ...opponents, scenario: `${SCENARIOS}x${size}`, sessions: 1 };
    let episodes = 100;
    let library = measureTrainingRate({ ...options, episodes });
    // A run of 100 episodes is almost entirely setup.
    const targetSeconds = Math.max(seconds, SETUP_MULTIPLE * library.seconds);
    while (library.seconds < targetSeconds / 2) {
      episodes = Math.round(episodes * Math.min(100, (1.5 * targetSeconds) / library.seconds));
      library = measureTrainingRate({ ...options, episodes });
    }
    const flags = Object.entries({ ...options, episodes }).flatMap(([key, value]) => [`--${key}`, value]);
    flags.push("--hold-out-scenarios", "none", "--hold-out-opponents", "none");
    const { result, megabytes } = timeCommand(["train", ...flags, "--no-save", "--json"]);
    const [{ turns, cpuSeconds }] = (JSON.parse(result) as TrainResult).runs;
    return { ...baseOptions, size, episodes, library: library.rate, command: turns / cpuSeconds, megabytes };
  });
}
