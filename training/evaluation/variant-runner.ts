import type { Seat } from "../../envs/core/game.ts";
import { type Forfeit, SessionRunner } from "../../envs/core/session-runner.ts";
import type { MaybePromise } from "../../src/maybe-promise.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { Random } from "../../src/random.ts";
import type { AgentFactory, AnyGame, Task } from "../setup/task.ts";
import { restrictAgent } from "../setup/task-conduct.ts";

/** Multiples of an irrational number, modulo 1, cover the unit interval evenly at any count. */
const DEADLINE_STRIDE = (1 + Math.sqrt(5)) / 2;
const COUNTERPART_STRIDE = Math.SQRT2;

/**
 * Runs the sessions of one of a task's games, each with its own deadline and counterpart if the task draws those.
 * The terms depend only on a session's seed prefix and index, so all agents get the same ones.
 */
export class VariantRunner {
  /** The game of the latest session. */
  game: AnyGame;
  /** In a multilateral game, the negotiator of each party in the latest session. */
  lineup: AgentFactory[] | undefined = undefined;
  private readonly task: Task;
  private readonly baseGame: AnyGame;
  private readonly scoringSeed: number | undefined;
  private readonly hasVariants: boolean;
  private readonly variants = new Map<string, [AnyGame, SessionRunner<unknown, Message>]>();
  /** A runner reuses negotiators by factory, so each agent is restricted once. */
  private readonly restrictedAgents = new Map<AgentFactory, AgentFactory>();
  private runner: SessionRunner<unknown, Message>;
  /** The opponents from which a multilateral game fills its further seats. */
  private readonly isolatedOpponents: readonly AgentFactory[];

  /**
   * @param scoringSeed The run's seed. If `undefined`, the sessions have the counterparts of training.
   * @param drawsTerms If false, every session has the terms of `taskGame`.
   */
  constructor(task: Task, taskGame: AnyGame, scoringSeed: number | undefined, drawsTerms = true) {
    const game = task.getPlayableGame(taskGame);
    this.task = task;
    this.baseGame = game;
    this.scoringSeed = scoringSeed;
    this.hasVariants =
      drawsTerms &&
      (scoringSeed === undefined ? task.terms.variesInTraining : task.terms.variesInScoring(game));
    this.game = game;
    this.runner = new SessionRunner(game);
    this.isolatedOpponents = game.isMultilateral ? task.getIsolatedOpponents() : [];
  }

  /**
   * Does what `SessionRunner.runSession` does, with the seed `seedPrefix + sessionIndex`.
   * In a multilateral game, `opponent` takes one random seat, and each further seat draws one of the task's opponents.
   */
  runSession(
    seat: Seat,
    agent: AgentFactory,
    opponent: AgentFactory,
    seedPrefix: string,
    sessionIndex: number,
  ): MaybePromise<Forfeit | undefined> {
    const { task, baseGame, scoringSeed } = this;
    if (this.hasVariants) {
      const offsets = new Random(seedPrefix, "terms");
      const session = task.terms.getSessionConfig(baseGame, seat.side, {
        deadlineQuantile: (offsets.next() + sessionIndex * DEADLINE_STRIDE) % 1,
        counterpartQuantile: (offsets.next() + sessionIndex * COUNTERPART_STRIDE) % 1,
        scoringSeed,
      });
      [this.game, this.runner] = this.variants.getOrInsertComputed(JSON.stringify(session), () => {
        const game = task.createVariant(baseGame, session);
        return [game, new SessionRunner(game)];
      });
    }
    const seed = seedPrefix + sessionIndex;
    const restrictedAgent = this.restrictedAgents.getOrInsertComputed(agent, () =>
      restrictAgent(agent, task.options),
    );
    if (baseGame.isMultilateral)
      this.lineup = this.drawOpponents(opponent, seed).toSpliced(seat.side, 0, agent);
    return this.runner.runSession(seat, restrictedAgent, this.lineup ?? opponent, seed);
  }

  private drawOpponents(opponent: AgentFactory, seed: string): AgentFactory[] {
    const random = new Random(seed, "lineup");
    const length = this.baseGame.frame.parties.length - 2;
    const others = Array.from({ length }, () => random.pick(this.isolatedOpponents));
    return others.toSpliced(random.nextInt(length + 1), 0, opponent);
  }
}
