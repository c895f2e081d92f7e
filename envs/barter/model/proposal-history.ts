import type { BeliefBase, Items } from "./items.ts";
import type { CandidateProposal, GoalSupport } from "./proposal-generation.ts";

/** A binary trie of offered sets, which branches on whether a set contains `item`. No set has a lower item left. */
export interface OfferTree {
  /** `END` for the set with no further item. */
  readonly item: number;
  withheld: OfferTree | undefined;
  offered: OfferTree | undefined;
}

/** A sentinel greater than every item index. */
const END_OF_SET = 2 ** 16;

/** The proposals that an agent has sent, and the items that it has stated in each role. */
export class ProposalHistory {
  /** The agent's resources, cheapest first. */
  readonly sortedResources: Items;
  readonly asked: BeliefBase;
  readonly offered: BeliefBase;
  readonly used: BeliefBase;
  /** The number of proposals sent. Each proposal states the agent's goals. */
  length = 0;
  private readonly trees = new Map<Items, OfferTree>();

  constructor(sortedResources: Items, itemCount: number) {
    this.sortedResources = sortedResources;
    this.asked = new Uint8Array(itemCount);
    this.offered = new Uint8Array(itemCount);
    this.used = new Uint8Array(itemCount);
  }

  clear(): void {
    this.asked.fill(0);
    this.offered.fill(0);
    this.used.fill(0);
    this.length = 0;
    this.trees.clear();
  }

  /** Returns the offered sets already sent with this support. */
  getSentOffers({ kernel }: GoalSupport): OfferTree | undefined {
    return this.trees.get(kernel);
  }

  has({ support, offers }: CandidateProposal): boolean {
    let tree = this.getSentOffers(support);
    for (let index = 0; ; index++) {
      const item = index < offers.length ? offers[index] : END_OF_SET;
      while (tree !== undefined && tree.item < item) tree = tree.withheld;
      if (tree?.item !== item) return false;
      if (item === END_OF_SET) return true;
      tree = tree.offered;
    }
  }

  add({ support, offers }: CandidateProposal): void {
    for (const item of support.asks) this.asked[item] = 1;
    for (const item of support.uses) this.used[item] = 1;
    for (const item of offers) this.offered[item] = 1;
    this.length++;
    this.trees.set(support.kernel, insertOffers(this.getSentOffers(support), offers, 0));
  }
}

/** Inserts the set `offers.slice(startIndex)` into `tree`, and returns the new root. */
function insertOffers(tree: OfferTree | undefined, offers: Items, startIndex: number): OfferTree {
  const item = startIndex < offers.length ? offers[startIndex] : END_OF_SET;
  const root = tree === undefined || item < tree.item ? { item, withheld: tree, offered: undefined } : tree;
  if (root.item < item) root.withheld = insertOffers(root.withheld, offers, startIndex);
  else if (item !== END_OF_SET) root.offered = insertOffers(root.offered, offers, startIndex + 1);
  return root;
}
