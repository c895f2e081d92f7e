import type { Random } from "../random.ts";
import { type EncodedOutcome, Outcome } from "./outcome.ts";
import type { OutcomeSpace } from "./outcome-space.ts";

/** A mutable outcome. A search modifies and evaluates one builder in place; only `buildOutcome` allocates. */
export class OutcomeBuilder implements EncodedOutcome {
  readonly codes: number[];
  readonly cells: number[];
  private readonly space: OutcomeSpace;

  constructor(space: OutcomeSpace) {
    this.space = space;
    this.codes = space.axes.map((axis) => axis.getCode(0));
    this.cells = [...space.cellOffsets];
  }

  /** Sets the attribute at `attributeIndex` to `level`. Throws a `RangeError` if `level` is out of range. */
  setLevel(attributeIndex: number, level: number): void {
    const axis = this.space.axes[attributeIndex];
    if (!(level >= 0 && level < axis.levelCount))
      throw new RangeError(
        `level of ${axis.attribute.name} must be from 0 to ${axis.levelCount - 1}, got ${level}`,
      );
    const code = axis.getCode(level);
    this.codes[attributeIndex] = code;
    this.cells[attributeIndex] =
      this.space.cellOffsets[attributeIndex] + (axis.isBinned ? axis.getBin(code) : level);
  }

  /** Copies the value at `attributeIndex` from `source`. */
  copyAttribute(attributeIndex: number, source: EncodedOutcome): void {
    this.codes[attributeIndex] = source.codes[attributeIndex];
    this.cells[attributeIndex] = source.cells[attributeIndex];
  }

  copyOutcome(source: EncodedOutcome): void {
    for (let attributeIndex = 0; attributeIndex < this.codes.length; attributeIndex++)
      this.copyAttribute(attributeIndex, source);
  }

  /** Sets every attribute to a uniformly sampled level. */
  randomise(random: Random): void {
    const { axes } = this.space;
    for (let attributeIndex = 0; attributeIndex < axes.length; attributeIndex++) {
      this.setLevel(attributeIndex, random.nextInt(axes[attributeIndex].levelCount));
    }
  }

  buildOutcome(): Outcome {
    return new Outcome(this.space, this.codes.slice(), this.cells.slice());
  }
}
