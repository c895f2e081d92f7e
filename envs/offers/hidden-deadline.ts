import { OffersView } from "../../src/negotiators/offers-view.ts";

/** The deadline that a view reports in place of a hidden one. */
const NOMINAL_ROUNDS = 40;
/** The view's clock stops here, before any endgame. */
export const LAST_VISIBLE_ROUND = 36;
/** The default deadline of a live session of a policy that was trained with a hidden deadline. It only bounds resources. */
export const OPEN_ENDED_ROUNDS = 1000;

/**
 * The view of a session whose deadline the agent's operator set. Elsewhere a hidden deadline stands for a counterpart
 * who goes silent, which no agent can foresee.
 */
export class OperatorDeadlineView extends OffersView {}

/** Has the fields of a view and a clock of its own, and forwards all other members. A `Proxy` is much slower. */
class HiddenDeadlineView {
  readonly #view: OffersView;

  constructor(view: OffersView) {
    this.#view = view;
    Object.assign(this, view, { rounds: NOMINAL_ROUNDS });
  }

  get round(): number {
    return Math.min(this.#view.round, LAST_VISIBLE_ROUND);
  }

  get turnsLeft(): number {
    return NOMINAL_ROUNDS - this.round + 1;
  }

  get time(): number {
    return this.round / (NOMINAL_ROUNDS + 1);
  }

  static {
    for (const key of Object.getOwnPropertyNames(OffersView.prototype) as (keyof OffersView)[]) {
      if (key in HiddenDeadlineView.prototype) continue;
      const isGetter = Object.getOwnPropertyDescriptor(OffersView.prototype, key)?.get !== undefined;
      const getMember = function (this: HiddenDeadlineView): unknown {
        return this.#view[key];
      };
      const callMethod = function (this: HiddenDeadlineView, ...args: unknown[]): unknown {
        return (this.#view[key] as (...args: unknown[]) => unknown)(...args);
      };
      Object.defineProperty(
        HiddenDeadlineView.prototype,
        key,
        isGetter ? { get: getMember } : { value: callMethod },
      );
    }
  }
}

/** Returns a view like `view`, but whose `rounds`, `round`, `turnsLeft` and `time` are the same under every deadline. */
export function hideDeadline(view: OffersView): OffersView {
  return new HiddenDeadlineView(view) as unknown as OffersView;
}
