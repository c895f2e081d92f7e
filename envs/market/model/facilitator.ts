import { Random, type Seed } from "../../../src/random.ts";
import { createIntroduction, createMessage, type MarketMessage } from "./messages.ts";
import type { MarketNegotiation } from "./negotiation.ts";
import type { LibraryFrame, MarketScenario, PartnerSpec } from "./scenario.ts";
import { getLibraryFrame } from "./service-context.ts";

/**
 * Holds the directory of partners and the library of frames, and introduces providers to the negotiator.
 * Also samples the random events: the number of days in a run, and unscheduled departures.
 */
export class Facilitator {
  private readonly scenario: MarketScenario;
  private readonly roundCount: number;
  private readonly random = new Random(0, "facilitator");
  /** By service index: all providers, the acquaintances among them, and the providers last introduced. */
  private readonly providers: readonly (readonly PartnerSpec[])[];
  private readonly acquaintances: readonly (readonly PartnerSpec[])[];
  private readonly introduced: (readonly PartnerSpec[])[];
  /** By service index: its frames, in order of preference. */
  private readonly frames: readonly (readonly LibraryFrame[])[];
  private readonly departed = new Set<PartnerSpec>();
  private dayCount = 0;
  /** The round in which the current partner leaves at random, or `Infinity`. */
  private departureRound = Infinity;

  constructor(scenario: MarketScenario, roundCount: number) {
    const { services, partners, negotiator } = scenario;
    this.scenario = scenario;
    this.roundCount = roundCount;
    this.providers = services.map(({ name }) => partners.filter(({ abilities }) => abilities.includes(name)));
    this.acquaintances = this.providers.map((serviceProviders) =>
      negotiator.acquaintances.flatMap((name) => serviceProviders.filter((agent) => agent.name === name)),
    );
    this.frames = services.map(({ frame, fallbackFrames = [] }) =>
      [frame, ...fallbackFrames].map((name) => getLibraryFrame(scenario, name)),
    );
    this.introduced = services.map(() => []);
  }

  reseed(seed: Seed): void {
    this.random.reseed(seed);
  }

  reset(): void {
    const { min, max } = this.scenario.days;
    this.dayCount = min + this.random.nextInt(max - min + 1);
    this.introduced.fill([]);
    this.departed.clear();
  }

  /** Answers an Ask in the service's first frame that an available provider understands, and supplies a fallback frame. */
  answerAsk({ day, serviceContext: { serviceIndex } }: MarketNegotiation): MarketMessage {
    const { random } = this;
    if (day > this.dayCount) return createMessage("Close");
    const startIndex = random.nextInt(this.providers[serviceIndex].length);
    const round = 1 + random.nextInt(this.roundCount);
    this.departureRound = random.next() < this.scenario.turnover ? round : Infinity;
    const frames = this.frames[serviceIndex];
    for (const frame of frames) {
      const selected = this.selectProviders(serviceIndex, frame, day, startIndex);
      if (selected.length === 0) continue;
      this.introduced[serviceIndex] = selected;
      return createIntroduction(
        selected.map(({ name }) => name),
        frame === frames[0] ? undefined : frame,
      );
    }
    this.introduced[serviceIndex] = [];
    return createMessage("Nobody");
  }

  /** Returns whether `partner` leaves in `round`. If so, marks it as departed for the rest of the run. */
  checkDeparture(partner: PartnerSpec, day: number, round: number): boolean {
    if (round < this.departureRound && !hasLeft(partner, day, round)) return false;
    this.departed.add(partner);
    return true;
  }

  /**
   * Selects up to `frame.parties` providers: acquaintances, then those introduced last time (so that the same agents
   * meet again), then others from `startIndex` on.
   */
  private selectProviders(
    serviceIndex: number,
    frame: LibraryFrame,
    day: number,
    startIndex: number,
  ): PartnerSpec[] {
    const providers = this.providers[serviceIndex];
    const selected: PartnerSpec[] = [];
    const addCandidate = (agent: PartnerSpec): void => {
      if (selected.length === frame.parties || selected.includes(agent)) return;
      if (this.isPresent(agent, day) && understandsFrame(agent, frame)) selected.push(agent);
    };
    this.acquaintances[serviceIndex].forEach(addCandidate);
    this.introduced[serviceIndex].forEach(addCandidate);
    for (let i = 0; i < providers.length && selected.length < frame.parties; i++)
      addCandidate(providers[(startIndex + i) % providers.length]);
    return selected;
  }

  private isPresent(agent: PartnerSpec, day: number): boolean {
    return agent.joins <= day && !hasLeft(agent, day, 0) && !this.departed.has(agent);
  }
}

function understandsFrame({ understands }: PartnerSpec, frame: LibraryFrame): boolean {
  return understands === undefined || frame.arguments.every((kind) => understands.includes(kind));
}

function hasLeft({ leaves }: PartnerSpec, day: number, round: number): boolean {
  return leaves !== undefined && (day > leaves.day || (day === leaves.day && round >= leaves.round));
}
