import type { Codec } from "../../../envs/core/codec.ts";
import { Game } from "../../../envs/core/game.ts";
import { Discrete, MultiDiscrete } from "../../../envs/core/spaces.ts";
import type { NegotiatorFactory } from "../../../src/negotiators/negotiator.ts";
import { isPrimitiveAllowed } from "../../../src/protocol/engine.ts";
import { compileFrame, type Message } from "../../../src/protocol/frame.ts";
import type { Random } from "../../../src/random.ts";

const PRIMITIVES = ["Move", "Second", "Veto"];

export interface CommitteeView {
  readonly random: Random;
  allows(primitive: string): boolean;
}

/** Three parties. A motion passes when both others second it, and pays party p (p + 1) / 4. No deal pays 0.125. */
export class Committee extends Game<CommitteeView, Message> {
  private readonly views = this.randoms.map((random) => ({
    random,
    allows: (primitive: string) => isPrimitiveAllowed(this.frame, this.session, primitive),
  }));

  constructor(rounds = 3) {
    const protocol = {
      open: "Move moved",
      moved: "Move moved | Second seconded | Veto walkaway",
      seconded: "Move moved | Second deal | Veto walkaway",
    };
    const parties = ["ann", "bob", "cy"];
    super(
      "committee",
      compileFrame({ name: "motions", primitives: PRIMITIVES, protocol, object: null, parties, rounds }),
    );
  }

  view = (party: number) => this.views[party];
  payoff = (party: number) => (this.session.ending === "deal" ? (party + 1) / 4 : 0.125);
  noDealPayoff = () => 0.125;
  protected begin(): void {}
}

export const COMMITTEE_CODEC: Codec<CommitteeView, Message> = {
  settings: { observation: "default", schedule: "every-round", sides: [] },
  observationSpace: new MultiDiscrete([new Discrete("motion", ["none", "tabled"])]),
  actionSpace: new Discrete("action", PRIMITIVES),
  attach(view) {
    let selectedAction = 0;
    return {
      reset() {},
      observe: () => ({ features: [Number(view.allows("Second"))], mask: PRIMITIVES.map(view.allows) }),
      choose(action) {
        selectedAction = action;
      },
      holds: () => false,
      message: () => ({ primitive: PRIMITIVES[selectedAction] }),
      fallback: () => 0,
    };
  },
};

/** Creates a negotiator that sends Move when opening, and otherwise a random element of `answers`. */
export function createVoter(...answers: string[]): NegotiatorFactory<CommitteeView, Message> {
  return {
    name: answers.join(" or "),
    create: (view) => ({
      respond: () => ({ primitive: view.allows("Second") ? view.random.pick(answers) : "Move" }),
    }),
  };
}
