import { getGameAnalysis, isAnalysableGame } from "../../envs/offers/analysis.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import { computeSeatUpperBound } from "../../envs/offers/upper-bound.ts";
import type { Analysis } from "../../src/analysis/analysis.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import type { AgentFactory, AnyGame, Task } from "../setup/task.ts";
import { computeAverage } from "../statistics/scores.ts";
import { EntrantTotals } from "./entrant-totals.ts";
import type { Entrant, TournamentSlot } from "./tournament.ts";

/** A fully informed negotiator's mean utility against the opponents whose acceptance depends on time alone. */
export interface UpperBound {
  readonly utility: number;
  readonly opponents: readonly string[];
  /** The scenarios with an exact Pareto front. */
  readonly scenarios: readonly string[];
}

/** Sums a tournament's slots into what its leaderboard needs. Analyses each game as it arrives, while it is compiled. */
export class TournamentTotals {
  readonly entrants: ReadonlyMap<Entrant, EntrantTotals>;
  /** The scenarios whose Pareto front is approximate. */
  readonly approximateScenarios: string[] = [];
  /** The cause of the first forfeit, by the name of the agent or opponent. */
  readonly forfeitCauses = new Map<string, string>();
  private readonly task: Task;
  private readonly timeOnlyOpponents: readonly AgentFactory[];
  private readonly coveredScenarios: string[] = [];
  private readonly upperBounds: number[] = [];
  private currentGame: AnyGame | undefined = undefined;
  /** The playable form of `currentGame`, if the upper bound covers it. */
  private coveredGame: OffersGame | undefined = undefined;

  constructor(task: Task, entrants: readonly Entrant[], seedCount: number) {
    const { entries } = task.environment.heuristics;
    this.task = task;
    this.entrants = new Map(entrants.map((entrant) => [entrant, new EntrantTotals(seedCount)]));
    this.timeOnlyOpponents = task.opponents.filter((opponent) =>
      entries.some(({ timeOnly, factory }) => timeOnly && factory === opponent),
    );
  }

  addSlot(slot: TournamentSlot): void {
    const { game, entrant, cells, isLastOfGame } = slot;
    if (game !== this.currentGame) this.startGame(game);
    const { coveredGame, forfeitCauses } = this;
    this.entrants.get(entrant)?.addSlot(slot, coveredGame ? this.timeOnlyOpponents : []);
    for (const { opponent, fault, opponentFault } of cells) {
      if (fault !== undefined) forfeitCauses.getOrInsert(entrant.name, fault);
      if (opponentFault !== undefined) forfeitCauses.getOrInsert(opponent.name, opponentFault);
    }
    // The upper bound resets the game, so no job may be playing it.
    if (isLastOfGame && coveredGame) this.addUpperBounds(coveredGame);
  }

  computeUpperBound(): UpperBound | null {
    if (this.upperBounds.length === 0) return null;
    return {
      utility: computeAverage(this.upperBounds),
      opponents: this.timeOnlyOpponents.map(({ name }) => name),
      scenarios: this.coveredScenarios,
    };
  }

  private startGame(taskGame: AnyGame): void {
    const game = this.task.getPlayableGame(taskGame);
    this.currentGame = taskGame;
    this.coveredGame = undefined;
    if (!isAnalysableGame(game)) return;
    if (!getGameAnalysis(game).exact) this.approximateScenarios.push(game.name);
    else if (!game.isMultilateral && !this.task.terms.variesInScoring(game)) this.coveredGame = game;
  }

  private addUpperBounds(game: OffersGame): void {
    const analysis = getGameAnalysis(game) as Analysis;
    this.coveredScenarios.push(game.name);
    for (const seat of this.task.getSeats(game))
      for (const opponent of this.timeOnlyOpponents)
        this.upperBounds.push(computeSeatUpperBound(game, analysis, seat, opponent as OffersFactory));
  }
}
