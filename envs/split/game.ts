import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { Random } from "../../src/random.ts";
import { Game, type GameOptions } from "../core/game.ts";
import { createSplitFrame, getLastOffer, type SplitFrame } from "./model/frame.ts";
import { formatItems, type SplitMessage } from "./model/moves.ts";
import type { Valuation } from "./model/pool.ts";
import { getValuations, type SplitScenario } from "./model/scenario.ts";
import { SplitView } from "./model/view.ts";

/**
 * Lewis et al.'s Deal or No Deal: two sides with private values divide a pool of books, hats and balls.
 * The rules are those of OpenSpiel's `bargaining`, with `max_turns` equal to twice the round count.
 * A deal pays each side the discounted points of the items that it receives. No deal pays 0.
 */
export class SplitGame extends Game<SplitView, SplitMessage> {
  declare readonly frame: SplitFrame;
  /** Two consecutive entries per instance, one for each side. */
  private readonly valuations: readonly Valuation[];
  private readonly discount: number;
  private readonly chanceRandom: Random;
  private readonly views: readonly SplitView[];

  /** @param chanceRandom Samples the instances and the breakdowns. */
  constructor(scenario: SplitScenario, roundCount: number, chanceRandom = new Random(0, "chance")) {
    const { name, discount = 1, breakdown = 0 } = scenario;
    const valuations = withErrorContext(`scenario ${formatValue(name)}`, () => validateScenario(scenario));
    const sampleBreakdown = breakdown > 0 ? () => chanceRandom.next() < breakdown : undefined;
    const frame = createSplitFrame({ pool: valuations[0].pool }, roundCount, sampleBreakdown);
    super(name, frame);
    this.valuations = valuations;
    this.discount = discount;
    this.chanceRandom = chanceRandom;
    this.views = this.randoms.map(
      (random, side) => new SplitView(frame, this.session, side, valuations[side], random),
    );
  }

  override reset(options?: GameOptions): void {
    if (options?.seed !== undefined) this.chanceRandom.reseed(options.seed);
    super.reset(options);
  }

  view(party: number): SplitView {
    return this.views[party];
  }

  payoff(party: number): number {
    const { session, discount } = this;
    const deal = session.ending === "deal" ? getLastOffer(session) : undefined;
    if (deal === undefined) return 0;
    const view = this.views[party];
    // After an Accept, `toMove` is the side that made the offer.
    const points =
      party === session.toMove ? view.valuation.pointsByOffer[deal.id] : view.computeReceivedPoints(deal);
    return discount === 1 ? points : points * discount ** (session.turns - 2);
  }

  noDealPayoff(): number {
    return 0;
  }

  protected begin(): void {
    const { valuations, views } = this;
    const firstIndex = 2 * this.chanceRandom.nextInt(valuations.length >> 1);
    views[0].valuation = valuations[firstIndex];
    views[1].valuation = valuations[firstIndex + 1];
    this.frame.object.pool = valuations[firstIndex].pool;
  }

  protected override formatMessage(message: SplitMessage): string {
    if (message.primitive === "Accept") return "";
    const remainingCounts = this.frame.object.pool.counts.map((count, i) => count - message.keep[i]);
    return `I keep ${formatItems(message.keep)}; you get ${formatItems(remainingCounts)}`;
  }
}

function validateScenario({ instances, discount = 1, breakdown = 0 }: SplitScenario): Valuation[] {
  for (const [name, value] of Object.entries({ discount, breakdown })) {
    if (!(value >= 0 && value <= 1))
      throw new InputError(`${name} must be from 0 to 1, got ${formatValue(value)}`);
  }
  if (!(instances?.length > 0))
    throw new InputError(`instances must be a non-empty list, got ${formatValue(instances)}`);
  return instances.flatMap((instance, index) =>
    withErrorContext(`instances[${index}]`, () => getValuations(instance)),
  );
}
