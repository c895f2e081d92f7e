import { convertToUnits, type LiveGame } from "../../envs/core/live-adapter.ts";
import { MIN_VISIT_COUNT } from "../../policies/tabular/q-table.ts";
import { formatValue } from "../../src/errors.ts";
import { getRound } from "../../src/protocol/session.ts";
import type { Units } from "../../src/utilities/units.ts";
import type { ActionValue, Decision, Explanation } from "../contract.ts";
import type { PolicyRuntime } from "./policy-runtime.ts";
import { decodeAction, decodeDecisionSource, type SessionLog } from "./session-replayer.ts";

/** Explains the agent's move at `turn` by replaying the session, so moves that are never explained cost nothing. */
export function explainTurn(runtime: PolicyRuntime, sessionLog: SessionLog, turn: number): Explanation {
  const { replayer, model } = runtime;

  replayer.replayToTurn(sessionLog, turn + 1);
  const { game, controller, lastDecisionTurn: decidedAt } = replayer;
  const decisions = sessionLog.decisions.slice(replayer.lastDecisionIndex, replayer.decisionCount);
  const moveDetails = describeMove(game, turn);
  const moveValue = formatMoveValue(game, turn);
  // Only under this reward is an expected return a payoff.
  const units =
    model.outputs === "values" && runtime.policy.training.reward === "utility" ? game.units : undefined;

  replayer.replayToTurn(sessionLog, decidedAt);
  const held = decidedAt < turn;
  const [first, ...laterDecisions] = decisions.map((decision) => {
    const details = describeDecision(runtime, decision, units);
    controller.choose(decodeAction(decision));
    return details;
  });
  const { action, chosenBy, fallback, ...estimates } = first;
  const summaries = [first, ...laterDecisions].map((details) =>
    formatSummary({ ...details, held, decidedAt }, model.outputs === "logits", units),
  );
  return {
    ...moveDetails,
    action,
    chosenBy,
    fallback,
    held,
    decidedAt,
    ...estimates,
    ...(laterDecisions.length > 0 && { laterDecisions }),
    summary: summaries.join(" ") + moveValue,
  };
}

/** Describes an encoded `decision` in the state that the replayer is in. */
function describeDecision(runtime: PolicyRuntime, decision: number, units: Units | undefined): Decision {
  const { replayer, codec, model, rewardHasTimeCost } = runtime;
  const { controller } = replayer;
  const { labels } = codec.actionSpace;
  const source = decodeDecisionSource(decision);
  const chosenBy: Decision["chosenBy"] = source === "policy" ? model.kind : source;
  const observation = runtime.observeAllowed(controller);
  const { features, mask } = observation;
  const getMaskReason = (action: number): string =>
    runtime.getVetoReason(action) ??
    controller.getMaskReason?.(action) ??
    controller.getDominanceReason?.(action, rewardHasTimeCost) ??
    "the action is not legal now";
  return {
    action: labels[codec.actionSpace.getIndex(decodeAction(decision))],
    chosenBy,
    fallback: chosenBy === "fallback" ? runtime.fallbackName : null,
    state: codec.observationSpace.describe(features),
    legal: model
      .getActionValues(observation)
      .map(({ value, visits }, i) => ({
        action: labels[i],
        value: value === null ? null : (units?.toUnits(value) ?? value),
        visits,
      }))
      .filter((_, action) => mask[action]),
    masked: labels.flatMap((action, i) => (mask[i] ? [] : [{ action, reason: getMaskReason(i) }])),
  };
}

/** Returns the part of an explanation that describes the move at `turn`. */
export function describeMove(
  game: LiveGame,
  turn: number,
): Pick<Explanation, "turn" | "round" | "move" | "utility"> {
  const utility = game.getMoveUtility(turn);
  return {
    turn,
    round: getRound(game.session, turn),
    move: game.getMove(turn),
    utility: utility === null ? null : convertToUnits(game, utility),
  };
}

/** Formats a sentence, with a leading space, on the value of the move at `turn`. Empty without the user's units. */
export function formatMoveValue(game: LiveGame, turn: number): string {
  const { units } = game;
  const utility = game.getMoveUtility(turn);
  if (units === undefined || utility === null) return "";
  const [deal, noDeal] = [utility, game.noDealPayoff(game.side)].map((value) =>
    units.formatValue(units.toUnits(value)),
  );
  return ` The terms are worth ${deal}, and no deal ${noDeal}.`;
}

/** @param areProbabilities Whether the action values are probabilities instead of returns. */
function formatSummary(
  explanation: Decision & Pick<Explanation, "held" | "decidedAt">,
  areProbabilities: boolean,
  units: Units | undefined,
): string {
  const { action, held, decidedAt } = explanation;
  const actionText = held
    ? `Kept to ${formatValue(action)}, chosen in turn ${decidedAt}`
    : `Chose ${formatValue(action)}`;
  return `${actionText}: ${formatRationale(explanation, areProbabilities, units)}.`;
}

function formatRationale(
  { action, chosenBy, fallback, legal }: Decision,
  areProbabilities: boolean,
  units: Units | undefined,
): string {
  const formatNumber = (value: number): string => units?.formatValue(value) ?? value.toFixed(3);
  if (chosenBy === "fallback")
    return `no legal action had been tried ${MIN_VISIT_COUNT} times in this state, so the ${fallback} fallback decided`;
  if (chosenBy === "exploration") return "it was drawn to explore";
  const eligible = legal.filter(
    (option): option is ActionValue & { value: number } => (option.visits ?? Infinity) >= MIN_VISIT_COUNT,
  );
  const chosen = eligible.find((option) => option.action === action);
  const [runnerUp] = eligible.filter((option) => option !== chosen).sort((a, b) => b.value - a.value);
  if (chosen === undefined || runnerUp?.value > chosen.value)
    return `it was the best then; the ${chosenBy} has changed since`;
  const { value, visits } = chosen;
  const valueText =
    visits === null
      ? `the network ${areProbabilities ? "gives it a chance of" : "values it at"} ${formatNumber(value)}`
      : `it is worth ${formatNumber(value)} over ${visits} visit${visits === 1 ? "" : "s"}`;
  return runnerUp === undefined
    ? `${valueText}, and no other ${visits === null ? "action is legal" : "legal action was tried often enough"}`
    : `${valueText}, against ${formatNumber(runnerUp.value)} for ${formatValue(runnerUp.action)}`;
}
