// An offer chosen attribute by attribute, after Higa et al. (2023) and Renting et al. (2024).
import { getOrCompute } from "../../../src/cache.ts";
import type { OffersView } from "../../../src/negotiators/offers-view.ts";
import { getMinUtility } from "../../../src/negotiators/tactics.ts";
import type { OfferIndex } from "../../../src/offer-search/offer-index.ts";
import { OutcomeBuilder } from "../../../src/outcomes/outcome-builder.ts";
import { getUtilityScale } from "../observations.ts";
import { clampToUnit } from "../observations-window.ts";
import type { ActionSetComponent, ActionSetInstance, Tactic } from "./types.ts";

/** The number of actions. An attribute with more values is split into this many groups, recursively. */
const SLOT_COUNT = 6;
/** A binned attribute offers this many evenly spaced levels. */
const MAX_NUMERIC_LEVEL_COUNT = SLOT_COUNT ** 2;
/** The level that stands for the value in the agent's best outcome. */
const BEST_LEVEL = -1;

const SLOT_LABELS = ["best", "2nd best", "3rd best", "4th best", "5th best", "6th best"];
const FEATURE_NAMES = [
  "first choice of the turn",
  "fraction of attributes chosen",
  "utility of the offer so far",
  "concession so far",
  "weight of the attribute",
  "weight of the attributes left",
  ...SLOT_LABELS.flatMap((label) => [
    `${label} value: cost`,
    `${label} value: fraction of their offers`,
    `${label} value: in their last offer`,
    `${label} value: in own last offer`,
  ]),
];

interface RankedValue {
  readonly level: number;
  readonly cell: number;
  /** The utility lost by putting this value into the agent's best outcome. */
  readonly cost: number;
}

interface RankedAttribute {
  readonly index: number;
  /** By ascending cost, starting with the value of the agent's best outcome. */
  readonly values: readonly RankedValue[];
  /** The highest cost. */
  readonly weight: number;
}

const attributesByIndex = new WeakMap<OfferIndex, readonly RankedAttribute[]>();

/** Lists the attributes by ascending weight, so that the cheap concessions are known before the dear ones are chosen. */
function rankAttributes({ space, index, utility }: OffersView): RankedAttribute[] {
  const best = index.outcomeAt(0);
  const builder = new OutcomeBuilder(space);
  builder.copyOutcome(best);
  const attributes = space.axes.map(({ levelCount, isBinned }, attribute) => {
    const count = isBinned ? Math.min(levelCount, MAX_NUMERIC_LEVEL_COUNT - 1) : levelCount;
    const values: RankedValue[] = [{ level: BEST_LEVEL, cell: best.cells[attribute], cost: 0 }];
    for (let i = 0; i < count; i++) {
      // An optional attribute's last two levels are its highest value and its absence.
      const level =
        i >= count - 2 ? levelCount - count + i : Math.round((i * (levelCount - 1)) / (count - 1));
      builder.setLevel(attribute, level);
      if (builder.codes[attribute] === best.codes[attribute]) continue;
      const cost = Math.max(0, index.best - utility.of(builder));
      values.push({ level, cell: builder.cells[attribute], cost });
    }
    builder.copyAttribute(attribute, best);
    values.sort((a, b) => a.cost - b.cost);
    return { index: attribute, values, weight: values[values.length - 1].cost };
  });
  const openAttributes = attributes.filter(({ values }) => values.length > 1);
  return (openAttributes.length > 0 ? openAttributes : attributes).sort((a, b) => a.weight - b.weight);
}

/**
 * Builds an offer from the agent's best outcome, by one attribute at a time. A value is legal if the offer so far
 * still meets the reservation value with it, so the first slot always is.
 */
class OfferComposer implements ActionSetInstance {
  private readonly view: OffersView;
  private readonly attributes: readonly RankedAttribute[];
  private readonly draft: OutcomeBuilder;
  /** By cell: the number of offers received that had the value. */
  private readonly receivedCounts: Float64Array;
  private countedOfferCount = 0;
  /** The index in `attributes` of the open attribute, and the range of its values that is still open. */
  private position = 0;
  private from = 0;
  private to = 0;

  constructor(view: OffersView) {
    this.view = view;
    this.attributes = getOrCompute(attributesByIndex, view.index, () => rankAttributes(view));
    this.draft = new OutcomeBuilder(view.space);
    this.receivedCounts = new Float64Array(view.space.cellCount);
    this.openAttribute(0);
  }

  reset(): void {
    this.receivedCounts.fill(0);
    this.countedOfferCount = 0;
    this.openAttribute(0);
  }

  isLegal(slot: number): boolean {
    if (slot === 0) return true;
    const start = this.getSlotStart(slot);
    if (start >= this.to) return false;
    this.setValue(start);
    const isAcceptable = this.view.utility.of(this.draft) >= getMinUtility(this.view);
    this.setValue(this.from);
    return isAcceptable;
  }

  choose(slot: number): Tactic | undefined {
    [this.from, this.to] = [this.getSlotStart(slot), this.getSlotStart(slot + 1)];
    this.setValue(this.from);
    if (this.to - this.from > 1) return undefined;
    const offer = this.position + 1 === this.attributes.length ? this.draft.buildOutcome() : undefined;
    this.openAttribute(offer === undefined ? this.position + 1 : 0);
    return offer && { offer };
  }

  observe(): number[] {
    const { view, attributes, position, receivedCounts } = this;
    const { received, sent } = view;
    const { zero, unit } = getUtilityScale(view);
    const { index, values, weight } = attributes[position];
    while (this.countedOfferCount < received.count)
      for (const cell of received.offerAt(this.countedOfferCount++).cells) receivedCounts[cell]++;
    const theirCell = received.last?.cells[index];
    const ownCell = sent.last?.cells[index];
    const draftUtility = view.utility.of(this.draft);
    let remainingWeight = 0;
    for (let i = position + 1; i < attributes.length; i++) remainingWeight += attributes[i].weight;
    const features = [
      Number(position === 0 && this.to - this.from === values.length),
      position / attributes.length,
      clampToUnit((draftUtility - zero) / unit),
      encodeCost((view.index.best - draftUtility) / unit),
      encodeCost(weight / unit),
      clampToUnit(remainingWeight / unit),
    ];
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const start = this.getSlotStart(slot);
      const end = this.getSlotStart(slot + 1);
      let receivedCount = 0;
      let hasTheirValue = 0;
      let hasOwnValue = 0;
      for (let i = start; i < end; i++) {
        const { cell } = values[i];
        if (i === start || cell !== values[i - 1].cell) receivedCount += receivedCounts[cell];
        if (cell === theirCell) hasTheirValue = 1;
        if (cell === ownCell) hasOwnValue = 1;
      }
      features.push(
        start < end ? encodeCost(values[start].cost / unit) : 1,
        clampToUnit(receivedCount / (this.countedOfferCount || 1)),
        hasTheirValue,
        hasOwnValue,
      );
    }
    return features;
  }

  /** Returns the index of the first value of `slot`. A slot past the last value is empty. */
  private getSlotStart(slot: number): number {
    const { from, to } = this;
    return Math.min(to, from + Math.max(slot, Math.floor((slot * (to - from)) / SLOT_COUNT)));
  }

  private openAttribute(position: number): void {
    if (position === 0) this.draft.copyOutcome(this.view.index.outcomeAt(0));
    this.position = position;
    this.from = 0;
    this.to = this.attributes[position].values.length;
  }

  private setValue(valueIndex: number): void {
    const { index, values } = this.attributes[this.position];
    const { level } = values[valueIndex];
    if (level === BEST_LEVEL) this.draft.copyAttribute(index, this.view.index.outcomeAt(0));
    else this.draft.setLevel(index, level);
  }
}

/** Most costs are small fractions of the utility range, so the square root spreads them. */
function encodeCost(cost: number): number {
  return Math.sqrt(clampToUnit(cost));
}

export const ATTRIBUTE_ACTIONS: ActionSetComponent = {
  kind: "actions",
  name: "attributes",
  summary: "an offer chosen attribute by attribute, for a network",
  labels: SLOT_LABELS.map((label) => `${label} value`),
  features: FEATURE_NAMES.map((name) => ({ name, range: [0, 1] })),
  create: (view) => new OfferComposer(view),
};
