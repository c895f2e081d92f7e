import { z } from "zod";
import { OffersGame } from "../../envs/offers/game.ts";
import { formatValue, getErrorMessage, InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import type { Outcome } from "../../src/outcomes/outcome.ts";
import { OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { assertSupportedVersion } from "../../src/parsing/schemas.ts";
import { decodeText, type SourceFile } from "../../src/parsing/source-file.ts";
import { TRANSCRIPTS_FORMAT, TRANSCRIPTS_VERSION } from "../../src/parsing/transcripts-header.ts";
import {
  ACCEPT,
  getCounterOffer,
  type OffersMessage,
  REJECT,
} from "../../src/protocol/alternating-offers.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { validateScenario } from "../../src/scenarios/scenario-json.ts";
import type { AdditiveDefinition } from "../../src/utilities/additive.ts";
import { type LoggedSession, replaySession, type SessionLog } from "./logged-session.ts";
import { estimateUtility } from "./utility-estimate.ts";

const NEWLINE = 0x0a;

/** A server streams its sessions, so their count is in a last record of type "end" instead. */
const HEADER_SCHEMA = z.object({
  version: z.literal(TRANSCRIPTS_VERSION),
  sessions: z.int().min(0).optional(),
});

const SESSION_SCHEMA = z.strictObject({
  type: z.literal("session"),
  scenario: z.string(),
  agents: z.array(z.string().min(1)).length(2),
  rounds: z.int().min(1).max(LIMITS.rounds),
  opener: z.literal([0, 1]),
  reservationValues: z.array(z.number()).length(2).optional(),
  discounts: z.array(z.number()).length(2).optional(),
  ending: z.enum(["deal", "walkaway", "deadline", "forfeit", "expired", "running"]),
  offers: z.array(z.array(z.unknown())),
  utilities: z.unknown().optional(),
});

const RECORD_SCHEMA = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("scenario"), scenario: z.unknown() }),
  SESSION_SCHEMA,
  z.strictObject({ type: z.literal("end"), sessions: z.int().min(0) }),
]);

type SessionRecord = z.output<typeof SESSION_SCHEMA>;

/** Parses a transcripts file, and replays each session. @throws InputError With the file and the line. */
export function parseTranscripts({ name, bytes }: SourceFile): SessionLog {
  const reader = new TranscriptReader(name);
  for (let start = 0; start < bytes.length;) {
    const end = bytes.indexOf(NEWLINE, start) + 1 || bytes.length;
    reader.readLine(() => decodeText(bytes.subarray(start, end)));
    start = end;
  }
  return reader.finishReading();
}

/** Reads a transcripts file line by line. */
export class TranscriptReader {
  private readonly name: string;
  private readonly decoders = new Map<string, ScenarioDecoder>();
  private readonly sessions: LoggedSession[] = [];
  /** The sessions of scenarios with one profile, which are decoded once the other profile can be estimated. */
  private readonly deferredSessions: { context: string; decoder: ScenarioDecoder; record: SessionRecord }[] =
    [];
  private lineNumber = 0;
  private hasHeader = false;
  private expectedCount: number | undefined;

  /** @param name The file's name in messages. */
  constructor(name: string) {
    this.name = name;
  }

  /** @param getLine Returns the next line. Its errors get the line's number too. */
  readLine(getLine: () => string): void {
    const context = `${this.name}:${++this.lineNumber}`;
    withErrorContext(context, () => {
      const line = getLine();
      if (line.trim() !== "") this.readRecord(parseLine(line), context);
    });
  }

  finishReading(): SessionLog {
    const { name, sessions, deferredSessions, expectedCount } = this;
    if (!this.hasHeader) throw new InputError(`${name}: the file is empty, expected transcripts`);
    if (expectedCount === undefined)
      throw new InputError(`${name}: the file is cut off: it has no record of type "end"`);
    const sessionCount = sessions.length + deferredSessions.length;
    if (sessionCount !== expectedCount)
      throw new InputError(
        `${name}: the file is cut off or edited: it has ${sessionCount} sessions, expected the header's ${expectedCount}`,
      );
    // Scenarios that differ only in the known side's utility have the same counterparts.
    for (const group of Map.groupBy(deferredSessions, ({ decoder }) => decoder.sideKey).values()) {
      const space = new OutcomeSpace(group[0].decoder.scenario.attributes);
      const counterpartOffers = group.map(({ context, record: { offers, opener } }) =>
        withErrorContext(context, () =>
          offers.filter((_, turn) => (opener + turn) % 2 === 1).map((values) => decodeOffer(space, values)),
        ),
      );
      const utility = estimateUtility(space, counterpartOffers);
      for (const { context, decoder, record } of group) {
        decoder.counterpartUtility = utility;
        sessions.push(withErrorContext(context, () => decoder.decodeSession(record)));
      }
    }
    const estimateNote = `${name}: the scenario has no profile for the counterpart, so its utility is estimated from its offers, with reservation value 0 and no discount`;
    return { sessions, notes: deferredSessions.length > 0 ? [estimateNote] : [] };
  }

  private readRecord(data: unknown, context: string): void {
    if (!this.hasHeader) {
      assertSupportedVersion(data, TRANSCRIPTS_FORMAT, TRANSCRIPTS_VERSION);
      this.expectedCount = parseWithSchema(HEADER_SCHEMA, data).sessions;
      this.hasHeader = true;
      return;
    }
    const record = parseWithSchema(RECORD_SCHEMA, data);
    if (record.type === "end") this.expectedCount ??= record.sessions;
    else if (record.type === "scenario") this.addScenario(record.scenario);
    else {
      const decoder = this.decoders.get(record.scenario);
      if (decoder === undefined)
        throw new InputError(`scenario ${formatValue(record.scenario)} is not defined on an earlier line`);
      if (decoder.scenario.profiles.length === 1) this.deferredSessions.push({ context, decoder, record });
      else this.sessions.push(decoder.decodeSession(record));
    }
  }

  private addScenario(data: unknown): void {
    const scenario = withErrorContext("scenario", () => validateScenario(data));
    if (scenario.profiles.length > 2)
      throw new InputError(`scenario: expected 1 or 2 profiles, got ${scenario.profiles.length}`);
    if (this.decoders.has(scenario.name))
      throw new InputError(`scenario ${formatValue(scenario.name)} is defined twice`);
    this.decoders.set(scenario.name, new ScenarioDecoder(scenario));
  }
}

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch (error) {
    throw new InputError(`the line is cut off or is not JSON (${getErrorMessage(error)})`);
  }
}

/** Decodes the sessions of one scenario, which share their games and outcomes to save memory. */
class ScenarioDecoder {
  readonly scenario: Scenario;
  /** Identifies the attributes and the first side's name. */
  readonly sideKey: string;
  /** Must be set if the scenario has one profile. */
  counterpartUtility: AdditiveDefinition | undefined;
  private baseGame: OffersGame | undefined;
  private readonly games = new Map<string, OffersGame>();
  private readonly outcomes = new Map<string, Outcome>();

  constructor(scenario: Scenario) {
    this.scenario = scenario;
    this.sideKey = JSON.stringify([scenario.attributes, scenario.profiles[0].name]);
  }

  decodeSession(record: SessionRecord): LoggedSession {
    const { agents, opener, ending, offers, rounds, reservationValues, discounts } = record;
    this.baseGame ??= new OffersGame(this.getCompleteScenario(), rounds);
    const { baseGame } = this;
    const terms = { rounds, reservationValues, discounts };
    const game = this.games.getOrInsertComputed(JSON.stringify(terms), () => baseGame.withSession(terms));
    const messages = offers.map((values, turn): OffersMessage => {
      const object = this.outcomes.getOrInsertComputed(JSON.stringify(values), () =>
        withErrorContext(`offers[${turn}]`, () => decodeOffer(game.frame.object, values)),
      );
      return turn === 0 ? { primitive: "Propose", object } : getCounterOffer(object);
    });
    if (ending === "deal") messages.push(ACCEPT);
    if (ending === "walkaway") messages.push(REJECT);
    const session = { game, agents, opener, messages };
    replaySession(session);
    if (ending === "deadline" && game.session.ending !== ending)
      throw new InputError(`offers has ${offers.length} entries, expected ${2 * rounds} at the deadline`);
    return session;
  }

  private getCompleteScenario(): Scenario {
    const { scenario, counterpartUtility: utility } = this;
    if (utility === undefined) return scenario;
    const { name, attributes, profiles } = scenario;
    const counterpart = { name: `counterpart of ${profiles[0].name}`, utility, reservation: 0, discount: 1 };
    return { name, attributes, profiles: [profiles[0], counterpart] };
  }
}

function decodeOffer(space: OutcomeSpace, values: readonly unknown[]): Outcome {
  if (values.length !== space.axes.length)
    throw new InputError(
      `expected ${space.axes.length} values, one for each attribute, got ${values.length}`,
    );
  return space.encodeValues(values);
}
