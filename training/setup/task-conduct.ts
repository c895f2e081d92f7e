// Applies the options `conduct` and `hiddenDeadline` to a task's learners and scored agents.
import { ConductGuard } from "../../envs/offers/conduct/guard.ts";
import { withConduct } from "../../envs/offers/conduct/negotiator.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { hideDeadline } from "../../envs/offers/hidden-deadline.ts";
import { PolicyAgent } from "../../policies/policy-negotiator.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { type ConductRules, mergeConductRules } from "../../src/negotiators/conduct-rules.ts";
import type { OffersFactory, OffersView } from "../../src/negotiators/offers-view.ts";
import type { Value } from "../../src/outcomes/attribute.ts";
import { OutcomeBuilder } from "../../src/outcomes/outcome-builder.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";
import { getSideIndex } from "../../src/scenarios/sides.ts";
import { ExternalAgent } from "../external/external-agent.ts";
import type { TaskOptions } from "./options.ts";
import type { AgentFactory, Task } from "./task.ts";

/** The fraction of the training counterparts that must want a value for it to be a trade. */
const MIN_TRADE_SUPPORT = 2 / 3;
const UTILITY_TOLERANCE = 1e-9;

/** Returns the rules that the option `conduct` sets, or `undefined` if it is off. */
function getConductOption({ conduct }: TaskOptions): ConductRules | undefined {
  return conduct === true ? {} : conduct || undefined;
}

/** Throws an `InputError` unless `conduct` and `hiddenDeadline` apply to every game and seat of `task`. */
export function assertConductApplicable(task: Task): void {
  const { options, environment, games } = task;
  const rules = getConductOption(options);
  const optionName = (["preset", "conduct", "hiddenDeadline"] as const).find((name) => options[name]);
  if (optionName === undefined) return;
  for (const game of games) {
    if (environment.name !== "offers" || !(game instanceof OffersGame))
      throw new InputError(`${optionName} applies only to the environment offers, got ${environment.name}`);
    const { parties } = game.frame;
    if (game.isMultilateral) throw new InputError(`${optionName} needs 2 parties, got ${parties.length}`);
    if (rules === undefined) continue;
    withErrorContext(`scenario ${formatValue(game.name)}`, () => {
      for (const name in rules.trades) withErrorContext("conduct.trades", () => getSideIndex(name, parties));
      for (const { side } of task.getSeats(game))
        new ConductGuard((task.getPlayableGame(game) as OffersGame).view(side), rules);
    });
  }
}

/** Returns every rule that a learner on `task` obeys. On a single scenario, `trades` defaults to what its counterparts want. */
export function resolveTrainingConduct(task: Task): ConductRules | undefined {
  const rules = getConductOption(task.options);
  if (rules === undefined || rules.trades !== undefined || task.games.length > 1)
    return rules && mergeConductRules(rules);
  const game = task.games[0] as OffersGame;
  const entries = [...new Set(task.getSeats(game).map(({ side }) => side))].map((side) => {
    const own = game.preferences[side];
    return [
      own.name,
      findTrades(own, task.terms.listCounterparts(game, side), (index) =>
        task.terms.knowsScores(game, index),
      ),
    ];
  });
  // Trades are looked up by name, so sides that share one get none.
  const hasDistinctNames = new Set(game.frame.parties).size === 2;
  return mergeConductRules(rules, { trades: hasDistinctNames ? Object.fromEntries(entries) : {} });
}

/** Finds, for each attribute, a value that most of `counterparts` would ask for, and prefer to the best for `own`. */
function findTrades(
  own: Preferences,
  counterparts: readonly Preferences[],
  knowsScores: (attributeIndex: number) => boolean,
): Record<string, Value> {
  const { space } = own.utility;
  const builder = new OutcomeBuilder(space);
  const entries = space.axes.flatMap((axis, attribute) => {
    // An unknown counterpart is assumed to want the opposite, which is defined only for a term with one direction.
    if (!knowsScores(attribute) && !hasSingleDirection(own, attribute)) return [];
    const requestedCodes = counterparts.flatMap(({ index, utility }) => {
      builder.copyOutcome(index.outcomeAt(0));
      builder.copyAttribute(attribute, own.index.outcomeAt(0));
      return utility.of(builder) < index.best - UTILITY_TOLERANCE
        ? [index.outcomeAt(0).codes[attribute]]
        : [];
    });
    const [code] =
      [...Map.groupBy(requestedCodes, Number)].find(
        ([, { length }]) => length >= MIN_TRADE_SUPPORT * counterparts.length,
      ) ?? [];
    const value = code === undefined ? undefined : axis.decode(code);
    return value === undefined ? [] : [[axis.attribute.name, value]];
  });
  return Object.fromEntries(entries);
}

/** Tests that the best value of `attribute` is not inside a numeric range, and that it is also best in the worst outcome. */
function hasSingleDirection({ index, utility }: Preferences, attribute: number): boolean {
  const axis = utility.space.axes[attribute];
  const best = index.outcomeAt(0);
  const bestCode = best.codes[attribute];
  const lastCode = axis.getCode(axis.levelCount - (axis.attribute.optional ? 2 : 1));
  if (axis.attribute.type !== "choice" && bestCode > axis.getCode(0) && bestCode < lastCode) return false;
  const builder = new OutcomeBuilder(utility.space);
  builder.copyOutcome(index.outcomeAt(index.size - 1));
  builder.copyAttribute(attribute, best);
  const utilityWithBestValue = utility.of(builder);
  return [0, axis.levelCount - 1].every((level) => {
    builder.setLevel(attribute, level);
    return utility.of(builder) <= utilityWithBestValue + UTILITY_TOLERANCE;
  });
}

/**
 * Returns the factory with which `agent` is scored: it obeys the conduct rules of `options`, and is not told a hidden deadline.
 * @param agent The result of `isolateAgent`.
 * @throws InputError For an external agent, whose process keeps its own clock and record of its moves.
 */
export function restrictAgent(agent: AgentFactory, options: TaskOptions): AgentFactory {
  const rules = getConductOption(options);
  if (rules === undefined && !options.hiddenDeadline) return agent;
  if (agent instanceof ExternalAgent)
    throw new InputError(
      `${agent.name}: an external agent cannot be scored with conduct or hiddenDeadline; it can be an opponent`,
    );
  const factory = rules === undefined ? (agent as OffersFactory) : withConduct(agent as OffersFactory, rules);
  return {
    name: agent.name,
    create(fullView) {
      const view = options.hiddenDeadline ? hideDeadline(fullView as OffersView) : (fullView as OffersView);
      return agent instanceof PolicyAgent ? agent.createWithConduct(view, rules) : factory.create(view);
    },
  };
}
