import { OutcomeBuilder } from "../outcomes/outcome-builder.ts";
import type { Random } from "../random.ts";
import type { Utility } from "../utilities/utility.ts";

const STEPS_PER_ATTRIBUTE = 600;
/** The number of steps in one call of `moveToward`. */
const APPROACH_STEP_COUNT = 12;
const MAX_INTERVAL_COUNT = 256;

/** A random walk through an outcome space, which changes one attribute per step. */
export class RandomWalk {
  readonly builder: OutcomeBuilder;
  /** The level of each attribute of `builder`. */
  readonly levels: number[] = [];
  private readonly previous: OutcomeBuilder;
  private readonly utility: Utility;
  private readonly random: Random;
  private readonly levelCounts: readonly number[];
  /** The mean absolute change in utility per step. */
  private readonly meanStepChange: number;
  private currentUtility = 0;

  constructor(utility: Utility, random: Random) {
    this.utility = utility;
    this.random = random;
    this.levelCounts = utility.space.axes.map((axis) => axis.levelCount);
    this.builder = new OutcomeBuilder(utility.space);
    this.previous = new OutcomeBuilder(utility.space);
    this.restart();
    let totalChange = 0;
    for (let step = 0; step < 1000; step++) {
      const previousUtility = this.currentUtility;
      this.takeRandomStep(-Infinity, Infinity);
      totalChange += Math.abs(this.currentUtility - previousUtility);
    }
    this.meanStepChange = totalChange / 1000;
  }

  /** Anneals from a random outcome to a local maximum (`direction` 1) or minimum (-1), and returns its utility. */
  anneal(direction: 1 | -1): number {
    this.restart();
    const stepCount = STEPS_PER_ATTRIBUTE * this.levelCounts.length;
    // Climbing alone then reaches the same outcome, but the random stream must advance as it does in annealing.
    const isClimbSufficient =
      this.utility.isSeparable && this.levelCounts.every((count) => count <= MAX_INTERVAL_COUNT);
    if (isClimbSufficient) for (let draw = 0; draw < 3 * stepCount; draw++) this.random.next();
    for (let step = 0; step < stepCount && !isClimbSufficient; step++) {
      const slack = -Math.log(1 - this.random.next()) * 1.5 * this.meanStepChange * (1 - step / stepCount);
      if (direction > 0) this.takeRandomStep(this.currentUtility - slack, Infinity);
      else this.takeRandomStep(-Infinity, this.currentUtility + slack);
    }
    this.climbToLocalOptimum(direction);
    return this.currentUtility;
  }

  /** Takes random steps that keep the utility near `target`. */
  moveToward(target: number): void {
    for (let step = 0; step < APPROACH_STEP_COUNT; step++) {
      const gap = Math.max(Math.abs(this.currentUtility - target), this.meanStepChange / 4);
      this.takeRandomStep(target - gap, target + gap);
    }
  }

  private restart(): void {
    this.levelCounts.forEach((levelCount, attribute) => {
      this.levels[attribute] = this.random.nextInt(levelCount);
      this.builder.setLevel(attribute, this.levels[attribute]);
    });
    this.currentUtility = this.utility.of(this.builder);
  }

  /** Steps until no single change improves the outcome. A long axis is sampled at 257 levels, including both ends. */
  private climbToLocalOptimum(direction: 1 | -1): void {
    for (let previousUtility = Number.NaN; previousUtility !== this.currentUtility;) {
      previousUtility = this.currentUtility;
      this.levelCounts.forEach((levelCount, attribute) => {
        const intervalCount = Math.min(levelCount - 1, MAX_INTERVAL_COUNT);
        for (let i = 0; i <= intervalCount && intervalCount > 0; i++) {
          const level = Math.round((i / intervalCount) * (levelCount - 1));
          if (direction > 0) this.step(attribute, level, this.currentUtility, Infinity);
          else this.step(attribute, level, -Infinity, this.currentUtility);
        }
      });
    }
  }

  private takeRandomStep(min: number, max: number): void {
    const attribute = this.random.nextInt(this.levelCounts.length);
    this.step(attribute, this.random.nextInt(this.levelCounts[attribute]), min, max);
  }

  /** Changes one attribute, unless that takes the utility outside [min, max]. */
  private step(attribute: number, level: number, min: number, max: number): void {
    this.previous.copyAttribute(attribute, this.builder);
    this.builder.setLevel(attribute, level);
    const newUtility = this.utility.of(this.builder);
    if (newUtility >= min && newUtility <= max) {
      this.currentUtility = newUtility;
      this.levels[attribute] = level;
    } else this.builder.copyAttribute(attribute, this.previous);
  }
}
