// Decides the deadline and the counterpart of each session of a task.
import type { CounterpartDraw, Game, SessionConfig } from "../../envs/core/game.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import type { Provenance } from "../../policies/file/policy.ts";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseDecimal } from "../../src/parsing/decimal.ts";
import type { Message } from "../../src/protocol/frame.ts";
import { getRoundsAtQuantile, type RoundRange } from "../../src/protocol/round-range.ts";
import { Random } from "../../src/random.ts";
import { blurProfile } from "../../src/scenarios/counterpart.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";
import type { TaskOptions } from "./options.ts";

type AnyGame = Game<unknown, Message>;

/** The maximum number of counterparts per side that training draws from, and that scoring does. */
const MAX_POOL_SIZE = 128;
/** The maximum number of outcomes that the offer indexes of one pool rank together. */
const MAX_POOL_OUTCOMES = 8_000_000;
/** Under the preset, the most that an unknown counterpart can grant, as a fraction of the agent's largest gain. */
const PEOPLE_GAIN_FRACTIONS = [0.3, 1] as const;
const COUNTERPART_SAMPLE_SIZE = 24;

/** Where a session's terms come from. Each quantile is in [0, 1). */
export interface TermsDraw {
  readonly deadlineQuantile: number;
  readonly counterpartQuantile: number;
  /** Set in scoring, which meets the true counterpart if there is one, and otherwise a pool of its own. */
  readonly scoringSeed?: number;
}

/** Parses the option `counterpart`. Returns `undefined` for `known`. @throws InputError If `text` is invalid. */
export function parseCounterpartOption(text = "known"): CounterpartDraw["knowledge"] {
  if (text === "known") return undefined;
  if (text === "unknown") return text;
  const rangeWidth = parseDecimal(/^ranges:(.*)$/.exec(text)?.[1] ?? "") ?? 0;
  if (rangeWidth > 0 && rangeWidth <= 1) return { rangeWidth };
  throw new InputError(
    `counterpart: expected known, unknown or ranges:WIDTH with a width above 0 and at most 1, got ${formatValue(text)}`,
  );
}

/** The terms of the sessions of some games. */
export class SessionTerms {
  private readonly games: readonly AnyGame[];
  private readonly roundRange: RoundRange | undefined;
  private readonly preset: string | undefined;
  /** What training knows in place of the true counterpart. */
  private readonly knowledge: CounterpartDraw["knowledge"];

  constructor(
    games: readonly AnyGame[],
    roundRange: RoundRange | undefined,
    { counterpart, preset }: TaskOptions,
  ) {
    this.preset = preset;
    this.games = games;
    this.roundRange = roundRange;
    this.knowledge = parseCounterpartOption(counterpart);
  }

  /** Whether any training session has other terms than its game. */
  get variesInTraining(): boolean {
    return this.roundRange !== undefined || this.drawsCounterparts;
  }

  get drawsCounterparts(): boolean {
    return this.knowledge !== undefined || this.games.some(hasUnknownCounterpart);
  }

  /** The terms as a policy file records them. */
  get provenance(): Pick<Provenance, "counterpart" | "preset"> {
    return { ...this.describeCounterparts(), ...(this.preset && { preset: this.preset }) };
  }

  /** Describes what training knows of the counterparts. Empty if it meets only true ones. */
  private describeCounterparts(): Pick<Provenance, "counterpart"> {
    const { knowledge } = this;
    if (typeof knowledge === "object") return { counterpart: `ranges:${knowledge.rangeWidth}` };
    if (knowledge === "unknown") return { counterpart: knowledge };
    const labels = new Set(this.games.map(describeKnowledge));
    if (labels.has("known")) return labels.size === 1 ? {} : { counterpart: "partly known" };
    return { counterpart: labels.has("ranges") ? "ranges" : "unknown" };
  }

  /** Whether any scored session of `game` has other terms than `game`. */
  variesInScoring(game: AnyGame): boolean {
    return this.roundRange !== undefined || hasUnknownCounterpart(game);
  }

  /** Throws an `InputError` unless the option `counterpart` applies to every game. */
  assertApplicable(): void {
    const { knowledge } = this;
    if (knowledge === undefined) return;
    for (const game of this.games) {
      if (!(game instanceof OffersGame))
        throw new InputError("counterpart applies only to the environment offers");
      if (knowledge === "unknown") continue;
      withErrorContext(`counterpart: scenario ${formatValue(game.name)}`, () => {
        if (game.hasUnknownCounterpart) throw new InputError("ranges:WIDTH needs both profiles, got 1");
        for (const profile of game.scenario.profiles) blurProfile(profile, knowledge.rangeWidth, 0);
      });
    }
  }

  /** Tests whether training knows anything of how the counterpart in `game` ranks the values of one attribute. */
  knowsScores(game: OffersGame, attributeIndex: number): boolean {
    if (this.knowledge === "unknown") return false;
    return (
      !game.hasUnknownCounterpart || game.scenario.counterpart?.terms?.[attributeIndex].scores !== undefined
    );
  }

  /** Lists the preferences that `side` meets in training: the true counterpart's, or a sample of the drawn ones. */
  listCounterparts(game: OffersGame, side: number): Preferences[] {
    const length = this.drawsCounterparts ? COUNTERPART_SAMPLE_SIZE : 1;
    return Array.from({ length }, (_, index) => {
      const draw = { deadlineQuantile: 0, counterpartQuantile: index / length };
      return game.withSession(this.getSessionConfig(game, side, draw)).preferences[1 - side];
    });
  }

  /** Returns the terms of a session of `game` in which the agent plays `side`. */
  getSessionConfig(game: AnyGame, side: number, draw: TermsDraw): SessionConfig {
    const { roundRange } = this;
    const { deadlineQuantile, counterpartQuantile, scoringSeed } = draw;
    const deadline = roundRange && { rounds: getRoundsAtQuantile(roundRange, deadlineQuantile) };
    const isTraining = scoringSeed === undefined;
    const knowledge = isTraining ? this.knowledge : undefined;
    if (knowledge === undefined && !hasUnknownCounterpart(game)) return { ...deadline };
    // Training keeps the pools of all games in memory, and scoring one at a time.
    const maxSize = Math.min(
      MAX_POOL_SIZE,
      MAX_POOL_OUTCOMES / (game as OffersGame).preferences[0].index.size,
    );
    const index = Math.floor(counterpartQuantile * Math.ceil(maxSize / (isTraining ? this.games.length : 1)));
    const seed = `${isTraining ? "training" : `scoring/${scoringSeed}`}/${index}`;
    const zone = this.preset && {
      maxGainFraction: new Random(seed, "zone").nextUniform(...PEOPLE_GAIN_FRACTIONS),
    };
    return {
      ...deadline,
      counterpart: { side: hasUnknownCounterpart(game) ? 1 : 1 - side, seed, knowledge, ...zone },
    };
  }
}

/** Tests whether the scenario of `game` has one profile, so that the second party is drawn. */
export function hasUnknownCounterpart(game: AnyGame): boolean {
  return game instanceof OffersGame && game.hasUnknownCounterpart;
}

function describeKnowledge(game: AnyGame): "known" | "ranges" | "unknown" {
  if (!hasUnknownCounterpart(game)) return "known";
  const { terms, reservation, discount } = (game as OffersGame).scenario.counterpart ?? {};
  return (terms ?? reservation ?? discount) ? "ranges" : "unknown";
}
