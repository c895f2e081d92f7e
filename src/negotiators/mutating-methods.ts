const COLLECTION_METHODS = ["add", "set", "delete", "clear", "getOrInsert", "getOrInsertComputed"];

/**
 * By class name, the methods reachable from a view that change the game's state. A `Membrane` rejects them.
 * Methods that only fill a cache are not listed. `Object.apply` is a frame's.
 */
export const MUTATING_METHODS: Readonly<Record<string, readonly string[]>> = {
  Map: COLLECTION_METHODS,
  Set: COLLECTION_METHODS,
  WeakMap: COLLECTION_METHODS,
  WeakSet: COLLECTION_METHODS,
  Object: ["apply"],
  Random: ["reseed"],
  OffersView: ["reset"],
  OfferHistory: ["reset", "updateSummary"],
  OfferIndex: ["countBuckets", "buildOutcome", "loadOutcome"],
  OutcomeSet: ["add", "clear", "grow"],
  OutcomeBuilder: ["setLevel", "copyAttribute", "copyOutcome", "randomise"],
  Budget: ["consumeSteps", "reset"],
  SupportFinder: [
    "findSupports",
    "findJointSupports",
    "computeProduct",
    "computeSupports",
    "insertIfMinimal",
  ],
  Society: ["collectSubordinates"],
  Thread: ["appendIllocution", "reset", "addCommitment"],
  PersuasionView: ["reset"],
  Exchange: ["reset", "applyMessage"],
  Relationship: ["reset", "restrictThreats"],
  PlanExecutor: ["reset", "recordResult"],
  ServiceContext: ["reset"],
  Ledger: [
    "clear",
    "getOrCreateAccount",
    "removeDebt",
    "recordArgument",
    "applyArgument",
    "recordPromises",
    "recordReaction",
  ],
  MarketState: [
    "reset",
    "applyMessage",
    "applyReply",
    "applyOffer",
    "endNegotiation",
    "recordDeal",
    "recordArgument",
    "applySettlement",
  ],
};
