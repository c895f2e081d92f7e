import type { ActionController } from "../envs/core/codec.ts";
import type { LiveGame } from "../envs/core/live-adapter.ts";
import { withConduct } from "../envs/offers/conduct/negotiator.ts";
import { OFFERS_ADAPTER } from "../envs/offers/live.ts";
import { heuristic } from "../policies/heuristic/offers/index.ts";
import { formatValue, InputError, withErrorContext } from "../src/errors.ts";
import { parseConductOption } from "../src/negotiators/conduct-option.ts";
import type { OffersFactory, OffersView } from "../src/negotiators/offers-view.ts";
import type { OffersMessage } from "../src/protocol/alternating-offers.ts";
import type { Scenario } from "../src/scenarios/scenario.ts";
import { BaseAgent } from "./base-agent.ts";
import type { AgentOptions, Explanation } from "./contract.ts";
import { describeMove, formatMoveValue } from "./runtime/explainer.ts";
import type { SessionLog } from "./runtime/session-replayer.ts";
import { SessionRuntime } from "./runtime/session-runtime.ts";
import { assertProfileCount, findProfileIndex, ownSide } from "./scenario-side.ts";
import { SESSION_FORMAT } from "./session.ts";

const DEFAULT_ROUNDS = 40;

export interface HeuristicAgentOptions extends Pick<AgentOptions, "side" | "conduct"> {
  /** The deadline. @defaultValue 40 */
  readonly rounds?: number;
}

/** Runs a league agent for one side of one scenario, with the sessions of a `LiveAgent`. */
export class HeuristicAgent extends BaseAgent<SessionRuntime> {
  /** The heuristic's name. */
  readonly name: string;
  readonly notes: readonly string[] = [];
  readonly orders = ["opening", "answering"] as const;
  readonly hiddenDeadline = false;
  readonly fallback = "none";
  readonly learned = 0;

  /**
   * @param name An `offers` agent, as `negym list` shows them.
   * @param scenario A scenario with one or both profiles. Only the agent's profile is read.
   * @throws InputError if an argument is invalid.
   */
  constructor(name: string, scenario: Scenario, options: HeuristicAgentOptions = {}) {
    if (typeof name !== "string") throw new InputError(`name: expected string, got ${formatValue(name)}`);
    if (Object(options).learn) throw createNoPolicyError(name);
    super(new HeuristicRuntime(heuristic(name), scenario, options));
    this.name = name;
  }

  learnFromSession(): never {
    throw createNoPolicyError(this.name);
  }

  toPolicy(): never {
    throw createNoPolicyError(this.name);
  }
}

function createNoPolicyError(name: string): InputError {
  return new InputError(`${formatValue(name)} is a heuristic, so it has no policy to update or save`);
}

/** A heuristic's moves follow from the session's seed and messages, so its sessions store no decisions. */
class HeuristicRuntime extends SessionRuntime {
  private readonly name: string;

  constructor(factory: OffersFactory, scenario: Scenario, options: HeuristicAgentOptions) {
    const { side, rounds = DEFAULT_ROUNDS } = options;
    const ownScenario = withErrorContext("the scenario", () => ownSide(scenario, side));
    withErrorContext("the scenario", () => assertProfileCount(scenario, 2));
    const getConfiguration = (profile: unknown): unknown => [ownScenario.attributes, profile, factory.name];
    super(
      OFFERS_ADAPTER.createGame(ownScenario, findProfileIndex(scenario, side), rounds),
      (game, conduct) => createController(conduct ? withConduct(factory, conduct) : factory, game),
      {
        sessionFormat: SESSION_FORMAT,
        configuration: getConfiguration(ownScenario.profiles[0]),
        getTermsConfiguration: getConfiguration,
        conduct: parseConductOption(options.conduct),
      },
    );
    this.name = factory.name;
  }

  explainTurn(sessionLog: SessionLog, turn: number): Explanation {
    const { replayer, name } = this;
    replayer.replayToTurn(sessionLog, turn + 1);
    return {
      ...describeMove(replayer.game, turn),
      action: name,
      chosenBy: "heuristic",
      fallback: null,
      held: false,
      decidedAt: turn,
      state: {},
      legal: [],
      masked: [],
      summary: `Played as the heuristic ${formatValue(name)} does.${formatMoveValue(replayer.game, turn)}`,
    };
  }

  protected override isRandomised(): boolean {
    return true;
  }

  protected makeDecision(): never {
    return throwNoActions();
  }
}

/** Wraps a negotiator as a controller that holds one tactic throughout. Every league agent has `reset`. */
function createController(factory: OffersFactory, game: LiveGame): ActionController<OffersMessage> {
  const view = game.view(game.side) as OffersView;
  const negotiator = factory.create(view);
  return {
    reset: () => negotiator.reset?.(),
    holds: () => true,
    message() {
      const message = negotiator.respond();
      return game.requiresCounterOffer && message.object === undefined
        ? view.offer(view.sent.last ?? view.index.outcomeAt(0))
        : message;
    },
    observe: throwNoActions,
    choose: throwNoActions,
    fallback: throwNoActions,
  };
}

function throwNoActions(): never {
  throw new Error("a heuristic has no observations or actions");
}
