import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import type { Criterion } from "../../src/reasoning/delp/criteria.ts";
import { Game, type Seat } from "../core/game.ts";
import type { ArgumentDiagram } from "../core/transcript.ts";
import { CompiledDebate } from "./model/compiled-debate.ts";
import { DebateState } from "./model/debate-state.ts";
import { createDebateFrame, type DebateMessage } from "./model/frame.ts";
import { type DebateScenario, OPPONENT, PROPONENT } from "./model/scenario.ts";
import { createDebateView, type DebateView } from "./model/view.ts";

interface DebateGameOptions {
  /** Whether the scenario lacks one side's undisclosed rules, so that nothing may derive the claim yet. */
  readonly isPartial?: boolean;
  /** That of another game of the scenario. */
  readonly compiled?: CompiledDebate;
}

/**
 * Stankevicius and Garcia's debate. The proponent argues for a claim, and the sides take turns to defeat each other's
 * arguments until one concedes. The winner according to the marked pool gets 1 and the loser -1, each minus a cost
 * per private rule revealed.
 */
export class DebateGame extends Game<DebateView, DebateMessage> {
  readonly debate: DebateState;
  private readonly scenario: DebateScenario;
  private readonly views: readonly DebateView[];

  /**
   * @param criteria The criterion for each criterion name in `scenario`. Required only for custom criteria.
   */
  constructor(
    scenario: DebateScenario,
    roundCount: number,
    criteria?: Readonly<Record<string, Criterion>>,
    { isPartial, compiled }: DebateGameOptions = {},
  ) {
    const debate = new DebateState(
      compiled ??
        withErrorContext(
          `scenario ${formatValue(scenario.name)}`,
          () => new CompiledDebate(scenario, criteria, isPartial),
        ),
    );
    super(scenario.name, createDebateFrame(scenario, debate, roundCount));
    this.debate = debate;
    this.scenario = scenario;
    this.views = this.randoms.map((random, side) => createDebateView(debate, side, this.session, random));
  }

  /** The proponent always opens. */
  override get seats(): Seat[] {
    return [PROPONENT, OPPONENT].map((side) => ({ side, order: side }));
  }

  view(party: number): DebateView {
    return this.views[party];
  }

  payoff(party: number): number {
    return this.computePayoff(party, this.debate.pool.isClaimUndefeated);
  }

  noDealPayoff(party: number): number {
    return this.computePayoff(party, false);
  }

  /** Creates a diagram of the whole pool, so that node numbers match the argument numbers in the transcript. */
  override createDiagram(): ArgumentDiagram | undefined {
    const { pool, compiled } = this.debate;
    if (pool.entries.length === 0) return undefined;
    return {
      title: `Dialectical ${pool.roots.length > 1 ? "trees" : "tree"} for ${this.scenario.claim}`,
      layout: "tree",
      arguments: pool.entries.map(({ party, defeat, argument, undefeated }) => ({
        label: `${this.frame.parties[party]}${defeat ? ` (${defeat})` : ""}: ${compiled.formatLastStep(argument)}`,
        status: undefeated ? "in" : "out",
      })),
      attacks: pool.entries.flatMap(({ index, previous }) => (previous ? [[index, previous.index]] : [])),
    };
  }

  protected override formatMessage(message: DebateMessage): string {
    if (!("argument" in message)) return this.scenario.claim;
    const targetText =
      message.primitive === "Rebut"
        ? `, a ${message.defeat} defeater of ${formatArgumentLabel(message.target)}`
        : "";
    return `${formatArgumentLabel(this.session.log.indexOf(message))}${targetText}: ${this.debate.compiled.formatArgument(message.argument)}`;
  }

  protected begin(): void {
    if (this.session.opener !== PROPONENT)
      throw new InputError(`opener must be the proponent (${PROPONENT}), got ${this.session.opener}`);
    this.debate.reset();
  }

  private computePayoff(party: number, isClaimUndefeated: boolean): number {
    return (
      (isClaimUndefeated === (party === PROPONENT) ? 1 : -1) -
      this.scenario.cost * this.debate.revealedCounts[party]
    );
  }
}

function formatArgumentLabel(index: number): string {
  return `A${index + 1}`;
}
