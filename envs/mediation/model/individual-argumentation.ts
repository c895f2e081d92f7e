import type { MediationArgument } from "./dispute.ts";
import type { PrivateAct } from "./locutions.ts";
import type { Store, TupleSpace } from "./stores.ts";

/** A party's access to its private store, which only that party and the mediator can read. */
export class IndividualArgumentationArtifact {
  readonly #party: number;
  readonly #store: Store<MediationArgument>;

  constructor(space: TupleSpace, party: number) {
    this.#party = party;
    this.#store = space.privateArguments[party];
  }

  read(): readonly MediationArgument[] {
    return this.#store.read(this.#party);
  }

  /** Applies a validated private act. The protocol engine cannot, because the log omits `argument`. */
  applyPrivateAct(primitive: PrivateAct["primitive"], argument: MediationArgument): void {
    if (primitive === "store-argument") this.#store.write(this.#party, argument);
    else this.#store.remove(this.#party, argument);
  }
}
