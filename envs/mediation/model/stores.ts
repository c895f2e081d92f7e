import { InputError } from "../../../src/errors.ts";
import type { Deal } from "./agenda.ts";
import type { MediationArgument } from "./dispute.ts";

/** The mediator's user id. A party's user id is its index. */
export const MEDIATOR = -1;

export class AccessDeniedError extends InputError {
  override readonly name = "AccessDeniedError";
}

/** Each field is a mask of users: bit 0 is the mediator, and bit p + 1 is party p. */
interface Permissions {
  readonly read: number;
  readonly write: number;
  readonly remove: number;
}

const getUserBit = (user: number): number => 1 << (user + 1);

export class Store<Item> {
  readonly name: string;
  /** Incremented on every change, so that cached results can be invalidated. */
  revision = 0;
  readonly #permissions: Permissions;
  #items: Item[] = [];

  constructor(name: string, permissions: Permissions) {
    this.name = name;
    this.#permissions = permissions;
  }

  /** Returns the items, oldest first. @throws {AccessDeniedError} If `user` lacks read permission. */
  read(user: number): readonly Item[] {
    this.#assertAccess("read", this.#permissions.read, user);
    return this.#items;
  }

  write(user: number, item: Item): void {
    this.#assertAccess("write to", this.#permissions.write, user);
    this.#items.push(item);
    this.revision++;
  }

  remove(user: number, item: Item): void {
    this.#assertAccess("remove from", this.#permissions.remove, user);
    this.#items = this.#items.filter((other) => other !== item);
    this.revision++;
  }

  /** Empties the store for a new dialogue, without a permission check. */
  clear(): void {
    if (this.#items.length > 0) this.#items = [];
    this.revision++;
  }

  #assertAccess(operation: string, allowedMask: number, user: number): void {
    if ((allowedMask & getUserBit(user)) !== 0) return;
    throw new AccessDeniedError(
      `${user === MEDIATOR ? "the mediator" : `party ${user}`} may not ${operation} ${this.name}`,
    );
  }
}

/** A party and the deal that it answered or was asked to justify. */
export interface PartyDeal {
  readonly party: number;
  readonly deal: Deal;
}

/** The 3n + 3 stores of a dialogue among n parties, with the permissions of the paper's section 8.4.3. */
export class TupleSpace {
  readonly privateArguments: readonly Store<MediationArgument>[];
  readonly publicArguments: readonly Store<MediationArgument>[];
  readonly proposedDeals: readonly Store<Deal>[];
  readonly acceptedDeals: Store<PartyDeal>;
  readonly rejectedDeals: Store<PartyDeal>;
  readonly inferredDeals: Store<Deal>;
  readonly stores: readonly Store<unknown>[];

  constructor(partyCount: number) {
    const allUsersMask = 2 ** (partyCount + 1) - 1;
    const mediatorBit = getUserBit(MEDIATOR);
    const createPartyStores = <Item>(namePrefix: string, readerMask: number): Store<Item>[] =>
      Array.from({ length: partyCount }, (_, party) => {
        const ownerBit = getUserBit(party);
        return new Store(`${namePrefix}${party}`, {
          read: readerMask | ownerBit,
          write: ownerBit,
          remove: ownerBit,
        });
      });
    const appendOnly = { read: allUsersMask, write: allUsersMask - mediatorBit, remove: 0 };
    this.privateArguments = createPartyStores("P", mediatorBit);
    this.publicArguments = createPartyStores("U", allUsersMask);
    this.proposedDeals = createPartyStores("D", allUsersMask);
    this.acceptedDeals = new Store("AD", appendOnly);
    this.rejectedDeals = new Store("RD", appendOnly);
    this.inferredDeals = new Store("ID", { read: allUsersMask, write: mediatorBit, remove: mediatorBit });
    this.stores = [
      ...this.privateArguments,
      ...this.publicArguments,
      ...this.proposedDeals,
      this.acceptedDeals,
      this.rejectedDeals,
      this.inferredDeals,
    ];
  }
}
