// The components that a policy plays `offers` with. Each must depend only on its arguments and on the session so far.
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import type { NegotiationObject } from "../../../src/outcomes/attribute.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { Feature } from "../../core/plugins/features.ts";
import type { BaseComponent } from "../../core/plugins/registry.ts";

/** What an observation or an action set gets beside the view. */
export interface ComponentContext {
  /** Returns the other side's utility of `outcome`, from 0 to 1, as the selected opponent model estimates it. */
  estimate(outcome: Outcome): number;
}

export interface ObservationComponent extends BaseComponent<"observation"> {
  /** The observation that `features` are appended to, such as `default` or `window`. @defaultValue none */
  readonly base?: string;
  readonly features: readonly Feature[];
  /** Returns one number for each feature. Called at each decision, and after the session has ended. */
  observe(view: OffersView, context: ComponentContext): readonly number[];
}

/**
 * What the agent does until its next decision. With `target`, it offers outcomes of at least that utility. With `offer`,
 * it repeats that outcome. It accepts an offer that is at least as good, and never goes below its reservation value.
 */
export type Tactic = { readonly target: number } | { readonly offer: Outcome | NegotiationObject };

/** One side's state in an action set. */
export interface ActionSetInstance {
  /** Clears the state of the previous session. Without it, each session gets a new instance. */
  reset?(): void;
  /** Returns the tactic for `action`, or `undefined` if the learner must choose another action in this turn. */
  choose(action: number): Tactic | undefined;
  /** Returns whether `action` is legal now. At least one must be. @defaultValue all are */
  isLegal?(action: number): boolean;
  /** Returns one number for each of the action set's `features`. */
  observe?(): readonly number[];
}

export interface ActionSetComponent extends BaseComponent<"actions"> {
  /** A label for each action. Without `labels`, an action is a number from 0 to 1. */
  readonly labels?: readonly string[];
  /** Whether the actions `accept` and `reject` follow `labels`. @defaultValue true with `labels` */
  readonly closingActions?: boolean;
  /** Appended to the observation, to show the instance's state. */
  readonly features?: readonly Feature[];
  /** The default of `--observation`. */
  readonly observation?: string;
  /** The default of `--schedule`. */
  readonly schedule?: string;
  create(view: OffersView, context: ComponentContext): ActionSetInstance;
}

/** One side's estimate of the other's utility function. */
export interface OpponentModelInstance {
  /** Clears the state of the previous session. Without it, each session gets a new instance. */
  reset?(): void;
  /** Called once for each offer received, in order, before the next estimate. */
  observe(offer: Outcome): void;
  /** Returns a number from 0 to 1. */
  estimate(outcome: Outcome): number;
}

export interface OpponentModelComponent extends BaseComponent<"opponentModel"> {
  create(view: OffersView): OpponentModelInstance;
}

export type OffersComponent = ObservationComponent | ActionSetComponent | OpponentModelComponent;
