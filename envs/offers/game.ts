import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { OffersView } from "../../src/negotiators/offers-view.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import {
  createOffersFrame,
  getStandingOffer,
  type OffersFrame,
  type OffersMessage,
} from "../../src/protocol/alternating-offers.ts";
import { getElapsedTime } from "../../src/protocol/session.ts";
import { Preferences } from "../../src/scenarios/preferences.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { climbCoordinates } from "../../src/utilities/formula/extremes.ts";
import { Game, type SessionConfig } from "../core/game.ts";
import { CompiledScenario, completeScenario, drawCounterpart } from "./counterpart-draws.ts";

/** What a game shares with another that has the same attributes and utility functions: its frame and offer indexes. */
export interface OffersGameBase {
  readonly frame: OffersFrame;
  readonly compiled: CompiledScenario;
}

/**
 * Two sides exchange offers until one accepts, one walks away or the deadline passes
 * (Florea and Kalisz's basic negotiation set). A deal pays its utility and no deal the reservation value,
 * both discounted by the time taken. Among more parties, a deal needs all to accept the same offer in a row.
 */
export class OffersGame extends Game<OffersView, OffersMessage> {
  declare readonly frame: OffersFrame;
  readonly preferences: readonly Preferences[];
  /** Empty until the first `view`, because a view needs an offer index, which is most of a game's memory and setup time. */
  private views: readonly OffersView[] = [];
  /** Has a profile for each party. If `hasUnknownCounterpart`, the second is drawn. */
  readonly scenario: Scenario;
  /** Keeps a drawn counterpart in its cache. */
  private readonly compiled: CompiledScenario;

  constructor(scenario: Scenario, rounds: number, base?: OffersGameBase) {
    const compiled =
      base?.compiled.scenario === scenario
        ? base.compiled
        : withErrorContext(`scenario ${formatValue(scenario.name)}`, () =>
            compileScenario(scenario, base?.compiled),
          );
    const { preferences } = compiled;
    const parties = preferences.map(({ name }) => name);
    const frame =
      base?.frame.rounds === rounds
        ? base.frame
        : createOffersFrame(preferences[0].utility.space, parties, rounds);
    super(scenario.name, frame);
    this.compiled = compiled;
    this.scenario = compiled.scenario;
    this.preferences = preferences;
  }

  /** Whether the scenario gives only the first side's profile. */
  get hasUnknownCounterpart(): boolean {
    return this.scenario.counterpart !== undefined;
  }

  override get isMultilateral(): boolean {
    return this.preferences.length > 2;
  }

  /** The outcome agreed on, if the session ended in a deal. */
  get deal(): Outcome | undefined {
    return this.session.ending === "deal" ? getStandingOffer(this.session) : undefined;
  }

  override withSession(config: SessionConfig): OffersGame {
    const { frame } = this;
    const { rounds = frame.rounds, reservationValues, discounts, counterpart } = config;
    const compiled = counterpart ? drawCounterpart(this.compiled, counterpart) : this.compiled;
    const { scenario } = compiled;
    const GameClass = this.constructor as typeof OffersGame;
    if (reservationValues === undefined && discounts === undefined)
      return new GameClass(scenario, rounds, { frame, compiled });
    const profiles = scenario.profiles.map((profile, side) => ({
      ...profile,
      reservation: reservationValues?.[side] ?? profile.reservation,
      discount: discounts?.[side] ?? profile.discount,
    }));
    return new GameClass({ ...scenario, profiles }, rounds, { frame, compiled });
  }

  view(party: number): OffersView {
    if (this.views.length === 0) this.views = this.createViews();
    return this.views[party];
  }

  payoff(party: number): number {
    return this.preferences[party].payoff(this.deal, getElapsedTime(this.frame, this.session));
  }

  noDealPayoff(party: number): number {
    return this.preferences[party].payoff(undefined, getElapsedTime(this.frame, this.session));
  }

  protected begin(): void {
    const { views } = this;
    for (let i = 0; i < views.length; i++) views[i].reset();
  }

  private createViews(): OffersView[] {
    return this.preferences.map(
      (preferences, side) =>
        new OffersView(this.frame, this.session, side, assertPlayable(preferences), this.randoms[side]),
    );
  }
}

function compileScenario(scenario: Scenario, base: CompiledScenario | undefined): CompiledScenario {
  const { attributes, profiles } = scenario;
  if (profiles.length < 1 || profiles.length > LIMITS.offersParties)
    throw new InputError(`expected 1 to ${LIMITS.offersParties} profiles, got ${profiles.length}`);
  const space = base?.preferences[0].utility.space ?? new OutcomeSpace(attributes);
  const preferences = profiles.map((profile, side) => {
    const compiled = new Preferences(space, profile, base?.preferences[side]);
    return base === undefined && isPlayableByGreedySearch(compiled) ? compiled : assertPlayable(compiled);
  });
  return profiles.length === 1
    ? completeScenario(scenario, preferences[0])
    : new CompiledScenario(scenario, preferences);
}

/** Tests, by a greedy search that needs no offer index, whether a nonzero utility reaches the reservation value. */
function isPlayableByGreedySearch({ utility, reservation }: Preferences): boolean {
  const { axes, cellOffsets } = utility.space;
  const maxUtility = climbCoordinates(
    axes.map((axis) => axis.getCode(0)),
    axes,
    [...axes.keys()],
    (codes) => utility.of({ codes, cells: codes.map((code, i) => cellOffsets[i] + axes[i].getBin(code)) }),
  );
  return maxUtility !== 0 && maxUtility >= reservation;
}

/**
 * Returns `preferences`. The opener must make an offer, and no offer may be below the reservation value.
 * @throws InputError If all utilities are 0, or no outcome reaches the reservation value.
 */
export function assertPlayable(preferences: Preferences): Preferences {
  const { name, index, reservation } = preferences;
  if (index.best === 0 && index.worst === 0) {
    throw new InputError(
      `profile ${formatValue(name)} is zero everywhere; expected an outcome with nonzero utility`,
    );
  }
  if (index.best < reservation) {
    throw new InputError(
      `profile ${formatValue(name)} has nothing to offer: its best outcome (${index.best}) is below its reservation value (${reservation})`,
    );
  }
  return preferences;
}
