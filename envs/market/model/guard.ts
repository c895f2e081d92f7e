import { assertIntegerInRange, formatValue, InputError, withErrorContext } from "../../../src/errors.ts";
import {
  isArgument,
  type PersuasionArgument,
  parseArgumentKinds,
} from "../../../src/persuasion/arguments.ts";
import { validateAbout, validateArgument, validateReaction } from "../../../src/persuasion/preconditions.ts";
import { type OffersMessage, parseOutcome } from "../../../src/protocol/alternating-offers.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { MarketState } from "./market-state.ts";
import {
  createBargainingMessage,
  createIntroduction,
  createMessage,
  createProposal,
  MARKET,
  type MarketMessage,
} from "./messages.ts";
import { type LibraryFrame, MARKET_LIMITS } from "./scenario.ts";

/**
 * Checks the rules that depend on a message's content, and returns the normalized message to log.
 * @throws {InputError} If `message` is illegal in `marketState`.
 */
export function validateMessage(
  marketState: MarketState,
  message: MarketMessage,
  session: Session<MarketMessage>,
): MarketMessage {
  const { primitive } = message;
  switch (primitive) {
    case "ModifReq":
      return validateReply(marketState, message, session);
    case "Acknowledge":
    case "Nobody":
    case "Leave":
      return createMessage(primitive);
    case "Close":
      if (session.toMove !== MARKET) assertSettled(marketState);
      return createMessage(primitive);
    case "Ask":
      assertSettled(marketState);
      if (marketState.current.day === MARKET_LIMITS.days)
        throwInputError(`Ask would exceed the limit of ${MARKET_LIMITS.days} days in a run`);
      return createMessage(primitive, validateAbout(message, "service", marketState.serviceContexts));
    case "Introduce": {
      const frame = message.frame === undefined ? undefined : validateFrame(message.frame);
      return createIntroduction(
        validateCandidates(message.agents, frame ?? marketState.current.libraryFrame),
        frame,
      );
    }
    case "Propose":
      if (!marketState.candidates.includes(message.agent as string))
        throwInputError(
          `agent ${formatValue(message.agent)} was not introduced; expected one of ${formatValue(marketState.candidates)}`,
        );
      return createProposal(
        message.agent,
        parseOutcome(marketState.current.serviceContext.frame.object, message.object),
      );
    case "Keep":
    case "Default": {
      const { account, about } =
        marketState.dueDebt ?? throwInputError(`${primitive} requires a due promise, but none is due`);
      return createMessage(primitive, about, account.name);
    }
    case "Enforce":
    case "Relent": {
      const { about } =
        marketState.defiedThreats[0] ??
        throwInputError(`${primitive} requires a defied threat, but there is none`);
      return createMessage(primitive, about, marketState.current.account?.name);
    }
    default:
      return validateReply(marketState, message, session);
  }
}

function validateReply(
  marketState: MarketState,
  message: MarketMessage,
  session: Session<MarketMessage>,
): MarketMessage {
  const { primitive } = message;
  const { serviceContext, libraryFrame, ending } = marketState.current;
  if (ending !== undefined && primitive !== "Reject")
    throwInputError(`the deadline has passed: expected Reject, got ${primitive}`);
  const reaction =
    message.reaction === undefined
      ? undefined
      : validateReaction(message.reaction, findUnansweredArgument(session));
  if (isArgument(message)) {
    const { frame } = serviceContext;
    if (!libraryFrame.arguments.includes(message.primitive))
      throwInputError(`the frame ${formatValue(libraryFrame.name)} has no ${primitive}`);
    if (primitive === "Remember" && message.about !== serviceContext.service.name)
      throwInputError(`no promise of ${formatValue(message.about)} is owed in this negotiation`);
    const { toMove } = session;
    const argument = validateArgument(
      marketState,
      message,
      toMove,
      1 - toMove,
      frame.object,
      MARKET_LIMITS.days,
    );
    return createBargainingMessage(argument, parseOutcome(frame.object, message.object), reaction);
  }
  const offersMessage = serviceContext.frame.guard?.(
    message as OffersMessage,
    serviceContext.session,
  ) as OffersMessage;
  return reaction === undefined
    ? offersMessage
    : createBargainingMessage(offersMessage, offersMessage.object, reaction);
}

/** Returns the argument that the next message may react to. Only partners react. */
function findUnansweredArgument({
  log,
  turns,
  toMove,
}: Session<MarketMessage>): PersuasionArgument | undefined {
  const previous = log[turns - 1];
  return toMove === MARKET && isArgument(previous) ? previous : undefined;
}

/** Returns a copy of a supplied frame. The negotiator can use any frame whose primitives it knows. */
function validateFrame(frame: unknown): LibraryFrame {
  const { name, parties, arguments: kinds } = Object(frame);
  return withErrorContext('"frame"', () => {
    assertName("name", name);
    if (!Array.isArray(kinds) || kinds.some((kind) => typeof kind !== "string"))
      throwInputError(`arguments must be a list of names, got ${formatValue(kinds)}`);
    assertIntegerInRange("parties", parties, 1, MARKET_LIMITS.acquaintances);
    return { name, parties, arguments: parseArgumentKinds(kinds) };
  });
}

function assertName(label: string, name: unknown): void {
  if (typeof name !== "string" || name.length < 1 || name.length > MARKET_LIMITS.name)
    throwInputError(
      `${label} must be a name of 1 to ${MARKET_LIMITS.name} characters, got ${formatValue(name)}`,
    );
}

function validateCandidates(agents: unknown, libraryFrame: LibraryFrame): string[] {
  if (!Array.isArray(agents) || agents.length < 1 || agents.length > libraryFrame.parties)
    throwInputError(
      `"agents" must list 1 to ${libraryFrame.parties} agents in the frame ${formatValue(libraryFrame.name)}, got ${formatValue(agents)}`,
    );
  for (let i = 0; i < agents.length; i++) {
    const name = agents[i];
    assertName(`agents[${i}]`, name);
    if (agents.indexOf(name) < i) throwInputError(`"agents" contains ${formatValue(name)} twice`);
  }
  return agents.slice();
}

function assertSettled({ dueDebt, defiedThreats }: MarketState): void {
  if (defiedThreats.length > 0) throwInputError("a threat was defied: Enforce or Relent first");
  if (dueDebt !== undefined) throwInputError("a promise is due: Keep or Default first");
}

function throwInputError(errorMessage: string): never {
  throw new InputError(errorMessage);
}
