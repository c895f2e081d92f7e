import type { Deadline } from "./deadline.ts";

/** An incremental SAT solver. A literal is a variable's index, counted from 1, or its negation. */
export interface SatSolver {
  addClause(clause: readonly number[]): void;
  /** Returns whether a model satisfies `assumptions`. Throws `SearchLimitError` after the deadline. */
  solve(assumptions: readonly number[]): boolean;
  /** Returns the value of `literal` in the last model. Adding a clause discards that model. */
  isTrue(literal: number): boolean;
}

/** Runs `callback` with a new solver, then disposes of the solver. The library is loaded at the first call. */
export async function withSolver<Result>(
  deadline: Deadline,
  callback: (solver: SatSolver) => Result,
): Promise<Result> {
  const { Cadical } = await import("cadical-wasm");
  // Hard frameworks are dense and irregular, and gain nothing from restarts or inprocessing.
  // `forcephase` tries true first, because including an argument propagates far more than excluding one.
  const cadical = await Cadical.create({
    quiet: true,
    inprocessing: false,
    stabilizeonly: true,
    restart: false,
    forcephase: true,
  });
  cadical.setTerminate(() => deadline.hasPassed());
  try {
    return callback({
      addClause: (clause) => cadical.addClause(clause),
      solve(assumptions) {
        // An easy query finishes before the solver first polls the deadline, so check it here too.
        const status = deadline.hasPassed() ? "unknown" : cadical.solve({ assumptions });
        if (status === "unknown") throw deadline.createError();
        return status === "satisfiable";
      },
      isTrue: (literal) => literal > 0 === cadical.value(Math.abs(literal)),
    });
  } finally {
    cadical.dispose();
  }
}
