import {
  assertIntegerInRange,
  createUnknownNameError,
  formatValue,
  InputError,
} from "../../../src/errors.ts";
import { parseLiteral } from "../../../src/reasoning/logic/syntax.ts";
import { formatLiteral, isGround, type Literal } from "../../../src/reasoning/logic/terms.ts";
import { type Issue, MAX_DEALS } from "./scenario.ts";

/** One option of one issue. */
export interface Term {
  readonly text: string;
  readonly literal: Literal;
  readonly issue: number;
  readonly option: number;
  /** A deal's `id` is the sum of its terms' weights. */
  readonly weight: number;
}

/** One term on the topic, and at most one on each other issue. Deals are interned, so `===` compares them. */
export interface Deal {
  readonly id: number;
  readonly terms: readonly Term[];
}

/** The issues, terms and possible deals, known to all parties. */
export class Agenda {
  readonly topic: string;
  readonly terms: readonly Term[];
  /** By id. */
  readonly deals: readonly Deal[];

  constructor(issues: readonly Issue[]) {
    if (issues.length === 0) throw new InputError('"issues" is empty; expected at least one issue');
    const terms = new Map<string, Term>();
    let deals: Term[][] = [[]];
    for (const [issue, { name, options }] of issues.entries()) {
      assertIntegerInRange(`the number of options of ${formatValue(name)}`, options.length, 1, MAX_DEALS);
      const omissionCount = Math.min(issue, 1);
      if (deals.length * (options.length + omissionCount) > MAX_DEALS) {
        throw new InputError(`the issues allow more than ${MAX_DEALS.toLocaleString("en")} deals`);
      }
      const extendedDeals = options.flatMap((value, option) => {
        const literal = parseLiteral(`${name}(${value})`);
        const text = formatLiteral(literal);
        if (!isGround(literal))
          throw new InputError(
            `the option ${formatValue(value)} of ${formatValue(name)} must not start with a capital`,
          );
        if (terms.has(text)) throw new InputError(`the term ${formatValue(text)} is given twice`);
        const term = { text, literal, issue, option, weight: deals.length * (option + omissionCount) };
        terms.set(text, term);
        return deals.map((deal) => [...deal, term]);
      });
      deals = omissionCount ? deals.concat(extendedDeals) : extendedDeals;
    }
    this.topic = issues[0].name;
    this.terms = [...terms.values()];
    this.deals = deals.map((dealTerms, id) => ({ id, terms: dealTerms }));
  }

  /** Returns the deal with the terms `texts`, such as "salary(1000)" and "refund(yes)". */
  parseDeal(...texts: string[]): Deal {
    const knownTexts = this.terms.map(({ text }) => text);
    const terms = texts.map((text) => {
      const term = this.terms[knownTexts.indexOf(formatLiteral(parseLiteral(text)))];
      if (term === undefined) throw createUnknownNameError("term", text, knownTexts);
      return term;
    });
    const deal =
      new Set(terms.map(({ issue }) => issue)).size === terms.length ? this.findDeal(terms) : undefined;
    if (deal === undefined) {
      throw new InputError(
        `a deal needs one term on ${formatValue(this.topic)} and at most one on each other issue, got ${formatValue(texts)}`,
      );
    }
    return deal;
  }

  /** Returns the deal of `terms`, which are on distinct issues, or `undefined` if none is on the topic. */
  findDeal(terms: readonly Term[]): Deal | undefined {
    if (!terms.some(({ issue }) => issue === 0)) return undefined;
    return this.deals[terms.reduce((id, { weight }) => id + weight, 0)];
  }
}

/** Formats a deal as its terms joined by "and". */
export function formatDeal({ terms }: Deal): string {
  return terms.map(({ text }) => text).join(" and ");
}
