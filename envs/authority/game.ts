import { formatValue, withErrorContext } from "../../src/errors.ts";
import { Game, type Seat } from "../core/game.ts";
import type { ArgumentDiagram, TranscriptEntry } from "../core/transcript.ts";
import { createAppealDiagram } from "./diagram.ts";
import type { AuthorityArgument } from "./model/arguments.ts";
import { type AuthorityFrame, type AuthorityMove, createAuthorityFrame } from "./model/frame.ts";
import { formatIllocutionProse } from "./model/illocution-prose.ts";
import type { Illocution } from "./model/illocutions.ts";
import { Organisation } from "./model/organisation.ts";
import type { AuthorityScenario } from "./model/scenario.ts";
import { AuthorityView } from "./model/view.ts";

/**
 * Persuasive negotiation in an organisation (Sierra, Jennings, Noriega and Parsons). The first party seeks one deal,
 * from one other party or from any of several. The payoff is the deal's utility or the reservation value,
 * adjusted by the binding threats and rewards, minus a cost for each illocution uttered.
 */
export class AuthorityGame extends Game<AuthorityView, AuthorityMove> {
  declare readonly frame: AuthorityFrame;
  readonly organisation: Organisation;
  private readonly views: readonly AuthorityView[];

  /** @param compiled The `organisation` of another game of `scenario`. */
  constructor(scenario: AuthorityScenario, roundCount: number, compiled?: Organisation) {
    const organisation =
      compiled ??
      withErrorContext(`scenario ${formatValue(scenario.name)}`, () => new Organisation(scenario));
    const names = organisation.parties.map(({ name }) => name);
    const frame = createAuthorityFrame(organisation.society, organisation.issues, names, roundCount);
    super(scenario.name, frame);
    this.organisation = organisation;
    this.views = names.map(
      (_, side) => new AuthorityView(organisation, frame, this.session, side, this.randoms[side]),
    );
  }

  /** With several providers, the client always opens. */
  override get seats(): Seat[] {
    return this.views.length === 2 ? super.seats : this.views.map(({ side }) => ({ side, order: side }));
  }

  view(party: number): AuthorityView {
    return this.views[party];
  }

  payoff(party: number): number {
    const view = this.views[party];
    const dealThread = view.threads.find(({ deal }) => deal !== undefined);
    return view.computePayoff(dealThread, dealThread?.deal) - this.computeMessageCost(view);
  }

  noDealPayoff(party: number): number {
    return this.views[party].computePayoff() - this.computeMessageCost(this.views[party]);
  }

  /** Returns the transcript without the `wait` moves, which are not illocutions. */
  override dialogue(): TranscriptEntry[] {
    return super.dialogue().filter(({ primitive }) => primitive !== "wait");
  }

  override createDiagram(): ArgumentDiagram | undefined {
    const allIllocutions = this.frame.object.flatMap(({ illocutions }) => illocutions);
    const appeals = allIllocutions.flatMap((illocution) => this.getAppealArgument(illocution) ?? []);
    return appeals.length > 0
      ? createAppealDiagram([...new Set(appeals)], this.organisation.argumentEvaluator)
      : undefined;
  }

  protected override formatMessage(move: AuthorityMove, sender: number): string {
    if (move.primitive === "wait") return "";
    const [thread] = this.views[sender].threads.filter(({ agents }) => agents.includes(move.to));
    const index = thread.illocutions.indexOf(move);
    const isReply = move.primitive === "accept" || move.primitive === "reject";
    const deal = isReply ? thread.proposals.slice(0, index).findLast(Boolean) : thread.proposals[index];
    const text = formatIllocutionProse(move, deal, this.getAppealArgument(move)?.support ?? []);
    return sender === 0 && this.views.length > 2 ? `To ${move.to}: ${text}` : text;
  }

  protected begin(): void {
    for (const thread of this.frame.object) thread.reset();
  }

  private getAppealArgument(illocution: Illocution): AuthorityArgument | undefined {
    if (illocution.primitive !== "appeal") return undefined;
    return this.organisation.argumentEvaluator.getArgument(
      illocution.grounds,
      illocution.claim,
      illocution.from,
    );
  }

  private computeMessageCost({ name, threads }: AuthorityView): number {
    let illocutionCount = 0;
    for (const { illocutions } of threads)
      for (const { from } of illocutions) illocutionCount += Number(from === name);
    return illocutionCount * this.organisation.messageCost;
  }
}
