import type { FittedModel } from "../../policies/fitted/file.ts";
import { FittedAgent } from "../../policies/fitted/fitted-agent.ts";
import type { OffersFactory } from "../../src/negotiators/offers-view.ts";
import { Random } from "../../src/random.ts";
import { type ClosedLoopComparison, compareClosedLoop } from "./closed-loop.ts";
import { fitModel } from "./estimation.ts";
import type { LoggedRole, LoggedSession } from "./logged-session.ts";
import { measurePredictionErrors, type PredictionErrors } from "./prediction-error.ts";
import { extractTurns } from "./turns.ts";

/** How well a model that was fitted to the other sessions describes the held-out ones. */
export interface HeldOutFit extends PredictionErrors {
  readonly sessions: number;
  readonly closedLoop: ClosedLoopComparison | null;
}

export interface AgentFit {
  /** Fitted to the held-out sessions too. */
  readonly model: FittedModel;
  /** Null if either part of the split has no session of the agent. */
  readonly heldOut: HeldOutFit | null;
}

/** An agent's sessions are subsampled to about this many turns, which bounds the time and memory of a fit. */
const MAX_TURN_COUNT = 50_000;

/** Splits sessions at random into a training part and a held-out part, and fits the agents that played in them. */
export class AgentFitter {
  private readonly roles: ReadonlyMap<string, readonly LoggedRole[]>;
  private readonly heldOutSessions: ReadonlySet<LoggedSession>;
  private readonly seed: number;
  private readonly heuristics: readonly OffersFactory[];
  private readonly trainingAgents = new Map<string, FittedAgent | undefined>();

  /** @param heuristics The agents that play themselves in the closed loop. Any other is played by its fitted copy. */
  constructor(
    sessions: readonly LoggedSession[],
    holdOutFraction: number,
    seed: number,
    heuristics: readonly OffersFactory[],
  ) {
    const shuffled = new Random(seed, "fit/split").shuffle([...sessions]);
    const roles = shuffled
      .flatMap((session) => [0, 1].map((side) => ({ session, side })))
      .filter(({ session, side }) => session.messages.length > (side === session.opener ? 0 : 1));
    const rolesByAgent = Map.groupBy(roles, ({ session, side }) => session.agents[side]);
    this.roles = new Map([...rolesByAgent].map(([name, agentRoles]) => [name, limitTurns(agentRoles)]));
    // The split is stratified by the pair of agents, and spread evenly so that every prefix has the same fraction.
    const pairs = Map.groupBy(shuffled, ({ agents }) => JSON.stringify(agents.toSorted()));
    const isHeldOut = (_: LoggedSession, i: number): boolean =>
      Math.floor((i + 1) * holdOutFraction) > Math.floor(i * holdOutFraction);
    this.heldOutSessions = new Set([...pairs.values()].flat().filter(isHeldOut));
    this.seed = seed;
    this.heuristics = heuristics;
  }

  /** The agents that made a move, sorted. */
  get agentNames(): string[] {
    return [...this.roles.keys()].sort();
  }

  /** Fits one of `agentNames`. */
  fitAgent(name: string): AgentFit {
    const model = fitModel(name, (this.roles.get(name) ?? []).map(extractTurns));
    const heldOutRoles = this.listRoles(name, true);
    const agent = heldOutRoles.length === 0 ? undefined : this.getTrainingAgent(name);
    if (agent === undefined) return { model, heldOut: null };
    const trainingTurns = this.listRoles(name, false).flatMap(extractTurns);
    const findOpponent = (opponentName: string): OffersFactory | undefined =>
      this.heuristics.find((heuristic) => heuristic.name === opponentName) ??
      this.getTrainingAgent(opponentName);
    return {
      model,
      heldOut: {
        sessions: heldOutRoles.length,
        ...measurePredictionErrors(agent.model, trainingTurns, heldOutRoles.map(extractTurns)),
        closedLoop: compareClosedLoop(agent, heldOutRoles, findOpponent, this.seed),
      },
    };
  }

  private listRoles(name: string, isHeldOut: boolean): LoggedRole[] {
    return (this.roles.get(name) ?? []).filter(
      ({ session }) => this.heldOutSessions.has(session) === isHeldOut,
    );
  }

  /** Returns the copy of an agent that is fitted to the training part, or `undefined` if it has no session there. */
  private getTrainingAgent(name: string): FittedAgent | undefined {
    return this.trainingAgents.getOrInsertComputed(name, () => {
      const roles = this.listRoles(name, false);
      return roles.length === 0 ? undefined : new FittedAgent(name, fitModel(name, roles.map(extractTurns)));
    });
  }
}

function limitTurns(roles: readonly LoggedRole[]): LoggedRole[] {
  let turnCount = 0;
  return roles.filter(({ session }) => {
    const isWithinLimit = turnCount < MAX_TURN_COUNT;
    turnCount += Math.ceil(session.messages.length / 2);
    return isWithinLimit;
  });
}
