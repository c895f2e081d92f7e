import { formatValue, InputError } from "../../../src/errors.ts";
import { Program, validateArities } from "../../../src/reasoning/delp/program.ts";
import { Derivation } from "../../../src/reasoning/logic/derivation.ts";
import { parseRule } from "../../../src/reasoning/logic/syntax.ts";
import { formatRule, type Rule } from "../../../src/reasoning/logic/terms.ts";
import { type DebateScenario, OPPONENT, PROPONENT } from "./scenario.ts";

/** A set of parties as a bit mask, with one bit per party. */
export type PartyMask = number;
export const NO_PARTIES: PartyMask = 0;
export const BOTH_PARTIES: PartyMask = 3;

/** Returns the mask that contains only `party`. */
export function getPartyMask(party: number): PartyMask {
  return 1 << party;
}

/** Both knowledge bases as one program, with the owners of each clause. */
export class ClauseOwnership {
  readonly program: Program;
  /** By clause. A clause that both sides list is shared, and a clause dropped for a conflict has no owner. */
  readonly owners: PartyMask[];

  /** @throws InputError If the strict knowledge violates the protocol's `knowledge` setting. */
  constructor({ shared, debaters, protocol }: DebateScenario) {
    const entries = new Map<string, { clause: Rule; owners: PartyMask }>();
    const addClauses = (texts: readonly string[], owners: PartyMask): void => {
      for (const clause of texts.map(parseRule)) {
        const text = formatRule(clause);
        entries.set(text, { clause, owners: owners | (entries.get(text)?.owners ?? NO_PARTIES) });
      }
    };
    addClauses(shared, BOTH_PARTIES);
    for (const [party, { rules }] of debaters.entries()) addClauses(rules, getPartyMask(party));
    const clauses = [...entries.values()].map(({ clause }) => clause);
    const formatClause = (clause: number) => formatValue(formatRule(clauses[clause]));
    validateArities(clauses, formatClause);
    this.owners = [...entries.values()].map(({ owners }) => owners);
    this.program = new Program(clauses);

    for (const [party, { name }] of debaters.entries()) {
      this.program.assertConsistent(
        this.getStrictRules(getPartyMask(party)),
        `the facts and strict rules of ${formatValue(name)}`,
        formatClause,
      );
    }
    if (protocol.knowledge === "shared") {
      const privateClauseIndex = clauses.findIndex(
        ({ defeasible }, clause) => !defeasible && this.owners[clause] !== BOTH_PARTIES,
      );
      if (privateClauseIndex >= 0) {
        const hint = 'move the clause to "shared", or choose "knowledge: consistent-union"';
        throw new InputError(
          `${formatClause(privateClauseIndex)} is strict and private to one side; ${hint}`,
        );
      }
    } else if (protocol.knowledge === "consistent-union") {
      this.program.assertConsistent(
        this.getStrictRules(BOTH_PARTIES),
        "the two sides' facts and strict rules together",
        formatClause,
      );
    } else {
      this.dropConflictingClauses();
    }
  }

  getOwners(rule: number): PartyMask {
    return this.owners[this.program.instances[rule].sourceIndex];
  }

  /** Returns the ground facts and strict rules owned by any party in `partyMask`. */
  getStrictRules(partyMask: PartyMask): number[] {
    return this.program.strictRules.filter((rule) => (this.getOwners(rule) & partyMask) !== NO_PARTIES);
  }

  /** Marks all facts and strict rules as owned by both sides. */
  discloseStrictRules(): void {
    for (const rule of this.getStrictRules(BOTH_PARTIES))
      this.owners[this.program.instances[rule].sourceIndex] = BOTH_PARTIES;
  }

  /** Adds the sides' private strict clauses alternately, and drops each clause that would cause a contradiction. */
  private dropConflictingClauses(): void {
    const { program, owners } = this;
    const accepted = new Derivation(program.theory);
    const privateRulesByParty = [PROPONENT, OPPONENT].map(() => new Map<number, number[]>());
    for (const rule of program.strictRules) {
      const { sourceIndex: source } = program.instances[rule];
      const rulesByClause = privateRulesByParty.find((_, party) => owners[source] === getPartyMask(party));
      if (rulesByClause === undefined) accepted.addRule(rule);
      else if (rulesByClause.has(source)) rulesByClause.get(source)?.push(rule);
      else rulesByClause.set(source, [rule]);
    }
    const candidates = privateRulesByParty.flatMap((rulesByClause) =>
      [...rulesByClause].map(([clause, rules], turn) => ({ clause, rules, turn })),
    );
    for (const { clause, rules } of candidates.sort((first, second) => first.turn - second.turn)) {
      const checkpoint = accepted.getCheckpoint();
      if (accepted.addRules(rules).consistent) continue;
      accepted.undo(checkpoint);
      owners[clause] = NO_PARTIES;
    }
  }
}
