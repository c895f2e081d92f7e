import type { ArgumentKind } from "../../src/persuasion/arguments.ts";

export const DECISION_TYPES = ["bargaining", "arguing", "answering"] as const;
export type DecisionType = (typeof DECISION_TYPES)[number];

/** The action indices: those of `offers`, then the answers, silence and the arguments. `accept` is also an answer. */
export class ActionLayout {
  readonly labels: readonly string[];
  readonly emptyMask: readonly boolean[];
  readonly argumentKinds: readonly ArgumentKind[];
  readonly accept: number;
  readonly believe: number;
  readonly doubt: number;
  readonly sayNothing: number;
  readonly firstArgument: number;

  constructor(offersLabels: readonly string[], argumentKinds: readonly ArgumentKind[]) {
    this.labels = [...offersLabels, "believe", "doubt", "say nothing", ...argumentKinds];
    this.emptyMask = this.labels.map(() => false);
    this.argumentKinds = argumentKinds;
    this.accept = offersLabels.indexOf("accept");
    this.believe = offersLabels.length;
    this.doubt = this.believe + 1;
    this.sayNothing = this.doubt + 1;
    this.firstArgument = this.sayNothing + 1;
  }

  getDecisionType(action: number): DecisionType {
    return action < this.believe ? "bargaining" : action < this.sayNothing ? "answering" : "arguing";
  }
}
