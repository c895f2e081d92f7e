import { formatValue, withErrorContext } from "../../src/errors.ts";
import type { Violation } from "../../src/protocol/frame.ts";
import { computeGroundedLabels } from "../../src/reasoning/argumentation/grounded.ts";
import { Game } from "../core/game.ts";
import type { ArgumentDiagram, TranscriptEntry } from "../core/transcript.ts";
import { type Deal, formatDeal } from "./model/agenda.ts";
import { type MediationArgument, MediationDispute } from "./model/dispute.ts";
import { IndividualArgumentationArtifact } from "./model/individual-argumentation.ts";
import { IndividualDialogueArtifact } from "./model/individual-dialogue.ts";
import { isPrivate, type MediationMessage } from "./model/locutions.ts";
import { PartyPreferences } from "./model/party-preferences.ts";
import type { MediationScenario, RevelationCosts } from "./model/scenario.ts";
import { SocialDialogueArtifact } from "./model/social-dialogue.ts";
import type { MediationView } from "./model/view.ts";

interface MediationGameOptions {
  /** Whether the other parties and the mediator are external, and only public arguments are known. */
  readonly isLive?: boolean;
  /** That of another game of the scenario. */
  readonly dispute?: MediationDispute;
}

/**
 * Parties propose deals, argue in public, and send private arguments to a mediator, which infers its own deal
 * (Oliva, McBurney, Omicini and Viroli). A deal requires unanimous agreement. The payoff is the deal's
 * utility, or the reservation value without a deal, minus a cost for each revealed argument.
 */
export class MediationGame extends Game<MediationView, MediationMessage> {
  readonly social: SocialDialogueArtifact;
  private readonly costs: RevelationCosts;
  private readonly individuals: readonly IndividualArgumentationArtifact[];
  private readonly views: readonly MediationView[];
  /** The cost of each argument revealed so far. Retracting an argument does not refund the cost. */
  private readonly revelationCosts = new Map<MediationArgument, number>();
  /** Each change of the mediator's inferred deal, with the number of messages sent by then. */
  private inferences: { turns: number; deal: Deal | undefined }[] = [];

  constructor(scenario: MediationScenario, roundCount: number, options: MediationGameOptions = {}) {
    const context = `scenario ${formatValue(scenario.name)}`;
    const {
      isLive = false,
      dispute = withErrorContext(context, () => new MediationDispute(scenario, isLive)),
    } = options;
    const social = new SocialDialogueArtifact(dispute, roundCount, isLive);
    super(scenario.name, social.frame);
    this.social = social;
    this.costs = scenario.costs;
    this.individuals = scenario.parties.map(
      (_, party) => new IndividualArgumentationArtifact(social.space, party),
    );
    this.views = scenario.parties.map((partySpec, party): MediationView => {
      const preferences = withErrorContext(context, () => new PartyPreferences(partySpec, dispute.agenda));
      return {
        dialogue: new IndividualDialogueArtifact(social, this.session, party),
        preferences,
        arguments: dispute.arguments
          .filter(({ owner }) => owner === party)
          .sort((left, right) => preferences.scoreArgument(right) - preferences.scoreArgument(left)),
        random: this.randoms[party],
        getStoredArguments: () => this.individuals[party].read(),
      };
    });
  }

  /** The deal reached, if the session ended in one. */
  get deal(): Deal | undefined {
    return this.social.deal;
  }

  view(party: number): MediationView {
    return this.views[party];
  }

  override step(message: MediationMessage): Violation | undefined {
    const { toMove } = this.session;
    const violation = super.step(message);
    if (violation !== undefined) return violation;
    if (message.primitive === "provide-argument") {
      this.revelationCosts.set(message.argument, this.costs.public);
    } else if (isPrivate(message) && message.argument !== undefined) {
      this.individuals[toMove].applyPrivateAct(message.primitive, message.argument);
      if (!this.revelationCosts.has(message.argument))
        this.revelationCosts.set(message.argument, this.costs.mediator);
    }
    const deal = this.social.getInferredDeal();
    if (deal !== this.inferences.at(-1)?.deal) this.inferences.push({ turns: this.session.turns, deal });
    return undefined;
  }

  /** Returns the payoff, which is the no-deal payoff for a party that departed or never joined. */
  payoff(party: number): number {
    const { deal } = this;
    if (deal === undefined || !this.social.isPresent(party)) return this.noDealPayoff(party);
    return this.views[party].preferences.getUtility(deal) - this.computeRevelationCost(party);
  }

  noDealPayoff(party: number): number {
    return this.views[party].preferences.reservation - this.computeRevelationCost(party);
  }

  override dialogue(): TranscriptEntry[] {
    return super.dialogue().flatMap((entry, turn) => {
      const inferredChange = this.inferences.find(({ turns }) => turns === turn + 1);
      if (inferredChange === undefined) return entry;
      const text = inferredChange.deal === undefined ? "none" : formatDeal(inferredChange.deal);
      return [entry, { speaker: "mediator", round: entry.round, primitive: "infer-deal", text }];
    });
  }

  /** Returns the mediator's attack graph, including private arguments, with the grounded labelling. */
  override createDiagram(): ArgumentDiagram | undefined {
    const { dispute, publicArguments } = this.social;
    const knownArguments = [
      ...new Set([...publicArguments, ...this.individuals.flatMap((individual) => individual.read())]),
    ];
    if (knownArguments.length === 0) return undefined;
    const framework = dispute.createFramework(knownArguments);
    const labels = computeGroundedLabels(framework);
    return {
      title: `The mediator's arguments on ${dispute.agenda.topic}, marked by grounded semantics`,
      layout: "graph",
      arguments: knownArguments.map((argument, index) => {
        const source = `${dispute.parties[argument.owner]}${publicArguments.includes(argument) ? "" : ", private"}`;
        return {
          label: `${argument.name} (${source}): ${argument.conclusions.join(", ")}`,
          status: labels[index],
        };
      }),
      attacks: framework.targets.flatMap((targets, from) => targets.map((to) => [from, to] as const)),
    };
  }

  protected override formatMessage(message: MediationMessage): string {
    if (message.primitive === "open-dialog") return `on ${this.social.dispute.agenda.topic}`;
    if (isPrivate(message)) return "in confidence";
    if (message.primitive === "request-argument") {
      return `of ${this.frame.parties[message.proposer]}, for ${formatDeal(message.deal)}`;
    }
    if (message.primitive === "provide-argument" || message.primitive === "retract-argument") {
      const { name, conclusions, inference, beliefs } = message.argument;
      return `${name}: ${conclusions.join(", ")}, by ${inference} from ${beliefs.join("; ")}`;
    }
    return "deal" in message && message.primitive.endsWith("-deal") ? formatDeal(message.deal) : "";
  }

  protected begin(): void {
    this.social.reset();
    this.revelationCosts.clear();
    this.inferences = [];
  }

  private computeRevelationCost(party: number): number {
    let sum = 0;
    for (const [{ owner }, cost] of this.revelationCosts) if (owner === party) sum += cost;
    return sum;
  }
}
