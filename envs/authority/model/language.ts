import { formatValue, InputError } from "../../../src/errors.ts";
import { getLeafTerms, isGround, type Rule } from "../../../src/reasoning/logic/terms.ts";
import type { SourcedStatement } from "./arguments.ts";
import {
  type Act,
  type DealIllocution,
  getIllocutionParts,
  type Illocution,
  isAct,
  validateIllocution,
} from "./illocutions.ts";
import type { Issues } from "./issues.ts";
import type { AuthorityPartyDefinition } from "./scenario.ts";
import type { Formula } from "./sentences.ts";
import type { Society } from "./society.ts";
import { parseAct, parseFormula, parseIllocution, parseRule } from "./syntax.ts";

/** The shared languages of a society and its issues. Each method parses scenario text and validates the names in it. */
export class Language {
  readonly society: Society;
  readonly issues: Issues;

  constructor(society: Society, issues: Issues) {
    this.society = society;
    this.issues = issues;
  }

  readFormula(text: string): Formula {
    const formula = parseFormula(text);
    for (const sentence of formula) this.issues.validateSentence(sentence);
    return formula;
  }

  /** Reads the facts that a party knows, as one statement for each conjunct. */
  readKnowledge(knows: AuthorityPartyDefinition["knows"]): SourcedStatement[] {
    return knows.flatMap(({ formula, source }) => {
      this.society.validateAgent(source);
      return this.readFormula(formula).map((fact) => ({ content: [fact], source }));
    });
  }

  readRule(text: string): Rule {
    const rule = parseRule(text);
    for (const sentence of [rule.head, ...rule.body].filter(isGround)) this.issues.validateSentence(sentence);
    const boundNames = rule.body.flatMap(getLeafTerms).map(({ name }) => name);
    const freeVariable = getLeafTerms(rule.head).find(
      ({ name, variable }) => variable && !boundNames.includes(name),
    );
    if (freeVariable !== undefined)
      throw new InputError(
        `${freeVariable.name} starts with a capital, so is parsed as a variable, and must also occur after "<-"`,
      );
    return rule;
  }

  readPrecedent(text: string): DealIllocution {
    const illocution = parseIllocution(text);
    validateIllocution(illocution, this.society);
    this.validateNestedDeals(illocution);
    if (illocution.primitive !== "accept" && illocution.primitive !== "offer")
      throw new InputError(
        `a precedent must be an accept or an offer, got ${formatValue(illocution.primitive)}`,
      );
    return illocution;
  }

  /** Parses an act that `speaker` may threaten or promise. The act is validated at nesting depth 2. */
  readConsequence(text: string, speaker: string, hearer: string): Act {
    const act = parseAct(text, hearer);
    validateIllocution(act.illocution, this.society, 2);
    this.validateNestedDeals(act.illocution);
    if (act.illocution.from === speaker) return act;
    throw new InputError(
      `the act's sender must be ${formatValue(speaker)}, got ${formatValue(act.illocution.from)}`,
    );
  }

  private validateNestedDeals(illocution: Illocution): void {
    if ("deal" in illocution && illocution.deal !== undefined) this.issues.validateDeal(illocution.deal);
    for (const part of getIllocutionParts(illocution))
      if (isAct(part)) this.validateNestedDeals(part.illocution);
  }
}
