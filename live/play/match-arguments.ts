import type { PersuasionGame } from "../../envs/persuasion/game.ts";
import type { PersuasionMessage } from "../../envs/persuasion/model/messages.ts";
import type { Relationship } from "../../envs/persuasion/model/relationship.ts";
import type { PersuasionView } from "../../envs/persuasion/model/view.ts";
import { InputError } from "../../src/errors.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import {
  type ArgumentKind,
  isAppeal,
  isArgument,
  isThreat,
  type PersuasionArgument,
  REACTIONS,
  type Reaction,
} from "../../src/persuasion/arguments.ts";
import { formatArgument, REACTION_TEXTS } from "../../src/persuasion/sentences.ts";
import type { OffersMessage } from "../../src/protocol/alternating-offers.ts";
import { formatDifference } from "./briefing.ts";

/** An argument that the human player could make. */
export interface ArgumentOption {
  readonly argument: PersuasionArgument;
  /** The argument's sentence, with what it would cost. */
  readonly label: string;
}

/** What the human player adds to a move. */
export interface Remarks {
  readonly reaction?: Reaction;
  readonly argument?: PersuasionArgument;
}

/** The arguments of a match of `persuasion`, as the human player sees them. */
export class MatchArguments {
  /** Every argument that the player's traits and beliefs allow. A CompareO also needs an offer that beats its terms. */
  readonly options: readonly ArgumentOption[];
  private readonly view: PersuasionView;
  private readonly relationship: Relationship;

  /** @param allowedThreats The threats that the agent may make. The player may make any. */
  constructor(game: PersuasionGame, humanSide: number, allowedThreats: readonly string[]) {
    this.view = game.view(humanSide);
    [this.relationship] = this.view.relationships;
    this.relationship.restrictThreats(undefined);
    game.view(this.relationship.party).relationships[0].restrictThreats(allowedThreats);
    this.options = this.listOptions();
  }

  /** The reactions that can answer the agent's last message. Empty unless that was an argument. */
  get reactions(): Reaction[] {
    const argument = this.view.pendingArgument?.argument;
    return REACTIONS.filter(
      (reaction) => argument && (reaction !== "denies" || isAppeal(argument.primitive)),
    );
  }

  /** Returns `move` with a reaction and, if it is a counter-offer, an argument. */
  addRemarks(move: OffersMessage, { reaction, argument }: Remarks): OffersMessage {
    if (argument !== undefined && move.primitive !== "ModifReq")
      throw new InputError(
        `an argument goes with a counter-offer, not with ${move.primitive === "Propose" ? "the first offer" : move.primitive}`,
      );
    return { ...move, ...argument, ...(reaction && { reaction }) } as OffersMessage;
  }

  /** Formats the reaction and the argument of a logged message. Empty if it has neither. */
  formatRemarks(logged: OffersMessage): string {
    const message = logged as PersuasionMessage;
    const { reaction } = message;
    return [reaction && REACTION_TEXTS[reaction], isArgument(message) && formatArgument(message)]
      .filter(Boolean)
      .join(" ");
  }

  /** Formats what the player wants beside the deal. */
  formatDesires(): string | undefined {
    const desires = this.view.profile.desires.map(
      ({ name, worth }) => `${name} (${this.formatAmount(worth)})`,
    );
    return desires.length === 0 ? undefined : `Beside the deal, you value ${desires.join(", ")}.`;
  }

  /** Formats the commitments that bind once the match has ended, one for each line. */
  formatObligations(agentSide: string): string[] {
    const { sentArguments, receivedArguments } = this.relationship;
    const isDeal = this.view.ending === "deal";
    const formatBinding = (subject: string, sent: readonly PersuasionArgument[]): string[] =>
      sent
        .filter(({ primitive }) => (isDeal ? primitive === "Promise" : isThreat(primitive)))
        .map((argument) => `${subject} said: "${formatArgument(argument)}" The payoffs count that as done.`);
    return [...formatBinding("You", sentArguments), ...formatBinding(agentSide, receivedArguments)];
  }

  private listOptions(): ArgumentOption[] {
    const { profile, space, index } = this.view;
    const createArguments = (primitive: ArgumentKind, names: readonly string[]): PersuasionArgument[] =>
      names.map((about) => ({ primitive, about }));
    const [promises, threats] = [profile.promises, profile.threats].map((actions) =>
      actions.map(({ name }) => name),
    );
    const candidates: PersuasionArgument[] = [
      ...createArguments("Promise", promises),
      ...createArguments("CompareD", profile.appeals),
      ...profile.offered.map((terms) => ({
        primitive: "CompareO" as const,
        other: space.parseOutcome(terms),
      })),
      ...createArguments("ThreatForbid", threats),
      ...createArguments("ThreatDo", threats),
    ];
    const worstOutcome = index.outcomeAt(index.size - 1);
    return candidates
      .filter((argument) => this.isLegal(argument, worstOutcome))
      .map((argument) => {
        const costText = isAppeal(argument.primitive)
          ? ""
          : ` (costs you ${this.formatAmount(this.relationship.getCost(argument))})`;
        return { argument, label: formatArgument(argument) + costText };
      });
  }

  private isLegal(argument: PersuasionArgument, offer: Outcome): boolean {
    try {
      this.relationship.validateSentArgument(argument, offer);
      return true;
    } catch (error) {
      if (error instanceof InputError) return false;
      throw error;
    }
  }

  private formatAmount(utility: number): string {
    return formatDifference(this.view.preferences, utility, 0);
  }
}
