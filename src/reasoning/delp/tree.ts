import { InputError } from "../../errors.ts";
import type { Defeat, Dialectic } from "./dialectic.ts";
import { type ArgumentationLine, findFallacy } from "./lines.ts";

/** Maximum number of arguments in an argumentation line. */
const MAX_LINE_LENGTH = 500;
/** Maximum number of arguments in the trees of one query. Marks still account for omitted arguments. */
export const MAX_REPORTED_ARGUMENTS = 500;

/** A marked dialectical tree, as plain JSON. */
export interface DialecticalTree {
  readonly conclusion: string;
  readonly rules: readonly string[];
  /** How this argument defeats its parent. Absent at the root. */
  readonly defeat?: Defeat;
  /** Undefeated if every defeater is defeated. */
  readonly mark: "undefeated" | "defeated";
  /** Every defeater that extends the line acceptably, unless some are `omitted`. */
  readonly defeaters: readonly DialecticalTree[];
  readonly omitted: number;
}

/** The trees of sibling arguments: those for one literal, or the defeaters of one argument. */
export interface Forest {
  readonly anyUndefeated: boolean;
  readonly trees: readonly DialecticalTree[];
  /** The number of trees omitted because of `MAX_REPORTED_ARGUMENTS`. */
  readonly omitted: number;
}

/** Marks dialectical trees. After `MAX_REPORTED_ARGUMENTS`, prunes branches that cannot change a mark. */
export class TreeMarker {
  private readonly dialectic: Dialectic;
  private remainingCapacity = MAX_REPORTED_ARGUMENTS;

  constructor(dialectic: Dialectic) {
    this.dialectic = dialectic;
  }

  /** Builds the trees for `literal`, which is warranted if any root is undefeated. */
  buildTrees(literal: number): Forest {
    const roots = this.dialectic.getArguments(literal).map((argument) => ({ argument }));
    return this.exploreLines(roots, 1);
  }

  private exploreLines(lines: readonly ArgumentationLine[], length: number): Forest {
    if (length > MAX_LINE_LENGTH && lines.length > 0) {
      throw new InputError(
        `an argumentation line exceeds the limit of ${MAX_LINE_LENGTH} arguments, so the search stopped without an answer`,
      );
    }
    const trees: DialecticalTree[] = [];
    let anyUndefeated = false;
    for (const line of lines) {
      const isReported = this.remainingCapacity-- > 0;
      if (!isReported && anyUndefeated) break;
      const defeaters = this.exploreLines(this.getLineExtensions(line), length + 1);
      anyUndefeated ||= !defeaters.anyUndefeated;
      if (isReported) trees.push(this.createTreeNode(line, defeaters));
    }
    return { anyUndefeated, trees, omitted: lines.length - trees.length };
  }

  private getLineExtensions(previous: ArgumentationLine): ArgumentationLine[] {
    const { knowledge } = this.dialectic;
    const defeaters = this.dialectic.getDefeaters(previous.argument);
    knowledge.budget.consumeSteps(10 + defeaters.length);
    return defeaters
      .filter((defeater) => findFallacy(previous, defeater, knowledge) === undefined)
      .map(({ argument, defeat }) => ({ argument, defeat, previous }));
  }

  private createTreeNode(
    { argument, defeat }: ArgumentationLine,
    { anyUndefeated, trees, omitted }: Forest,
  ): DialecticalTree {
    const { knowledge } = this.dialectic;
    return {
      conclusion: knowledge.program.vocabulary.formatLiteral(argument.conclusion),
      rules: knowledge.formatArgumentRules(argument),
      ...(defeat && { defeat }),
      mark: anyUndefeated ? "defeated" : "undefeated",
      defeaters: trees,
      omitted,
    };
  }
}
