import { type AttackGraph, findReachable } from "./framework.ts";
import type { SatSolver } from "./sat.ts";
import type { Semantics } from "./semantics.ts";

/** Encodes a graph's extensions as the models of a formula. Queries add clauses, so use one instance per query. */
export class ExtensionSearch {
  private readonly graph: AttackGraph;
  private readonly semantics: Semantics;
  private readonly solver: SatSolver;
  /** For each argument, the variable that is true if the argument is in the set. */
  private readonly memberVariables: readonly number[];
  /** For each argument, the literal that is true if the set attacks the argument. */
  private readonly attackedVariables: readonly number[];
  private variableCount: number;

  constructor(graph: AttackGraph, semantics: Semantics, solver: SatSolver) {
    const argumentCount = graph.attackers.length;
    this.graph = graph;
    this.semantics = semantics;
    this.solver = solver;
    this.memberVariables = graph.attackers.map((_, argument) => argument + 1);
    this.attackedVariables = this.memberVariables.map((variable) =>
      semantics === "stable" ? -variable : argumentCount + variable,
    );
    this.variableCount = 2 * argumentCount;
    for (const argument of this.memberVariables.keys()) this.encodeArgument(argument);
  }

  /** Yields each extension once, as ascending argument indices. */
  *listExtensions(): Generator<number[]> {
    const { memberVariables, solver } = this;
    const isMaximal = this.semantics === "preferred" || this.semantics === "stable";
    for (let model = this.findModel([]); model !== undefined; model = this.findModel([])) {
      const extension = this.semantics === "preferred" ? this.maximiseModel(model) : model;
      yield [...memberVariables.keys()].filter((argument) => extension.has(memberVariables[argument]));
      // Also blocking the subsets of a maximal set loses no extension, and prunes far more.
      solver.addClause(
        memberVariables.flatMap((variable) =>
          extension.has(variable) ? (isMaximal ? [] : -variable) : variable,
        ),
      );
    }
  }

  /**
   * Computes credulous and sceptical acceptance per argument, or `undefined` if there is no extension. Each model
   * decides at least one argument, so the number of models does not grow with the number of extensions.
   */
  computeAcceptance(): { credulous: boolean[]; sceptical: boolean[] } | undefined {
    const { memberVariables } = this;
    const firstModel = this.findModel([]);
    if (firstModel === undefined) return undefined;
    const neverAccepted = this.findInvariants(
      memberVariables.map((variable) => -variable).filter((literal) => firstModel.has(literal)),
    );
    let alwaysAccepted = new Set<number>();
    if (this.semantics === "stable")
      alwaysAccepted = this.findInvariants(memberVariables.filter((literal) => firstModel.has(literal)));
    if (this.semantics === "preferred") alwaysAccepted = this.findPreferredInvariants(firstModel);
    return {
      credulous: memberVariables.map((variable) => !neverAccepted.has(-variable)),
      sceptical: memberVariables.map((variable) => alwaysAccepted.has(variable)),
    };
  }

  private encodeArgument(argument: number): void {
    const { memberVariables, attackedVariables, solver, semantics } = this;
    const attackers = this.graph.attackers[argument];
    solver.addClause([-memberVariables[argument], -attackedVariables[argument]]);
    solver.addClause([
      -attackedVariables[argument],
      ...attackers.map((attacker) => memberVariables[attacker]),
    ]);
    for (const attacker of attackers)
      solver.addClause([-memberVariables[attacker], attackedVariables[argument]]);
    // A stable set attacks every non-member, so it is complete without further clauses.
    if (semantics === "conflict-free" || semantics === "stable") return;
    for (const attacker of attackers)
      solver.addClause([-memberVariables[argument], attackedVariables[attacker]]);
    // Preferred extensions are found faster among admissible sets than among complete sets.
    if (semantics === "complete") this.includeIfDefended(argument);
  }

  private includeIfDefended(argument: number): void {
    this.solver.addClause([
      this.memberVariables[argument],
      ...this.graph.attackers[argument].map((attacker) => -this.attackedVariables[attacker]),
    ]);
  }

  /** Returns the true literals of a model of all `assumptions` and, if given, at least one of `disjunction`. */
  private findModel(
    assumptions: readonly number[],
    disjunction?: readonly number[],
  ): Set<number> | undefined {
    const { solver } = this;
    if (disjunction !== undefined) {
      const selector = ++this.variableCount;
      solver.addClause([-selector, ...disjunction]);
      const model = this.findModel([selector, ...assumptions]);
      solver.addClause([-selector]);
      return model;
    }
    if (!solver.solve(assumptions)) return undefined;
    return new Set(
      this.memberVariables
        .concat(this.attackedVariables)
        .map((variable) => (solver.isTrue(variable) ? variable : -variable)),
    );
  }

  /** Extends the admissible set `initialModel` to a preferred extension. */
  private maximiseModel(initialModel: Set<number>): Set<number> {
    for (let model = initialModel; ;) {
      const larger = this.findModel(
        this.memberVariables.filter((variable) => model.has(variable)),
        this.memberVariables.filter((variable) => !model.has(variable)),
      );
      if (larger === undefined) return model;
      model = larger;
    }
  }

  /** Returns the `candidates` that are true in every model. */
  private findInvariants(candidates: readonly number[]): Set<number> {
    for (let remaining = candidates; ;) {
      const model = this.findModel(
        [],
        remaining.map((literal) => -literal),
      );
      if (model === undefined) {
        for (const literal of remaining) this.solver.addClause([literal]);
        return new Set(remaining);
      }
      remaining = remaining.filter((literal) => model.has(literal));
    }
  }

  /**
   * Returns the positive literals that are true in every preferred extension. Attackers are decided before their
   * targets and each result becomes a clause, which avoids trying every combination of equivalent choices.
   */
  private findPreferredInvariants(initialModel: Set<number>): Set<number> {
    const { memberVariables, attackedVariables, solver } = this;
    const getAttackers = (argument: number): readonly number[] => this.graph.attackers[argument];
    for (const argument of memberVariables.keys()) this.includeIfDefended(argument);
    const remaining = new Set([...this.maximiseModel(initialModel)].filter((literal) => literal > 0));
    for (const argument of findReachable(memberVariables.keys(), getAttackers)) {
      const literal = remaining.has(memberVariables[argument])
        ? memberVariables[argument]
        : attackedVariables[argument];
      const selector = ++this.variableCount;
      while (remaining.has(literal)) {
        const counterexample = this.findModel([selector, -literal]);
        if (counterexample === undefined) {
          solver.addClause([literal]);
          break;
        }
        const preferred = this.maximiseModel(counterexample);
        for (const other of remaining) if (!preferred.has(other)) remaining.delete(other);
        // Only an argument's ancestors affect its status, so the next counterexample must differ on one of them.
        const ancestors = findReachable([argument], getAttackers).map(
          (ancestor) => memberVariables[ancestor],
        );
        solver.addClause([-selector, ...ancestors.filter((variable) => !preferred.has(variable))]);
      }
      solver.addClause([-selector]);
    }
    return remaining;
  }
}
