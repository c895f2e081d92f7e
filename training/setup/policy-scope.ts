import { OPEN_ENDED_ROUNDS } from "../../envs/offers/hidden-deadline.ts";
import { assertPolicyCompatible } from "../../policies/file/load.ts";
import type { Policy } from "../../policies/file/policy.ts";
import { formatValue, withErrorContext } from "../../src/errors.ts";
import { checkScenarioMatch } from "./scenario-match.ts";
import type { Task } from "./task.ts";

export type PolicyScope = Pick<Policy, "frame" | "seats" | "parties" | "hiddenDeadline" | "conduct">;

/** Describes the frame and seats that a policy trained on `task` supports. */
export function createPolicyScope(task: Task): PolicyScope {
  const { conduct } = task;
  const { hiddenDeadline } = task.options;
  const { name } = task.games[0].frame;
  const rounds = hiddenDeadline ? OPEN_ENDED_ROUNDS : task.games[0].frame.rounds;
  const parties = task.games[0].multilateralPartyCount;
  const seats = new Map(
    task.games.flatMap((game) => task.getSeats(game)).map((seat) => [JSON.stringify(seat), seat]),
  );
  return {
    frame: { name, rounds, ...(task.roundRange && { roundRange: task.roundRange }) },
    seats: [...seats.values()],
    ...(parties !== undefined && { parties }),
    ...(hiddenDeadline && { hiddenDeadline }),
    ...(conduct && { conduct }),
  };
}

/** Throws unless a policy trained on `task` can be scored on `evaluationTask`. Call before training. */
export function assertCanEvaluate(task: Task, evaluationTask: Task): void {
  evaluationTask.compareOpponentScenarios(checkScenarioMatch);
  const plannedScope = { ...task.policyScope, observation: { sides: task.createCodec({}).settings.sides } };
  for (const game of evaluationTask.games) {
    const context = `the policy could not be scored on ${formatValue(game.name)}`;
    for (const seat of evaluationTask.getSeats(game))
      withErrorContext(context, () =>
        assertPolicyCompatible(
          plannedScope,
          { ...game.frame, partyCount: game.multilateralPartyCount },
          seat,
        ),
      );
  }
}
