import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Attribute } from "./attribute.ts";
import { Axis } from "./axis.ts";
import { Outcome } from "./outcome.ts";

/** The set of outcomes that a list of attributes allows. Never enumerated: real sizes reach 10^30. */
export class OutcomeSpace {
  readonly axes: readonly Axis[];
  /** The offset of each attribute's bins in a flat table. */
  readonly cellOffsets: readonly number[];
  /** The length of the flat table: the total number of bins. */
  readonly cellCount: number;
  private readonly attributeIndices: ReadonlyMap<string, number>;

  constructor(attributes: readonly Attribute[]) {
    if (attributes.length < 1 || attributes.length > LIMITS.attributes) {
      throw new InputError(`expected 1 to ${LIMITS.attributes} attributes, got ${attributes.length}`);
    }
    const attributeIndices = new Map<string, number>();
    for (const { name } of attributes) {
      if (attributeIndices.has(name.normalize()))
        throw new InputError(`the attribute ${formatValue(name)} is declared twice`);
      attributeIndices.set(name.normalize(), attributeIndices.size);
    }
    this.attributeIndices = attributeIndices;
    this.axes = attributes.map((attribute) =>
      withErrorContext(formatAttributeContext(attribute), () => new Axis(attribute)),
    );
    const cellOffsets = [];
    let cellCount = 0;
    for (const axis of this.axes) {
      cellOffsets.push(cellCount);
      cellCount += axis.binCount;
    }
    this.cellOffsets = cellOffsets;
    this.cellCount = cellCount;
  }

  /** The number of outcomes, or null if an attribute is continuous. */
  get size(): bigint | null {
    if (this.axes.some((axis) => axis.isContinuous)) return null;
    return this.axes.reduce((product, axis) => product * BigInt(axis.levelCount), 1n);
  }

  /** The number of searchable outcomes: `size`, with continuous attributes discretised to their levels. */
  get searchSize(): number {
    return this.axes.reduce((product, axis) => product * axis.levelCount, 1);
  }

  /**
   * Validates and encodes an object of attribute names to values. Fixed attributes may be omitted.
   * @throws InputError that names the invalid attribute and the cause.
   */
  parseOutcome(object: unknown): Outcome {
    if (typeof object !== "object" || object === null || Array.isArray(object)) {
      throw new InputError(`expected an object of attribute names to values, got ${formatValue(object)}`);
    }
    const values: unknown[] = new Array(this.axes.length).fill(undefined);
    for (const name of Object.keys(object)) {
      const index = this.attributeIndices.get(name) ?? this.attributeIndices.get(name.normalize());
      if (index === undefined)
        throw createUnknownNameError("attribute", name.normalize(), [...this.attributeIndices.keys()]);
      values[index] = (object as Record<string, unknown>)[name];
    }
    return this.encodeValues(values);
  }

  /** Validates and encodes `values`, one per attribute in axis order. */
  encodeValues(values: readonly unknown[]): Outcome {
    const codes = this.axes.map((axis, index) => encodeValue(axis, values[index] ?? undefined));
    const cells = this.axes.map((axis, index) => this.cellOffsets[index] + axis.getBin(codes[index]));
    return new Outcome(this, codes, cells);
  }
}

/** Formats the error context only on failure, since formatting costs more than encoding. */
function encodeValue(axis: Axis, value: unknown): number {
  try {
    return axis.encode(value);
  } catch (error) {
    return withErrorContext(formatAttributeContext(axis.attribute), () => {
      throw error;
    });
  }
}

/** Formats the prefix of error messages about `attribute`. */
export function formatAttributeContext(attribute: Attribute): string {
  return `attribute ${formatValue(attribute.name)}`;
}
