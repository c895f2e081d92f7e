import type { AuthorityArgument } from "./arguments.ts";
import type { Beliefs, Interpretation } from "./beliefs.ts";
import type { Illocution } from "./illocutions.ts";
import type { AuthorityView } from "./view.ts";

/** An agent's negotiation state (Definition 3), with its interpretation function I. The view holds the history H. */
export class NegotiationState {
  /** Ω: by issue index, 1 if the agent is aware of the issue. */
  readonly awareness: Uint8Array;
  /** The theory T. */
  beliefs: Beliefs;
  private readonly view: AuthorityView;
  private readonly interpretation: Interpretation;

  constructor(view: AuthorityView, interpretation: Interpretation) {
    this.view = view;
    this.interpretation = interpretation;
    this.awareness = view.party.awareness.slice();
    this.beliefs = view.party.beliefs;
  }

  reset(): void {
    const { party, issues } = this.view;
    for (const { issue } of issues.optional) this.awareness[issue] = party.awareness[issue];
    this.beliefs = party.beliefs;
  }

  /** Updates Ω and T with a received illocution. Returns an appeal's argument, whether accepted or not. */
  interpretIllocution(illocution: Illocution): AuthorityArgument | undefined {
    const { issues, argumentEvaluator } = this.view;
    let argument: AuthorityArgument | undefined;
    if (illocution.primitive === "appeal") {
      argument = argumentEvaluator.getArgument(illocution.grounds, illocution.claim, illocution.from);
      const previousBeliefs = this.beliefs;
      this.beliefs = previousBeliefs.applyAppeal(argument, this.interpretation);
      if (this.beliefs === previousBeliefs) return argument;
    }
    for (const { issue } of issues.optional) {
      if (this.awareness[issue] === 0 && issues.isMentioned(issue, illocution)) this.awareness[issue] = 1;
    }
    return argument;
  }
}
