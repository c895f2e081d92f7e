// What one session did to an account. Changes of concurrent sessions apply in any order, and lose nothing.
import type { Obligation, PlainAccount } from "./plain-account.ts";

const PARTY_KEYS = ["own", "theirs"] as const;
const COUNTER_KEYS = [
  "promisesKept",
  "promisesBroken",
  "falseAppeals",
  "threatsKept",
  "threatsBroken",
  "argumentCount",
  "weightedThreatCount",
] as const;

type PartyRecord = PlainAccount["own"];

/** Has the increase of each counter, the reactions that changed, and the new denied desires and `obligations`. */
export interface AccountChange extends PlainAccount {
  /** The promises that a Remember used up. */
  readonly usedObligations: readonly Obligation[];
}

/**
 * Computes the change that leads from the account `before` to the account `after`. Obligations are compared by
 * identity, because a session can use up a promise and then receive an equal one.
 */
export function computeAccountChange(before: PlainAccount, after: PlainAccount): AccountChange {
  const [own, theirs] = PARTY_KEYS.map((key): PartyRecord => {
    const [earlier, later] = [before[key], after[key]];
    const reactions = Object.entries(later.reactions).filter(
      ([kind, reaction]) => earlier.reactions[kind as keyof PartyRecord["reactions"]] !== reaction,
    );
    return {
      ...combineCounters(later, earlier, -1),
      reactions: Object.fromEntries(reactions),
      deniedDesires: later.deniedDesires.filter((name) => !earlier.deniedDesires.includes(name)),
    };
  });
  return {
    own,
    theirs,
    obligations: after.obligations.filter((obligation) => !before.obligations.includes(obligation)),
    usedObligations: before.obligations.filter((obligation) => !after.obligations.includes(obligation)),
  };
}

/** Returns `account` with `change` applied. */
export function applyAccountChange(account: PlainAccount, change: AccountChange): PlainAccount {
  const [own, theirs] = PARTY_KEYS.map(
    (key): PartyRecord => ({
      ...combineCounters(account[key], change[key], 1),
      reactions: { ...account[key].reactions, ...change[key].reactions },
      deniedDesires: [...new Set([...account[key].deniedDesires, ...change[key].deniedDesires])],
    }),
  );
  const obligations = [
    ...removeObligations(account.obligations, change.usedObligations),
    ...change.obligations,
  ];
  return { own, theirs, obligations };
}

function combineCounters(
  first: PartyRecord,
  second: PartyRecord,
  sign: 1 | -1,
): Pick<PartyRecord, (typeof COUNTER_KEYS)[number]> {
  return Object.fromEntries(COUNTER_KEYS.map((key) => [key, first[key] + sign * second[key]])) as Record<
    (typeof COUNTER_KEYS)[number],
    number
  >;
}

/** Removes, for each of `removed`, the oldest equal entry of `obligations`, if there is one. */
function removeObligations(obligations: readonly Obligation[], removed: readonly Obligation[]): Obligation[] {
  const remaining = [...obligations];
  for (const { debtor, kind, about } of removed) {
    const index = remaining.findIndex(
      (other) => other.debtor === debtor && other.kind === kind && other.about === about,
    );
    if (index >= 0) remaining.splice(index, 1);
  }
  return remaining;
}
