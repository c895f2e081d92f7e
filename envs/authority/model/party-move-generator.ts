import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { Interpretation } from "./beliefs.ts";
import { NegotiationState } from "./state.ts";
import { ThreadMoveGenerator } from "./thread-move-generator.ts";
import type { AuthorityView } from "./view.ts";

/** A proposal that the party may accept, with the resulting payoff. */
export interface AcceptableProposal {
  readonly threadGenerator: ThreadMoveGenerator;
  readonly deal: Outcome;
  readonly payoff: number;
}

/** Holds one party's move generators, one per thread. Heuristics and learners differ only in the moves they select. */
export class PartyMoveGenerator {
  readonly state: NegotiationState;
  readonly threadGenerators: readonly ThreadMoveGenerator[];
  private readonly view: AuthorityView;

  constructor(view: AuthorityView, interpretation: Interpretation) {
    this.view = view;
    this.state = new NegotiationState(view, interpretation);
    this.threadGenerators = view.threads.map(
      (_, threadIndex) => new ThreadMoveGenerator(view, threadIndex, this.state),
    );
  }

  reset(): void {
    this.state.reset();
    for (const threadGenerator of this.threadGenerators) threadGenerator.reset();
  }

  /**
   * Processes new illocutions, and selects the active thread that has been idle the longest.
   * One of several competing providers moves only to open its thread or to reply.
   */
  selectThread(): ThreadMoveGenerator | undefined {
    const { side, partyCount, name } = this.view;
    let selected: ThreadMoveGenerator | undefined;
    for (const threadGenerator of this.threadGenerators) {
      threadGenerator.processNewIllocutions();
      const { active, lastTurn, lastIllocution } = threadGenerator.thread;
      if (!active || (side > 0 && partyCount > 2 && lastIllocution?.from === name)) continue;
      if (selected === undefined || lastTurn < selected.thread.lastTurn) selected = threadGenerator;
    }
    return selected;
  }

  /** Finds the acceptable proposal with the highest payoff, in any thread. */
  findBestAcceptable(): AcceptableProposal | undefined {
    let best: AcceptableProposal | undefined;
    for (const threadGenerator of this.threadGenerators) {
      const deal = threadGenerator.acceptableDeal;
      if (deal === undefined) continue;
      const payoff = this.view.computePayoff(threadGenerator.thread, deal);
      if (best === undefined || payoff > best.payoff) best = { threadGenerator, deal, payoff };
    }
    return best;
  }

  /** Computes the utility at `concededFraction` of the range from the best utility down to `minUtility`. */
  computeTargetUtility(concededFraction: number): number {
    const { offerIndex, minUtility } = this.view.party;
    return offerIndex.best - concededFraction * (offerIndex.best - minUtility);
  }
}
