import type { ActionController } from "../core/codec.ts";
import type { Observation } from "../core/env.ts";
import type { SplitActionSet } from "./actions.ts";
import { ACCEPT, formatItems, type SplitMessage } from "./model/moves.ts";
import type { SplitView } from "./model/view.ts";
import type { ObservationEncoder } from "./observations.ts";

/** The points that a policy demands, and the minimum that it accepts, in an unvisited state. */
const FALLBACK_POINTS = 7;

/** One action is one move, so the controller holds no action between turns. */
export class SplitController implements ActionController<SplitMessage> {
  private readonly view: SplitView;
  private readonly writeFeatures: () => void;
  private readonly actions: SplitActionSet;
  private readonly masks: SplitActionSet["masks"];
  private readonly acceptAction: number;
  private readonly buffer: { readonly features: number[]; mask: readonly boolean[] };
  private action = 0;

  constructor(view: SplitView, encoder: ObservationEncoder, actions: SplitActionSet) {
    this.view = view;
    this.actions = actions;
    this.masks = actions.masks;
    this.acceptAction = actions.labels.length - 1;
    this.buffer = { features: [...new Uint8Array(encoder.space.length)], mask: actions.masks.ended };
    this.writeFeatures = encoder.createWriter(view, this.buffer.features);
  }

  reset(): void {}

  observe(): Observation {
    const { features, mask } = this.observeInPlace();
    return { features: features.slice(), mask };
  }

  observeInPlace(): Observation {
    const { buffer } = this;
    this.writeFeatures();
    buffer.mask = this.getMask();
    return buffer;
  }

  choose(action: number): void {
    this.action = action;
  }

  holds(): boolean {
    return false;
  }

  message(): SplitMessage {
    return this.action === this.acceptAction ? ACCEPT : this.actions.createOffer(this.view, this.action);
  }

  fallback(): number {
    const { view } = this;
    const { offer } = view;
    const shouldAccept =
      offer !== undefined && (view.movesLeft === 1 || view.computeReceivedPoints(offer) >= FALLBACK_POINTS);
    return shouldAccept ? this.acceptAction : this.actions.findDemandAction(view, FALLBACK_POINTS);
  }

  getMaskReason(action: number): string | undefined {
    if (this.getMask()[action]) return undefined;
    if (this.view.session.ending !== undefined) return "the negotiation has ended";
    if (action === this.acceptAction) return "there is no offer to accept";
    return `the pool holds only ${formatItems(this.view.valuation.pool.counts)}`;
  }

  private getMask(): readonly boolean[] {
    const { session, valuation } = this.view;
    if (session.ending !== undefined) return this.masks.ended;
    return (session.turns === 0 ? this.masks.opening : this.masks.answering)[valuation.pool.id];
  }
}
