import type { NegotiationObject, Value } from "./attribute.ts";
import type { OutcomeSpace } from "./outcome-space.ts";

/** The input of utility functions and opponent models: one entry per attribute, in axis order. */
export interface EncodedOutcome {
  readonly codes: readonly number[];
  /** Each value's bin plus the attribute's cell offset: an index into one flat table for all attributes. */
  readonly cells: readonly number[];
}

interface UtilityEvaluator {
  of(outcome: EncodedOutcome): number;
}

const hashFloat = new Float64Array(1);
const hashWords = new Int32Array(hashFloat.buffer);

/**
 * An immutable negotiation object, validated against its space.
 * Created by `OutcomeSpace.parseOutcome`, an `OfferIndex` or an `OutcomeBuilder`.
 */
export class Outcome implements EncodedOutcome {
  readonly space: OutcomeSpace;
  readonly codes: readonly number[];
  readonly cells: readonly number[];
  /** Equal for equal outcomes. */
  readonly hash: number;
  /** The cached ModifReq message for this outcome, so that a turn does not allocate. */
  counterOffer: { readonly primitive: "ModifReq"; readonly object: Outcome } | undefined = undefined;
  /** A three-entry utility cache, newest last. Uses `#` fields because all parties share the outcome instance. */
  #firstEvaluator: UtilityEvaluator | undefined;
  #firstUtility = Number.NaN;
  #secondEvaluator: UtilityEvaluator | undefined;
  #secondUtility = Number.NaN;
  #thirdEvaluator: UtilityEvaluator | undefined;
  #thirdUtility = Number.NaN;

  constructor(space: OutcomeSpace, codes: readonly number[], cells: readonly number[]) {
    this.space = space;
    this.codes = codes;
    this.cells = cells;
    let hash = 0;
    for (const code of codes) {
      hashFloat[0] = code + 0;
      hash = Math.imul(hash ^ hashWords[0], 0x85ebca6b);
      hash = Math.imul(hash ^ (hash >>> 15) ^ hashWords[1], 0x9e3779b1);
      hash ^= hash >>> 16;
    }
    this.hash = hash >>> 2;
  }

  /** Returns `evaluator.of(this)`, cached because the same outcomes are offered repeatedly. */
  getUtility(evaluator: UtilityEvaluator): number {
    if (evaluator === this.#thirdEvaluator) return this.#thirdUtility;
    if (evaluator === this.#secondEvaluator) return this.#secondUtility;
    return evaluator === this.#firstEvaluator ? this.#firstUtility : this.#cacheUtility(evaluator);
  }

  #cacheUtility(evaluator: UtilityEvaluator): number {
    const utility = evaluator.of(this);
    this.#firstEvaluator = this.#secondEvaluator;
    this.#firstUtility = this.#secondUtility;
    this.#secondEvaluator = this.#thirdEvaluator;
    this.#secondUtility = this.#thirdUtility;
    this.#thirdEvaluator = evaluator;
    this.#thirdUtility = utility;
    return utility;
  }

  equals(other: Outcome | undefined): boolean {
    if (other === this) return true;
    return other?.hash === this.hash && hasSameCodes(this, other);
  }

  /** Returns attribute names to values, omitting absent optional attributes. */
  toJSON(): NegotiationObject {
    const { axes } = this.space;
    let object: Record<string, Value> = {};
    for (let index = 0; index < axes.length; index++) {
      const value = axes[index].decode(this.codes[index]);
      if (value === undefined) continue;
      const { name } = axes[index].attribute;
      // Assigning to `__proto__` would not create a property.
      if (name === "__proto__") object = { ...object, [name]: value };
      else object[name] = value;
    }
    return object;
  }
}

/** Separate from `equals`, in which the closure would allocate at every call. */
function hasSameCodes(first: Outcome, second: Outcome): boolean {
  return first.codes.every((code, index) => code === second.codes[index]);
}
