import type { Observation } from "../../envs/core/env.ts";
import type { LiveAdapter, LiveGame } from "../../envs/core/live-adapter.ts";
import type { NegotiationResult } from "../../envs/core/result.ts";
import { type RewardScheme, SCHEMES } from "../../envs/core/reward-schemes.ts";
import { NegotiationEnv } from "../../envs/core/single-agent-env.ts";
import { createTableCodec } from "../../policies/file/load.ts";
import type { Policy, TablePolicy } from "../../policies/file/policy.ts";
import { TabularLearner } from "../../policies/tabular/learner.ts";
import { formatValue, InputError } from "../../src/errors.ts";
import type { ConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { LearnOptions } from "../contract.ts";
import { decodeAction, type SessionLog } from "./session-replayer.ts";

/**
 * Learns from ended sessions by replaying each in the training environment, against an opponent that repeats the
 * received messages. Rewards and updates therefore equal those of training, and concurrent sessions do not mix.
 */
export class OnlineLearner {
  readonly learner: TabularLearner;
  readonly isAutomatic: boolean;
  sessionCount = 0;
  private readonly policy: TablePolicy;
  private readonly game: LiveGame;
  private readonly negotiationDiscount: number | undefined;
  /** Indexed by move order. */
  private readonly envs: readonly NegotiationEnv[];
  private readonly createEnv: (game: LiveGame, order: number, conduct?: ConductRules) => NegotiationEnv;
  /** The logged messages that the counterparts have yet to repeat. */
  private receivedMessages: Message[] = [];

  constructor(policy: Policy, game: LiveGame, adapter: LiveAdapter, options: LearnOptions) {
    if ("network" in policy) throw new InputError("learn requires a table policy, got a network policy");
    const codec = createTableCodec(policy, adapter);
    const { algorithm, lambda } = policy.training;
    const { exploration = 0, stepSize = policy.training.stepSize, seed } = options;
    const reward = resolveOneSidedReward(policy.training.reward, options.reward as RewardScheme | undefined);
    this.isAutomatic = options.automatic ?? true;
    this.policy = policy;
    this.game = game;
    this.negotiationDiscount = adapter.negotiationDiscount;
    this.createEnv = (envGame, order, conduct) =>
      new NegotiationEnv({
        games: [envGame],
        opponents: [{ name: "counterpart", create: () => ({ respond: () => this.getReply(envGame) }) }],
        codec: { ...codec, attach: (view) => codec.attach(view, conduct) },
        reward,
        getSeats: () => [{ side: game.side, order }],
      });
    this.envs = game.frame.parties.map((_, order) => this.createEnv(game, order));
    this.learner = new TabularLearner(this.envs[0], { algorithm, lambda, exploration, stepSize, seed });
    this.learner.progress = 1;
    const { table } = this.learner;
    if (policy.table.some(({ memory }) => memory.length !== table.actionCount * table.memorySize))
      throw new InputError(
        `table rows lack the memory that ${algorithm} needs: expected ${table.actionCount * table.memorySize} values in each row's memory`,
      );
    table.loadRows(policy.table);
  }

  /** Returns an exploratory action with probability `exploration`, and otherwise -1. */
  sampleExploratoryAction(observation: Observation): number {
    return this.learner.settings.exploration === 0 ? -1 : this.learner.sampleExploratoryAction(observation);
  }

  /** Learns from one session. Overwrites the shared game, so call `invalidateSession` on the replayer first. */
  learnFromSession(
    { seat, terms, seed = 0, receivedMessages, decisions }: SessionLog,
    conduct?: ConductRules,
  ): void {
    if (decisions.length === 0) return;
    const game = terms?.gameTerms.createGame() ?? this.game;
    const env =
      game === this.game && conduct === undefined
        ? this.envs[seat.order]
        : this.createEnv(game, seat.order, conduct);
    const actions = decisions.map(decodeAction);
    this.receivedMessages = [...receivedMessages];
    // The episode continues the streams of the session's seed, so it draws the same minimum gain.
    game.reset({ seed });
    const resetResult = env.reset();
    // Run all steps before any update, so that a reward that throws leaves the learner unchanged.
    const steps = actions.map((action) => env.step(action));
    // As in training, each negotiation of a run counts by what it beat the mean by.
    const { negotiationDiscount: discount } = this;
    const negotiationCount = steps.reduce((sum, { info }) => sum + info.completedNegotiationCount, 0);
    const baseline = steps.reduce((sum, { reward }) => sum + reward, 0) / Math.max(1, negotiationCount);
    steps.forEach((step, i) => {
      const completedCount = step.info.completedNegotiationCount;
      this.learner.recordAction((steps[i - 1] ?? resetResult).observation, actions[i]);
      if (discount === undefined || completedCount === 0) this.learner.observe(step);
      else this.learner.observe({ ...step, reward: step.reward - completedCount * baseline }, 0, discount);
    });
    this.sessionCount++;
  }

  /** Returns the initial policy with the current table and a new `training.online` record. */
  createUpdatedPolicy(): Policy {
    const { policy, game, learner, sessionCount } = this;
    const { exploration, stepSize } = learner.settings;
    const trainingRecord = {
      scenario: game.name,
      side: game.frame.parties[game.side],
      sessions: sessionCount,
      exploration,
      stepSize,
    };
    const online = [...(policy.training.online ?? []), trainingRecord];
    return { ...policy, training: { ...policy.training, online }, table: learner.table.rows() };
  }

  /** Returns the counterpart's logged message. The log of an expired session runs out, and silence counts as Reject. */
  private getReply({ silence }: LiveGame): Message {
    return this.receivedMessages.shift() ?? silence ?? { primitive: "Reject" };
  }
}

/** Returns the reward scheme called `name`. @throws InputError if it needs the counterpart's utility. */
function resolveOneSidedReward(name: string, suppliedScheme: RewardScheme | undefined): RewardScheme {
  const label = `training.reward ${formatValue(name)}`;
  const scheme = suppliedScheme ?? SCHEMES.find((builtIn) => builtIn.name === name);
  if (scheme === undefined)
    throw new InputError(
      `${label} is not a built-in scheme; compile it with rewardScheme and pass it as learn.reward`,
    );
  if (scheme.name !== name)
    throw new InputError(`learn.reward is ${formatValue(scheme.name)}, expected ${label}`);

  const throwUnavailable = (): never => {
    throw new InputError(`${label} needs the counterpart's utility, which a live agent never knows`);
  };
  const guardOpponentFields = (result: NegotiationResult): NegotiationResult =>
    Object.defineProperties(
      { ...result },
      {
        opponentUtility: { get: throwUnavailable },
        welfare: { get: throwUnavailable },
        nash: { get: throwUnavailable },
      },
    );
  const sample = {
    utility: 1,
    reservation: 0.5,
    opponentUtility: 0,
    welfare: 0,
    nash: 0,
    turns: 2,
    rounds: 1,
    time: 0.5,
  };
  for (const ending of ["deal", "walkaway", "deadline"] as const)
    scheme.atEnd(guardOpponentFields({ ...sample, ending }));
  return scheme;
}
