import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { parseDecimal } from "../parsing/decimal.ts";
import type { Attribute, NumberAttribute, Value } from "./attribute.ts";

/** The code of an omitted optional attribute. Lies outside every bound. */
export const ABSENT = Number.NEGATIVE_INFINITY;

/** A numeric attribute with more values than this is binned. */
const MAX_BIN_COUNT = 32;

/** The values of an attribute as evenly spaced codes. */
interface Grid {
  readonly first: number;
  readonly last: number;
  readonly step: number;
  readonly pointCount: number;
  /** Whether values between the points are legal too. */
  readonly isContinuous: boolean;
}

/**
 * An attribute compiled for search. A value has three representations:
 * - *code*: the number itself, a choice's index, or 0 or 1 for a boolean;
 * - *level*: the index among the searchable values (about 100 for a continuous attribute);
 * - *bin*: the index in tables and opponent models. Values share a bin only if `isBinned`.
 */
export class Axis {
  readonly attribute: Attribute;
  readonly levelCount: number;
  readonly binCount: number;
  /** Whether the attribute has infinitely many legal values. */
  readonly isContinuous: boolean;
  /** Whether a bin holds several values. If false, bins equal levels. */
  readonly isBinned: boolean;
  private readonly grid: Grid;
  private readonly choiceIndices: ReadonlyMap<string, number>;
  private readonly fixedCode: number | undefined = undefined;

  constructor(attribute: Attribute) {
    const { modifiable = true, optional = false, value } = attribute;
    if (modifiable !== (value === undefined)) {
      throw new InputError(
        modifiable
          ? `only a fixed attribute has a value, got ${formatValue(value)}`
          : 'a fixed attribute requires "value"',
      );
    }
    if (optional && !modifiable) throw new InputError("an attribute cannot be both fixed and optional");
    this.attribute = attribute;
    this.choiceIndices = indexChoices(attribute.type === "choice" ? attribute.choices : []);
    this.grid = createGrid(attribute);
    if (!modifiable) {
      this.fixedCode = withErrorContext("fixed value", () => this.encode(value));
      this.grid = {
        first: this.fixedCode,
        last: this.fixedCode,
        step: 1,
        pointCount: 1,
        isContinuous: false,
      };
    }
    this.isContinuous = this.grid.isContinuous;
    this.isBinned =
      attribute.type !== "choice" && (this.isContinuous || this.grid.pointCount > MAX_BIN_COUNT);
    this.levelCount = this.grid.pointCount + Number(optional);
    this.binCount = (this.isBinned ? MAX_BIN_COUNT : this.grid.pointCount) + Number(optional);
  }

  /** Returns the code at `level`. An optional attribute's last level is `ABSENT`. */
  getCode(level: number): number {
    const { first, last, step, pointCount, isContinuous } = this.grid;
    if (level >= pointCount - 1) return level === pointCount ? ABSENT : last;
    if (level === 0) return first;
    return computeGridPoint(isContinuous ? Math.floor(first / step + 1e-9) * step : first, step, level);
  }

  /** Returns the legal code nearest `value`, for a numeric attribute. */
  getNearestCode(value: number): number {
    const { first, last, step, isContinuous } = this.grid;
    const clamped = Math.max(first, Math.min(last, value));
    return isContinuous ? clamped : this.getCode(Math.round((clamped - first) / step));
  }

  getBin(code: number): number {
    if (code === ABSENT) return this.binCount - 1;
    const { first, last, step } = this.grid;
    if (!this.isBinned) return Math.round((code - first) / step);
    return Math.min(MAX_BIN_COUNT - 1, Math.floor(((code - first) / (last - first)) * MAX_BIN_COUNT));
  }

  /** Returns the code of `value`. Throws an `InputError` if `value` is not legal for the attribute. */
  encode(value: unknown): number {
    const { attribute, fixedCode } = this;
    if (fixedCode !== undefined) {
      if (value === undefined || this.isFixedValue(value)) return fixedCode;
      throw new InputError(
        `expected the fixed value ${formatValue(attribute.value)}, got ${formatValue(value)}`,
      );
    }
    if (value === undefined) {
      if (attribute.optional) return ABSENT;
      throw new InputError("required value is missing");
    }
    if (attribute.type === "boolean") {
      if (typeof value !== "boolean")
        throw new InputError(`expected true or false, got ${formatValue(value)}`);
      return Number(value);
    }
    if (attribute.type !== "choice") return this.encodeNumber(attribute, value);
    // Users often write a choice such as "30" as a number.
    const text = typeof value === "object" ? formatValue(value) : String(value);
    const index =
      this.choiceIndices.get(text) ??
      this.choiceIndices.get(text.normalize()) ??
      findNumericChoice(attribute.choices, value);
    if (index === undefined) throw createUnknownNameError("value", text, attribute.choices);
    return index;
  }

  decode(code: number): Value | undefined {
    const { attribute } = this;
    if (code === ABSENT) return undefined;
    if (attribute.type === "choice") return attribute.choices[code];
    return attribute.type === "boolean" ? code === 1 : code;
  }

  private isFixedValue(value: unknown): boolean {
    const { attribute } = this;
    if (attribute.type !== "choice" || typeof value === "object") {
      // Offers carry the grid's point, which may be a rounding of the declared value.
      return value === attribute.value || value === this.decode(this.grid.first);
    }
    return this.choiceIndices.get(String(value).normalize()) === this.fixedCode;
  }

  private encodeNumber({ min, max }: NumberAttribute, value: unknown): number {
    if (typeof value !== "number" || !(value >= min && value <= max)) {
      throw new InputError(`expected a number from ${min} to ${max}, got ${formatValue(value)}`);
    }
    const { step } = this.grid;
    const code = this.getNearestCode(value);
    if (Math.abs(code - value) > step * 1e-9) {
      throw new InputError(`expected ${min} plus a multiple of the step ${step}, got ${value}`);
    }
    return code;
  }
}

/** Finds the index of the only choice that equals a number, since JSON turns 2.0 into 2. */
function findNumericChoice(choices: readonly string[], value: unknown): number | undefined {
  if (typeof value !== "number") return undefined;
  const indices = [...choices.keys()].filter((index) => parseDecimal(choices[index]) === value);
  return indices.length === 1 ? indices[0] : undefined;
}

/** Maps each NFC-normalised choice to its index. */
function indexChoices(choices: readonly string[]): Map<string, number> {
  const choiceIndices = new Map<string, number>();
  for (const choice of choices) {
    if (choiceIndices.has(choice.normalize()))
      throw new InputError(`the choice ${formatValue(choice)} is listed twice`);
    choiceIndices.set(choice.normalize(), choiceIndices.size);
  }
  return choiceIndices;
}

function createGrid(attribute: Attribute): Grid {
  if (attribute.type === "integer" || attribute.type === "real") return createNumberGrid(attribute);
  const pointCount = attribute.type === "choice" ? attribute.choices.length : 2;
  if (pointCount < 1 || pointCount > LIMITS.choices) {
    throw new InputError(`expected 1 to ${LIMITS.choices} choices, got ${pointCount}`);
  }
  return { first: 0, last: pointCount - 1, step: 1, pointCount, isContinuous: false };
}

function createNumberGrid({ type, min, max, step: declaredStep }: NumberAttribute): Grid {
  if (!(min <= max && Number.isFinite(max - min))) {
    throw new InputError(`expected a finite range with min <= max, got ${min} to ${max}`);
  }
  if (type === "real" && declaredStep === undefined && min < max) {
    const step = roundStep((max - min) / 100);
    const pointCount = Math.ceil(max / step - 1e-9) - Math.floor(min / step + 1e-9) + 1;
    if (!(pointCount >= 2 && pointCount <= 1000))
      throw new InputError(`the range ${min} to ${max} is too narrow to discretise`);
    return { first: min, last: max, step, pointCount, isContinuous: true };
  }
  const step = declaredStep ?? 1;
  if (!(step > 0 && Number.isFinite(step))) throw new InputError(`step must be above 0, got ${step}`);
  if (type === "integer" && ![min, max, step].every(Number.isSafeInteger)) {
    throw new InputError(
      `min, max and step of an integer attribute must be integers, got ${min}, ${max} and ${step}`,
    );
  }
  const pointCount = Math.floor((max - min) / step + 1e-9) + 1;
  if (!Number.isSafeInteger(pointCount))
    throw new InputError(`step ${step} is too small for the range ${min} to ${max}`);
  // Rounding must not move the last point above `max`.
  const last = pointCount === 1 ? min : Math.min(max, computeGridPoint(min, step, pointCount - 1));
  return { first: min, last, step, pointCount, isContinuous: false };
}

/** Rounds `maxStep` down to 1, 2 or 5 times a power of ten, so that offers are round numbers. */
function roundStep(maxStep: number): number {
  const power = 10 ** Math.floor(Math.log10(maxStep) + 1e-9);
  return power * ([5, 2].find((factor) => factor * power <= maxStep * (1 + 1e-9)) ?? 1);
}

/** Computes `origin + level * step`, rounding off floating-point error such as 0.30000000000000004. */
function computeGridPoint(origin: number, step: number, level: number): number {
  const point = origin + level * step;
  if (Number.isInteger(point)) return point;
  const scale = 10 ** (13 - Math.ceil(Math.log10(Math.abs(origin) + level * step)));
  return scale >= 1 && scale < 1e22 ? Math.round(point * scale) / scale + 0 : point;
}
