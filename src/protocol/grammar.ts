import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../errors.ts";

/** How a message can end a negotiation. */
const CONCLUSIONS = ["deal", "walkaway"] as const;
export type Conclusion = (typeof CONCLUSIONS)[number];

/**
 * Which primitive may follow which, as a grammar. The first rule is where a negotiation starts.
 * A rule lists alternatives, split by `|`. Each is a primitive and what follows it: a rule, `deal` or `walkaway`.
 *
 * @example
 * { opening: "Propose answer", answer: "ModifReq answer | Accept deal | Reject walkaway" }
 */
export type Grammar = Readonly<Record<string, string>>;

export interface Transition {
  readonly primitive: string;
  /** The state that follows, unless the negotiation concludes. */
  readonly next: number;
  readonly conclusion: Conclusion | undefined;
  /** The next legal transition of the same state. Every turn searches these, and a linked list is the fastest. */
  readonly alternative: Transition | undefined;
}

/** A compiled grammar: the first legal transition of each state. A negotiation starts in state 0. */
export type ProtocolTable = readonly Transition[];

/** Returns the primitives of `transition` and of its alternatives. */
export function listPrimitives(transition: Transition | undefined): string[] {
  return transition === undefined ? [] : [transition.primitive, ...listPrimitives(transition.alternative)];
}

/** Compiles `grammar` to a transition table. @throws InputError With the name of the invalid rule. */
export function compileProtocol(grammar: Grammar, primitives: readonly string[]): ProtocolTable {
  const rules = Object.keys(grammar);
  if (rules.length === 0) throw new InputError("a protocol needs at least one rule");

  const compileAlternative = (alternative: string, state: number): Omit<Transition, "alternative"> => {
    const tokens = alternative.trim().split(/\s+/);
    if (tokens.length !== 2) {
      throw new InputError(
        `expected a primitive and what follows it, got ${formatValue(alternative.trim())}`,
      );
    }
    // Reusing the frame's string instance lets the engine compare by reference.
    const primitive = primitives.find((candidate) => candidate === tokens[0]);
    if (primitive === undefined) throw createUnknownNameError("primitive", tokens[0], primitives);
    const conclusion = CONCLUSIONS.find((candidate) => candidate === tokens[1]);
    const next = conclusion === undefined ? rules.indexOf(tokens[1]) : state;
    if (next < 0) throw createUnknownNameError("rule", tokens[1], [...rules, ...CONCLUSIONS]);
    return { primitive, next, conclusion };
  };

  return rules.map((rule, state) =>
    withErrorContext(`protocol rule ${formatValue(rule)}`, () => {
      if (CONCLUSIONS.some((candidate) => candidate === rule))
        throw new InputError("the rule name is reserved for a conclusion");
      // Objects enumerate integer keys first, which would change the start rule.
      if (/^\d+$/.test(rule)) throw new InputError("the rule name must not be a number");
      const transitions = grammar[rule]
        .split("|")
        .map((alternative) => compileAlternative(alternative, state));
      if (new Set(transitions.map(({ primitive }) => primitive)).size < transitions.length) {
        throw new InputError("two alternatives start with the same primitive");
      }
      return transitions.reduceRight<Transition | undefined>(
        (alternative, { primitive, next, conclusion }) => ({ primitive, next, conclusion, alternative }),
        undefined,
      ) as Transition;
    }),
  );
}
