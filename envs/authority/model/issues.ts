import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import type { Attribute, Value } from "../../../src/outcomes/attribute.ts";
import { ABSENT } from "../../../src/outcomes/axis.ts";
import { type EncodedOutcome, Outcome } from "../../../src/outcomes/outcome.ts";
import { formatAttributeContext, OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { getConstantText, type Literal } from "../../../src/reasoning/logic/terms.ts";
import {
  type Deal,
  getIllocutionParts,
  type Illocution,
  type IllocutionContent,
  isAct,
} from "./illocutions.ts";
import {
  evaluateComparison,
  type Formula,
  formatSentence,
  isComparison,
  isEquality,
  isOpen,
} from "./sentences.ts";

/** A condition on the value of one issue. */
export interface IssueConstraint {
  readonly issue: number;
  isSatisfiedBy(code: number): boolean;
}

/** Returns whether `deal` satisfies all `constraints`. */
export function satisfiesAll(deal: EncodedOutcome, constraints: readonly IssueConstraint[]): boolean {
  for (const constraint of constraints)
    if (!constraint.isSatisfiedBy(deal.codes[constraint.issue])) return false;
  return true;
}

/** The negotiable issues, and the constraints that sentences put on them. Choices are ordered as listed. */
export class Issues {
  readonly space: OutcomeSpace;
  readonly names: readonly string[];
  /** The issues that belong to a thread only after an agent mentions them. */
  readonly optional: readonly {
    readonly issue: number;
    readonly present: IssueConstraint;
    readonly absent: IssueConstraint;
  }[];
  private readonly constraintCache = new WeakMap<Formula, IssueConstraint[]>();
  private readonly validatedDeals = new WeakSet<Formula>();

  constructor(attributes: readonly Attribute[]) {
    this.space = new OutcomeSpace(attributes);
    this.names = attributes.map(({ name }) => name.normalize());
    const oversizedAxis = this.space.axes.find(
      ({ isContinuous: continuous, levelCount: levels }) => continuous || levels > LIMITS.choices,
    );
    if (oversizedAxis !== undefined)
      throw new InputError(
        `${formatAttributeContext(oversizedAxis.attribute)} needs a step that leaves at most ${LIMITS.choices} values`,
      );
    this.optional = [...attributes.keys()]
      .filter((issue) => attributes[issue].optional)
      .map((issue) => ({
        issue,
        present: { issue, isSatisfiedBy: (code) => code !== ABSENT },
        absent: { issue, isSatisfiedBy: (code) => code === ABSENT },
      }));
  }

  /** Compiles `formula` to constraints on a deal. Open values and sentences about non-issues produce none. */
  getConstraints(formula: Formula): readonly IssueConstraint[] {
    let constraints = this.constraintCache.get(formula);
    if (constraints === undefined) {
      constraints = formula.flatMap((sentence) => this.createConstraint(sentence) ?? []);
      this.constraintCache.set(formula, constraints);
    }
    return constraints;
  }

  /** Returns whether the complete `deal` matches `description`. */
  matchesDeal(deal: Outcome, description: Deal): boolean {
    return description instanceof Outcome
      ? deal.equals(description)
      : satisfiesAll(deal, this.getConstraints(description));
  }

  /** Returns whether `issue` is in the paper's issues(`illocution`), at any nesting depth. */
  isMentioned(issue: number, illocution: Illocution): boolean {
    const mentionsIssue = (part: IllocutionContent | Outcome): boolean => {
      if (part instanceof Outcome) return part.codes[issue] !== ABSENT;
      if (isAct(part)) return this.isMentioned(issue, part.illocution);
      return part.some((sentence) => this.findIssueIndex(sentence) === issue);
    };
    const attachedDeal = illocution.primitive === "appeal" ? illocution.deal : undefined;
    return (
      getIllocutionParts(illocution).some(mentionsIssue) ||
      (attachedDeal !== undefined && mentionsIssue(attachedDeal))
    );
  }

  /** Throws an `InputError` if `sentence` gives an issue a value outside the issue's domain. */
  validateSentence(sentence: Literal): void {
    const issue = this.findIssueIndex(sentence);
    if (issue < 0 || isOpen(sentence)) return;
    const axis = this.space.axes[issue];
    const value = this.parseValue(sentence, issue);
    if (isEquality(sentence) || typeof value !== "number")
      withErrorContext(`issue ${formatValue(this.names[issue])}`, () => axis.encode(value));
  }

  /** Throws an `InputError` unless `deal` refers only to these issues and their values. */
  validateDeal(deal: Deal): void {
    if (deal instanceof Outcome) {
      if (deal.space !== this.space)
        throw new InputError("the deal belongs to another scenario's outcome space");
      return;
    }
    if (this.validatedDeals.has(deal)) return;
    for (const sentence of deal) {
      if (this.findIssueIndex(sentence) < 0)
        throw createUnknownNameError("issue", getConstantText(sentence.args[0]), this.names);
      this.validateSentence(sentence);
    }
    this.validatedDeals.add(deal);
  }

  /** Returns the sentences of `formula` that assign one value to an issue. */
  getAssignments(formula: Formula): Formula {
    return formula.filter(
      (sentence) => isEquality(sentence) && !isOpen(sentence) && this.findIssueIndex(sentence) >= 0,
    );
  }

  /** Completes `deal` with the values of `lastProposal`, which is the meaning of the paper's ellipsis. */
  completeDeal(deal: Deal, lastProposal: Outcome | undefined): Outcome {
    this.validateDeal(deal);
    if (deal instanceof Outcome) return deal;
    const values = this.space.axes.map(
      (axis, issue) => lastProposal && axis.decode(lastProposal.codes[issue]),
    );
    const assignedIssues = new Set<number>();
    for (const sentence of deal) {
      const issue = this.findIssueIndex(sentence);
      if (!isEquality(sentence) || assignedIssues.has(issue))
        throw new InputError(
          `a proposal must give each issue one value, got ${formatValue(formatSentence(sentence))}`,
        );
      assignedIssues.add(issue);
      values[issue] = this.parseValue(sentence, issue);
    }
    return this.space.encodeValues(values);
  }

  private findIssueIndex(sentence: Literal): number {
    return isComparison(sentence) ? this.names.indexOf(getConstantText(sentence.args[0])) : -1;
  }

  /** Parses a comparison's right side as a value of the issue's type, or returns the text if the type differs. */
  private parseValue(sentence: Literal, issue: number): Value {
    const text = getConstantText(sentence.args[1]);
    const { type } = this.space.axes[issue].attribute;
    if (type === "boolean") return text === "true" || (text === "false" ? false : text);
    return type === "choice" || Number.isNaN(Number(text)) ? text : Number(text);
  }

  private createConstraint(sentence: Literal): IssueConstraint | undefined {
    const issue = this.findIssueIndex(sentence);
    if (issue < 0 || isOpen(sentence)) return undefined;
    const { attribute } = this.space.axes[issue];
    const value = this.parseValue(sentence, issue);
    const bound =
      attribute.type === "choice"
        ? attribute.choices.findIndex((choice) => choice.normalize() === value)
        : Number(value);
    return { issue, isSatisfiedBy: (code) => code !== ABSENT && evaluateComparison(sentence, code, bound) };
  }
}
