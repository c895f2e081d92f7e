/** One human-readable line of a session transcript. */
export interface TranscriptEntry {
  /** The sender's index in `frame.parties`. Absent for a judge, a mediator or an event. */
  readonly party?: number;
  readonly speaker: string;
  readonly round: number;
  /** In a session of several negotiations, the day of this one. */
  readonly day?: number;
  readonly primitive: string;
  /** The formatted message content. */
  readonly text: string;
}

/** The arguments of a session and their attack relation. */
export interface ArgumentDiagram {
  readonly title: string;
  /** In a tree, each non-root argument attacks an earlier argument. */
  readonly layout: "tree" | "graph";
  readonly arguments: readonly { readonly label: string; readonly status: "in" | "out" | "undecided" }[];
  /** Pairs of indices into `arguments`. */
  readonly attacks: readonly (readonly [attacker: number, attacked: number])[];
}
