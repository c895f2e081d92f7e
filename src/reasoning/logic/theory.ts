import type { GroundRule } from "./vocabulary.ts";

/** Ground rules and facts, indexed by head and by premise. Build one per scenario and share it. */
export class Theory {
  readonly rules: readonly GroundRule[];
  /** Exclusive upper bound of literal ids. */
  readonly literalCount: number;
  readonly rulesByHead: readonly (readonly number[])[];
  /** A rule is listed once per occurrence of the literal in its body. */
  readonly rulesByPremise: readonly (readonly number[])[];

  /** @param literalCount The final size of the vocabulary, which is even. */
  constructor(rules: readonly GroundRule[], literalCount: number) {
    const rulesByHead = Array.from({ length: literalCount }, (): number[] => []);
    const rulesByPremise = Array.from({ length: literalCount }, (): number[] => []);
    for (const [rule, { head, body }] of rules.entries()) {
      rulesByHead[head].push(rule);
      for (const literal of body) rulesByPremise[literal].push(rule);
    }
    this.rules = rules;
    this.literalCount = literalCount;
    this.rulesByHead = rulesByHead;
    this.rulesByPremise = rulesByPremise;
  }
}
