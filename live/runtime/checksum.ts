const FLOAT_VIEW = new DataView(new ArrayBuffer(8));

/** A platform-independent 32-bit checksum. Detects accidental changes; not cryptographically secure. */
export class Checksum {
  private state = 0x2545f491;

  get value(): number {
    return this.state >>> 0;
  }

  /** Adds `values` to the checksum. Null is hashed as infinity, which JSON cannot store. */
  addNumbers(values: readonly (number | null)[]): this {
    this.mixWord(values.length);
    for (const value of values) {
      FLOAT_VIEW.setFloat64(0, value ?? Infinity);
      this.mixWord(FLOAT_VIEW.getInt32(0));
      this.mixWord(FLOAT_VIEW.getInt32(4));
    }
    return this;
  }

  addText(text: string): this {
    for (let i = 0; i < text.length; i++) this.mixWord(text.charCodeAt(i));
    return this;
  }

  private mixWord(word: number): void {
    const product = Math.imul(this.state ^ word, 0x9e3779b1);
    this.state = product ^ (product >>> 15);
  }
}

/** Computes the checksum of the JSON of `data`. */
export function computeDigest(data: unknown): number {
  return new Checksum().addText(JSON.stringify(data)).value;
}
