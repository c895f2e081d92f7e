/** The significant digits of the largest value that are kept. All their integers are exact in a double. */
const SIGNIFICANT_DIGITS = 14;

/** The values, in the user's units, that have utility 0 and utility 1. */
export type UnitRange = readonly [zero: number, one: number];

/**
 * Converts between the user's units and normalised utilities.
 * Plain division could give one utility to two values on either side of a walk-away value. So a value is first
 * rounded to a decimal grid, on which the conversion is strictly increasing: deals down, and thresholds up.
 */
export class Units {
  /** The name of the unit, such as `EUR`. */
  readonly label: string | undefined;
  private readonly ticksPerUnit: number;
  private readonly zeroTicks: number;
  private readonly spanTicks: number;

  constructor([zero, one]: UnitRange, label?: string) {
    const digitCount = Math.ceil(Math.log10(Math.max(Math.abs(zero), Math.abs(one))));
    this.label = label;
    this.ticksPerUnit = Number(`1e${SIGNIFICANT_DIGITS - digitCount}`);
    this.zeroTicks = this.floorToTicks(zero);
    this.spanTicks = this.floorToTicks(one) - this.zeroTicks;
  }

  /** Whether the two ends of the range are finite, ascending and distinguishable. */
  get isValid(): boolean {
    return this.spanTicks > 0;
  }

  /** Returns the utility of a deal that is worth `value`. */
  normaliseValue(value: number): number {
    return (this.floorToTicks(value) - this.zeroTicks) / this.spanTicks;
  }

  /** Returns the utility that only deals worth at least `value` reach. */
  normaliseThreshold(value: number): number {
    return (-this.floorToTicks(-value) - this.zeroTicks) / this.spanTicks;
  }

  /** Converts a utility to the user's units. */
  toUnits(utility: number): number {
    return (Math.round(utility * this.spanTicks) + this.zeroTicks) / this.ticksPerUnit;
  }

  /** Formats `value`, which is in the user's units, with enough decimals to resolve the range: `4,500.5 EUR`. */
  formatValue(value: number): string {
    const spanDigits = Math.floor(Math.log10(this.spanTicks / this.ticksPerUnit));
    const maximumFractionDigits = Math.min(20, Math.max(0, 5 - spanDigits));
    const text = value.toLocaleString("en", { maximumFractionDigits, signDisplay: "negative" });
    return this.label === undefined ? text : `${text} ${this.label}`;
  }

  private floorToTicks(value: number): number {
    const ticks = Math.round(value * this.ticksPerUnit);
    return ticks / this.ticksPerUnit > value ? ticks - 1 : ticks;
  }
}
