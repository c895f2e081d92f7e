// Interprets a real counterpart's messages, which may be partial, loosely typed or outside the outcome space.
import { formatValue, InputError } from "../../src/errors.ts";
import type { NegotiationObject, Value } from "../../src/outcomes/attribute.ts";
import type { Axis } from "../../src/outcomes/axis.ts";
import { Outcome } from "../../src/outcomes/outcome.ts";
import { formatAttributeContext, type OutcomeSpace } from "../../src/outcomes/outcome-space.ts";
import { readTypedObject, type TypedValue } from "../../src/outcomes/typed-object.ts";
import {
  getCounterOffer,
  getStandingOffer,
  type OffersFrame,
  type OffersMessage,
} from "../../src/protocol/alternating-offers.ts";
import { getSender, type Session } from "../../src/protocol/session.ts";
import type { Preferences } from "../../src/scenarios/preferences.ts";

const MAX_NOTE_LENGTH = 2000;

/** What a message had beyond its primitive and its outcome. */
export interface MessageDetails {
  /** The object as it was sent, if that is not the complete object in the scenario's spelling. */
  readonly sent?: Readonly<Record<string, Value | null>>;
  readonly note?: string;
  readonly final?: true;
}

/** A logged message that has details. */
export class DetailedMessage implements OffersMessage {
  readonly primitive: OffersMessage["primitive"];
  readonly object: OffersMessage["object"];
  readonly final: boolean;
  readonly details: MessageDetails;

  constructor({ primitive, object }: OffersMessage, details: MessageDetails) {
    this.primitive = primitive;
    this.object = object;
    this.final = details.final === true;
    this.details = details;
  }
}

/**
 * An offer that cannot become a deal. Opponent models see the nearest legal outcome. Its utility is below the
 * reservation value, so no negotiator accepts it or offers it back, and the answer does not reveal whether the nearest
 * legal outcome would be accepted: otherwise a counterpart could probe for the limit without ever being bound.
 */
export class NonBindingOffer extends Outcome {
  /** Why the offer is not binding. Depends only on the attributes, so the counterpart may see it. */
  readonly warnings: readonly string[];
  readonly #object: NegotiationObject;
  readonly #utility: number;

  constructor(nearest: Outcome, object: NegotiationObject, warnings: readonly string[], utility: number) {
    super(nearest.space, nearest.codes, nearest.cells);
    this.warnings = warnings;
    this.#object = object;
    this.#utility = utility;
  }

  override getUtility(): number {
    return this.#utility;
  }

  override toJSON(): NegotiationObject {
    return { ...this.#object };
  }
}

/** Returns `frame` with a deadline of `rounds`, and a guard that interprets messages for party `side` with `preferences`. */
export function createLiveFrame(
  frame: OffersFrame,
  rounds: number,
  side: number,
  preferences: Preferences,
): OffersFrame {
  const interpretMessage = (message: OffersMessage, session: Session<OffersMessage>): OffersMessage => {
    if (message instanceof DetailedMessage) return message;
    const { primitive, object } = message;
    if (object instanceof NonBindingOffer)
      throw new InputError("an offer that is not binding cannot be offered back");
    // The fast path for the agent's own counter-offers, and for replayed ones.
    if (object instanceof Outcome && object.counterOffer === message && object.space === frame.object)
      return message;
    const isOffer = primitive === "Propose" || primitive === "ModifReq";
    const standing = getStandingOffer(session);
    const { outcome, sent } =
      object instanceof Outcome || (object === undefined && !isOffer)
        ? { outcome: object, sent: undefined }
        : readOffer(frame.object, object, standing, preferences);
    if (primitive === "Accept" && standing instanceof NonBindingOffer)
      throw new InputError("the offer on the table is not binding, so it cannot be accepted");
    if (!isOffer && outcome instanceof NonBindingOffer) throw new InputError(outcome.warnings[0]);
    const logged = frame.guard?.({ primitive, object: outcome }, session) as OffersMessage;
    const details = readDetails(message, sent, isOffer);
    return details === undefined ? logged : new DetailedMessage(logged, details);
  };
  const guard = (message: OffersMessage, session: Session<OffersMessage>): OffersMessage => {
    const logged = interpretMessage(message, session);
    return session.toMove === side ? limitConcession(logged, session, preferences) : logged;
  };
  return { ...frame, rounds, guard };
}

/**
 * Keeps the agent from conceding more than a non-binding offer asked for, which its negotiator cannot tell.
 * Such a counter-offer becomes the nearest legal outcome or, if that is worth more, the agent's previous offer.
 */
function limitConcession(
  message: OffersMessage,
  session: Session<OffersMessage>,
  { utility }: Preferences,
): OffersMessage {
  const standing = getStandingOffer(session);
  if (!(standing instanceof NonBindingOffer && message.object instanceof Outcome)) return message;
  const nearest = new Outcome(standing.space, standing.codes, standing.cells);
  const previous = session.log.findLast(
    ({ object }, turn) =>
      turn < session.turns && object !== undefined && getSender(session, turn) === session.toMove,
  )?.object as Outcome | undefined;
  const limit = previous && previous.getUtility(utility) < nearest.getUtility(utility) ? previous : nearest;
  return message.object.getUtility(utility) < limit.getUtility(utility) ? getCounterOffer(limit) : message;
}

function readDetails(
  { note, final }: { readonly note?: unknown; readonly final?: unknown },
  sent: MessageDetails["sent"],
  isOffer: boolean,
): MessageDetails | undefined {
  if (note != null && typeof note !== "string")
    throw new InputError(`note: expected text, got ${formatValue(note)}`);
  if (note != null && note.length > MAX_NOTE_LENGTH)
    throw new InputError(`note: expected at most ${MAX_NOTE_LENGTH} characters, got ${note.length}`);
  if (final != null && typeof final !== "boolean")
    throw new InputError(`final: expected true or false, got ${formatValue(final)}`);
  const isFinal = isOffer && final === true;
  if (sent === undefined && !note && !isFinal) return undefined;
  return { ...(sent && { sent }), ...(note && { note }), ...(isFinal && { final: true }) };
}

/** The fast path for what programs send: returns the outcome if `object` has every attribute's exact, legal value. */
function parseVerbatimOffer(space: OutcomeSpace, object: unknown): Outcome | undefined {
  if (Object.keys(object ?? {}).length !== space.axes.length) return undefined;
  try {
    const outcome = space.parseOutcome(object);
    const isExact = (axis: Axis, i: number): boolean =>
      axis.decode(outcome.codes[i]) === (object as NegotiationObject)[axis.attribute.name];
    return space.axes.every(isExact) ? outcome : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/**
 * Reads an offer. One that names every required attribute is complete, so the optional ones that it omits are absent.
 * Any other changes only what it names in the offer `standing`.
 */
function readOffer(
  space: OutcomeSpace,
  object: unknown,
  standing: Outcome | undefined,
  { index, reservation }: Preferences,
): { outcome: Outcome; sent: MessageDetails["sent"] } {
  const verbatim = parseVerbatimOffer(space, object);
  if (verbatim !== undefined) return { outcome: verbatim, sent: undefined };
  const { axes } = space;
  const typedValues = readTypedObject(space, object);
  const missingAxes = axes.filter(
    ({ attribute }, i) =>
      typedValues[i] === undefined && !attribute.optional && attribute.modifiable !== false,
  );
  const isPartial = missingAxes.length > 0;
  // Otherwise an empty object would repeat the agent's offer, and close a deal that nobody meant.
  if (isPartial && typedValues.every((typed) => typed === undefined))
    throw new InputError("expected an offer that names at least 1 attribute, got none");
  const inherited =
    standing instanceof NonBindingOffer ? readTypedObject(space, standing.toJSON()) : undefined;
  const values = axes.map((axis, i): TypedValue => {
    const { attribute } = axis;
    const typed = typedValues[i] ?? (isPartial ? inherited?.[i] : undefined);
    if (typed !== undefined) return typed;
    if (missingAxes.includes(axis) && (standing === undefined || inherited !== undefined)) {
      const warning = `${formatAttributeContext(attribute)}: required value is missing`;
      // The counterpart has asked for nothing here, so the agent has no reason to concede.
      return { value: undefined, nearest: axis.decode(index.outcomeAt(0).codes[i]), warning };
    }
    const value = axis.decode(isPartial && standing ? standing.codes[i] : axis.encode(undefined));
    return { value, nearest: value };
  });
  const nearest = space.encodeValues(values.map((typed) => typed.nearest));
  const warnings = values
    .filter(({ warning }) => warning !== undefined)
    .map(({ warning }) => warning as string);
  const entries = Object.entries(object as Record<string, Value | null>).filter(
    ([, typed]) => typed !== undefined,
  );
  const isVerbatim =
    !isPartial &&
    warnings.length === 0 &&
    entries.every(
      ([name, typed]) =>
        (typed ?? undefined) === values[axes.findIndex(({ attribute }) => attribute.name === name)]?.value,
    );
  const sent = isVerbatim ? undefined : Object.fromEntries(entries);
  if (warnings.length === 0) return { outcome: nearest, sent };

  const understood = values.flatMap(({ value }, i) =>
    value === undefined ? [] : [[axes[i].attribute.name, value]],
  );
  const floor = Math.min(index.worst, reservation);
  const utility = floor - 1e-9 * (Math.abs(floor) + Math.abs(index.best));
  return { outcome: new NonBindingOffer(nearest, Object.fromEntries(understood), warnings, utility), sent };
}
