import { assertIntegerInRange, formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";
import type { Rule } from "../../../src/reasoning/logic/terms.ts";
import { ArgumentEvaluator, type SourcedStatement } from "./arguments.ts";
import { Beliefs, MAX_ARGUMENT_COUNT } from "./beliefs.ts";
import {
  areContentsEqual,
  type Conditional,
  convertToFormula,
  type DealIllocution,
  isAct,
} from "./illocutions.ts";
import { Issues } from "./issues.ts";
import { Language } from "./language.ts";
import { AuthorityParty, type Sanction } from "./party.ts";
import type { AuthorityPartyDefinition, AuthorityScenario, SanctionDefinition } from "./scenario.ts";
import { Society } from "./society.ts";

/** A compiled `AuthorityScenario`. */
export class Organisation extends Language {
  readonly argumentEvaluator: ArgumentEvaluator;
  readonly parties: readonly AuthorityParty[];
  readonly messageCost: number;

  constructor(scenario: AuthorityScenario) {
    super(new Society(scenario.society), new Issues(scenario.issues));
    assertIntegerInRange("the number of parties", scenario.parties.length, 2, LIMITS.profiles);
    const names = scenario.parties.map(({ name }) => name);
    for (const name of names) this.society.validateAgent(name);
    if (new Set(names).size < names.length)
      throw new InputError(`party names must be unique, got ${formatValue(names)}`);
    const rules = scenario.rules.map((rule) => this.readRule(rule));
    const statements = scenario.parties.map((party) =>
      withErrorContext(`party ${formatValue(party.name)}`, () => this.readStatements(party)),
    );
    this.argumentEvaluator = new ArgumentEvaluator(this.society, this.issues, statements.flat());
    this.parties = scenario.parties.map((party, side) =>
      withErrorContext(`party ${formatValue(party.name)}`, () => {
        const sanctions = (side === 0 ? names.slice(1) : [names[0]]).map((hearer) => ({
          threaten: this.readSanctions(party.threats, party.name, hearer),
          reward: this.readSanctions(party.rewards, party.name, hearer),
        }));
        return new AuthorityParty(
          party,
          this.issues,
          this.createInitialBeliefs(party.name, statements[side], rules),
          sanctions,
        );
      }),
    );
    this.messageCost = scenario.messageCost;
  }

  /** Finds the cost and effect of a threat or reward. Returns `undefined` (no effect) if the scenario omits it. */
  findSanction({ primitive, from, consequence }: Conditional, threadIndex: number): Sanction | undefined {
    const [firstParty] = this.parties;
    const sanctions =
      from === firstParty.name
        ? firstParty.sanctions[threadIndex]
        : this.parties[threadIndex + 1].sanctions[0];
    return sanctions[primitive].find((sanction) => areContentsEqual(sanction.consequence, consequence));
  }

  private readStatements({ knows, precedents }: AuthorityPartyDefinition): SourcedStatement[] {
    return [
      ...this.readKnowledge(knows),
      ...precedents.map((text) => {
        const illocution = this.readPrecedent(text);
        return { content: { negated: false, illocution }, source: illocution.from };
      }),
    ];
  }

  /** Creates the initial theory, in which a fact is an argument for itself and a precedent is one for its deal. */
  private createInitialBeliefs(
    name: string,
    statements: readonly SourcedStatement[],
    rules: Rule[],
  ): Beliefs {
    const { argumentEvaluator } = this;
    assertIntegerInRange("the number of facts and precedents", statements.length, 0, MAX_ARGUMENT_COUNT);
    const baseArguments = statements.map(({ content }) => {
      const claim = isAct(content) ? convertToFormula((content.illocution as DealIllocution).deal) : content;
      return argumentEvaluator.getArgument(content, claim, name);
    });
    const beliefs = Beliefs.createInitial(name, baseArguments, rules, argumentEvaluator);
    for (const { conclusions, text } of beliefs.arguments)
      for (const sentence of conclusions)
        withErrorContext(formatValue(text), () => this.issues.validateSentence(sentence));
    return beliefs;
  }

  private readSanctions(
    definitions: readonly SanctionDefinition[],
    speaker: string,
    hearer: string,
  ): Sanction[] {
    return definitions.map(({ act, cost, effect }) => ({
      act,
      consequence: this.readConsequence(act, speaker, hearer),
      cost,
      effect,
    }));
  }
}
