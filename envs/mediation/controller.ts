import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import { ACTIONS, createActionMessages } from "./actions.ts";
import { computeAspiration, findBestClosingDeal, WAIT } from "./model/deal-tactics.ts";
import type { MediationMessage } from "./model/locutions.ts";
import type { MediationView } from "./model/view.ts";

const LABELS = ACTIONS.map(({ label }) => label);
const FALLBACK_ACTIONS = ["enter", "support", "propose compromise", "wait"].map((label) =>
  LABELS.indexOf(label),
);
const ACCEPT = LABELS.indexOf("accept");

export class MediationController implements ActionController<MediationMessage> {
  private readonly view: MediationView;
  private readonly computeFeatures: () => number[];
  private cachedMessages: readonly (MediationMessage | undefined)[] = [];
  /** The turn for which `cachedMessages` was computed. */
  private cachedTurn = -1;
  private selectedAction = 0;

  constructor(view: MediationView, computeFeatures: MediationController["computeFeatures"]) {
    this.computeFeatures = computeFeatures;
    this.view = view;
  }

  reset(): void {
    this.cachedTurn = -1;
  }

  observe(): Observation {
    return {
      features: this.computeFeatures(),
      mask: this.getActionMessages().map((move) => move !== undefined),
    };
  }

  choose(action: number): void {
    this.selectedAction = action;
  }

  /** Returns true once the party has departed and has no more decisions. The others may continue. */
  holds(): boolean {
    return this.view.dialogue.hasDeparted(this.view.dialogue.party);
  }

  message(): MediationMessage {
    return (this.holds() ? undefined : this.getActionMessages()[this.selectedAction]) ?? WAIT;
  }

  fallback(): number {
    const { view } = this;
    const cachedMessages = this.getActionMessages();
    const minGain = view.dialogue.roundsLeft === 0 ? 0 : computeAspiration(view, 0);
    if (cachedMessages[ACCEPT] !== undefined && findBestClosingDeal(view, minGain) !== undefined)
      return ACCEPT;
    return FALLBACK_ACTIONS.find((action) => cachedMessages[action] !== undefined) ?? 0;
  }

  getMaskReason(action: number): string | undefined {
    const { dialogue } = this.view;
    if (this.getActionMessages()[action] !== undefined) return undefined;
    if (dialogue.hasEnded) return "the dialogue has ended";
    return dialogue.isOpen && dialogue.isPresent(dialogue.party)
      ? ACTIONS[action].maskReason
      : "the party is not in an open dialogue";
  }

  private getActionMessages(): readonly (MediationMessage | undefined)[] {
    if (this.cachedTurn !== this.view.dialogue.turnCount) {
      this.cachedMessages = createActionMessages(this.view);
      this.cachedTurn = this.view.dialogue.turnCount;
    }
    return this.cachedMessages;
  }
}
