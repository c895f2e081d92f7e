import type { Seat } from "../../envs/core/game.ts";
import type { OffersGame } from "../../envs/offers/game.ts";
import { TUNABLE_RULES, type Tuning } from "../../policies/heuristic/offers/tuned-rule.ts";
import { InputError } from "../../src/errors.ts";
import { type Coroutine, waitForPromise } from "../../src/maybe-promise.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import type { Task } from "../setup/task.ts";
import { VariantRunner } from "./variant-runner.ts";

/** Each stage keeps a quarter of the rules, which reduces the 200 rules to one. */
const STAGE_COUNT = 4;

/** Selects a rule per seat of the task's only game, by successive halving within `episodeCount`. Yields progress. */
export function* tuneRule(task: Task, episodeCount: number, seed: number): Coroutine<Tuning> {
  const game = task.games[0] as OffersGame;
  const seats = task.getSeats(game);
  const stageBudget = episodeCount / seats.length / STAGE_COUNT;
  const tuning: Tuning[number][] = [];
  for (const seat of seats) {
    let ruleIndices = [...TUNABLE_RULES.keys()];
    for (let stage = 0; stage < STAGE_COUNT; stage++) {
      const maxSessionCount = Math.max(1, Math.floor(stageBudget / ruleIndices.length));
      const totalUtilities: number[] = [];
      for (const rule of ruleIndices) {
        totalUtilities[rule] = yield* evaluateRule(
          task,
          game,
          seat,
          TUNABLE_RULES[rule],
          maxSessionCount,
          `${seed}/tuning/${stage}/`,
        );
        yield (tuning.length + stage / STAGE_COUNT) / seats.length;
      }
      ruleIndices = ruleIndices
        .sort((a, b) => totalUtilities[b] - totalUtilities[a])
        .slice(0, Math.ceil(ruleIndices.length / 4));
    }
    tuning.push({ ...seat, rule: ruleIndices[0] });
  }
  return tuning;
}

/** Returns the total utility of `rule`. All rules play the same opponents with the same seeds. */
function* evaluateRule(
  task: Task,
  game: OffersGame,
  seat: Seat,
  rule: OffersFactory,
  maxSessionCount: number,
  seedPrefix: string,
): Coroutine<number> {
  const opponents = task.getIsolatedOpponents();
  const runner = new VariantRunner(task, game, undefined);
  // Round down to a multiple of the opponent count, if the budget allows, so opponents have equal weight.
  const sessionCount =
    maxSessionCount - (maxSessionCount > opponents.length ? maxSessionCount % opponents.length : 0);
  let total = 0;
  for (let session = 0; session < sessionCount; session++) {
    const opponent = opponents[session % opponents.length];
    let forfeit = runner.runSession(seat, rule, opponent, seedPrefix, session);
    // As in scoring, the forfeit of an asynchronous opponent counts as no deal.
    if (forfeit instanceof Promise) forfeit = yield* waitForPromise(forfeit);
    else if (forfeit !== undefined)
      throw new InputError(`opponent ${opponent.name} forfeited during rule tuning: ${forfeit.cause}`);
    total += forfeit === undefined ? runner.game.payoff(seat.side) : runner.game.noDealPayoff(seat.side);
  }
  return total;
}
