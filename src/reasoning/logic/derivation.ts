import type { Theory } from "./theory.ts";
import { negateLiteralId } from "./vocabulary.ts";

const NONE = -1;

/**
 * The forward-chaining closure of a subset of a theory's rules, initially empty.
 * Adding and undoing allocate nothing and take time proportional to the change, so reuse one instance.
 *
 * @example
 * const background = derivation.addRules(strictRules).getCheckpoint();
 * const follows = derivation.addRules(argument).isDerived(goal);
 * derivation.undo(background);
 */
export class Derivation {
  private readonly theory: Theory;
  private readonly literalFlags: Uint8Array;
  private readonly ruleFlags: Uint8Array;
  /** The undo log: derived literals and added rules (stored as `~rule`), in order. */
  private readonly trail: Int32Array;
  private trailLength = 0;
  private conflictCount = 0;
  /**
   * An added rule that cannot fire yet watches one literal of its body. Each watch is a triple:
   * the rule, the literal, and the index of the previous watch on that literal.
   */
  private readonly watchStack: Int32Array;
  private watchStackSize = 0;
  /** By literal, the index of its last watch in `watchStack`. */
  private readonly lastWatchIndex: Int32Array;
  /** By trail index, `watchStackSize` before that entry. */
  private readonly watchStackSizes: Int32Array;

  constructor(theory: Theory) {
    this.theory = theory;
    this.literalFlags = new Uint8Array(theory.literalCount);
    this.ruleFlags = new Uint8Array(theory.rules.length);
    this.trail = new Int32Array(theory.literalCount + theory.rules.length);
    this.watchStack = new Int32Array(3 * theory.rules.reduce((sum, { body }) => sum + body.length, 0));
    this.lastWatchIndex = new Int32Array(theory.literalCount).fill(NONE);
    this.watchStackSizes = new Int32Array(this.trail.length);
  }

  /** Whether no literal holds together with its complement. */
  get consistent(): boolean {
    return this.conflictCount === 0;
  }

  isDerived(literal: number): boolean {
    return this.literalFlags[literal] === 1;
  }

  hasRule(rule: number): boolean {
    return this.ruleFlags[rule] === 1;
  }

  /** Adds the rule or fact at index `rule` of the theory, and derives the consequences. */
  addRule(rule: number): this {
    if (this.ruleFlags[rule] === 1) return this;
    this.ruleFlags[rule] = 1;
    this.pushTrailEntry(~rule);
    return this.watchMissingLiteral(rule) ? this : this.assumeLiteral(this.theory.rules[rule].head);
  }

  addRules(rules: readonly number[]): this {
    for (let index = 0; index < rules.length; index++) this.addRule(rules[index]);
    return this;
  }

  /** Treats `literal` as a fact, even if the theory has no such fact, and derives the consequences. */
  assumeLiteral(literal: number): this {
    const { watchStack } = this;
    let nextIndex = this.trailLength;
    this.markDerived(literal);
    while (nextIndex < this.trailLength) {
      for (
        let watchIndex = this.lastWatchIndex[this.trail[nextIndex++]];
        watchIndex !== NONE;
        watchIndex = watchStack[watchIndex + 2]
      ) {
        if (!this.watchMissingLiteral(watchStack[watchIndex]))
          this.markDerived(this.theory.rules[watchStack[watchIndex]].head);
      }
    }
    return this;
  }

  /** Returns the trail length, for `undo` and `getLiterals`: added rules plus derived literals. */
  getCheckpoint(): number {
    return this.trailLength;
  }

  /** Reverts all changes after `checkpoint`; by default, all changes. */
  undo(checkpoint = 0): this {
    const { watchStack } = this;
    while (this.trailLength > checkpoint && this.watchStackSize > this.watchStackSizes[checkpoint]) {
      this.watchStackSize -= 3;
      this.lastWatchIndex[watchStack[this.watchStackSize + 1]] = watchStack[this.watchStackSize + 2];
    }
    while (this.trailLength > checkpoint) {
      const entry = this.trail[--this.trailLength];
      if (entry < 0) {
        this.ruleFlags[~entry] = 0;
      } else {
        this.literalFlags[entry] = 0;
        this.conflictCount -= this.literalFlags[negateLiteralId(entry)];
      }
    }
    return this;
  }

  /** Returns the literals derived after `checkpoint`, in derivation order. */
  getLiterals(checkpoint = 0): number[] {
    const literals: number[] = [];
    for (let index = checkpoint; index < this.trailLength; index++)
      if (this.trail[index] >= 0) literals.push(this.trail[index]);
    return literals;
  }

  /** Returns the first derived literal whose complement is also derived. */
  findConflict(): number | undefined {
    return this.getLiterals().find((literal) => this.isDerived(negateLiteralId(literal)));
  }

  private markDerived(literal: number): void {
    if (this.literalFlags[literal] === 1) return;
    this.literalFlags[literal] = 1;
    this.conflictCount += this.literalFlags[negateLiteralId(literal)];
    this.pushTrailEntry(literal);
  }

  private pushTrailEntry(entry: number): void {
    this.watchStackSizes[this.trailLength] = this.watchStackSize;
    this.trail[this.trailLength++] = entry;
  }

  /**
   * Returns whether a body literal of `rule` is missing. If so, watches the one that occurs in the fewest
   * rules, so that assuming a premise shared by thousands of instances does not visit them all.
   */
  private watchMissingLiteral(rule: number): boolean {
    const { rules, rulesByPremise: needing } = this.theory;
    let rarest = NONE;
    for (const literal of rules[rule].body) {
      if (this.literalFlags[literal] === 1) continue;
      if (rarest === NONE || needing[literal].length < needing[rarest].length) rarest = literal;
    }
    if (rarest === NONE) return false;
    this.watchStack[this.watchStackSize] = rule;
    this.watchStack[this.watchStackSize + 1] = rarest;
    this.watchStack[this.watchStackSize + 2] = this.lastWatchIndex[rarest];
    this.lastWatchIndex[rarest] = this.watchStackSize;
    this.watchStackSize += 3;
    return true;
  }
}
