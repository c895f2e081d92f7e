import { OutcomeSet } from "../outcomes/outcome-set.ts";
import { Random } from "../random.ts";
import type { Utility } from "../utilities/utility.ts";
import type { OutcomeListing } from "./outcome-listing.ts";
import { RandomWalk } from "./random-walk.ts";

const RESTART_COUNT = 12;
/** The number of utility levels sampled on the descent from each local maximum. */
const SAMPLES_PER_DESCENT = 500;

/**
 * Samples a space too large to enumerate, about evenly by utility. Uniform samples would cluster around the mean and
 * miss the best outcomes, so the search anneals to several local maxima and descends from each.
 * The seed is fixed: every process that holds a utility function must build the same index.
 */
export function listSampledOutcomes(utility: Utility): OutcomeListing {
  const walk = new RandomWalk(utility, new Random("offer index"));
  const { axes } = utility.space;
  // Training keeps the samples of hundreds of drawn counterparts, and an `Outcome` takes twenty times the memory.
  const LevelArray = axes.every(({ levelCount }) => levelCount <= 256) ? Uint8Array : Float64Array;
  const levels = new LevelArray(axes.length * (1 + RESTART_COUNT * SAMPLES_PER_DESCENT));
  const utilities: number[] = [];
  const seen = new OutcomeSet();
  const addOutcome = (): void => {
    if (!seen.add(walk.builder.buildOutcome())) return;
    levels.set(walk.levels, utilities.length * axes.length);
    utilities.push(utility.of(walk.builder));
  };

  const minUtility = walk.anneal(-1);
  addOutcome();
  for (let restart = 0; restart < RESTART_COUNT; restart++) {
    const maxUtility = walk.anneal(1);
    for (let sampleIndex = 0; sampleIndex < SAMPLES_PER_DESCENT; sampleIndex++) {
      addOutcome();
      // Samples are denser at high utilities, where most offers are made.
      walk.moveToward(
        maxUtility - (maxUtility - minUtility) * ((sampleIndex + 1) / SAMPLES_PER_DESCENT) ** 1.5,
      );
    }
  }
  return { utilities: new Float64Array(utilities), loadOutcome: createLoader(levels) };
}

/** Separate from `listSampledOutcomes`, so that the closure retains only `levels`. */
function createLoader(levels: ArrayLike<number>): OutcomeListing["loadOutcome"] {
  return (index, builder) => {
    const { length } = builder.cells;
    for (let attribute = 0; attribute < length; attribute++)
      builder.setLevel(attribute, levels[index * length + attribute]);
  };
}
