import { assertIntegerInRange, formatValue, InputError } from "../../../src/errors.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import type { OutcomeSpace } from "../../../src/outcomes/outcome-space.ts";
import { ARGUMENTS, isArgument, type PersuasionArgument } from "../../../src/persuasion/arguments.ts";
import { validateReaction } from "../../../src/persuasion/preconditions.ts";
import {
  BASIC_PRIMITIVES,
  createOffersFrame,
  type OffersMessage,
} from "../../../src/protocol/alternating-offers.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import type { Session } from "../../../src/protocol/session.ts";
import type { Exchange } from "./exchange.ts";
import { createPersuasionMessage, type PersuasionMessage } from "./messages.ts";

export type PersuasionFrame = Frame<PersuasionMessage, OutcomeSpace>;

/** Returns the form to log of `argument`. @throws InputError If its precondition fails. */
export type ArgumentValidator = (
  argument: PersuasionArgument,
  offer: Outcome,
  sender: number,
  receiver: number,
) => PersuasionArgument;

/** Creates the frame of alternating offers in which any argument may stand for a ModifReq. It updates `exchange`. */
export function createPersuasionFrame(
  space: OutcomeSpace,
  parties: readonly string[],
  rounds: number,
  exchange: Exchange,
  validateArgument: ArgumentValidator,
): PersuasionFrame {
  const offersFrame = createOffersFrame(space, parties, rounds);
  const validateOffer = (message: PersuasionMessage, session: Session): OffersMessage =>
    offersFrame.guard?.(message as OffersMessage, session as Session<OffersMessage>) as OffersMessage;

  const validateReceiver = (to: number | undefined, sender: number): number => {
    const receiver = assertIntegerInRange("to", to ?? (sender + 1) % parties.length, 0, parties.length - 1);
    if (receiver === sender)
      throw new InputError(`"to" must be another party's index, got the sender's, ${sender}`);
    if (exchange.pendingArguments[receiver] !== undefined)
      throw new InputError(`${formatValue(parties[receiver])} has yet to answer another party's argument`);
    return receiver;
  };

  const validateMessage = (message: PersuasionMessage, session: Session): PersuasionMessage => {
    const sender = session.toMove;
    const reaction =
      message.reaction === undefined
        ? undefined
        : validateReaction(message.reaction, exchange.pendingArguments[sender]?.argument);
    if (message.primitive === "ModifReq" || !isArgument(message))
      return createPersuasionMessage(validateOffer(message, session), reaction);
    const move = validateOffer(
      { primitive: "ModifReq", object: message.object, final: message.final },
      session,
    );
    const receiver = validateReceiver(message.to, sender);
    const argument = validateArgument(message, move.object as Outcome, sender, receiver);
    return createPersuasionMessage(move, reaction, argument, receiver);
  };

  const protocol = Object.entries(offersFrame.protocol).map(([rule, alternatives]) => [
    rule,
    alternatives.replace(/ModifReq (\w+)/, (counterOffer, next) =>
      [counterOffer, ...ARGUMENTS.map((kind) => `${kind} ${next}`)].join(" | "),
    ),
  ]);
  return compileFrame<PersuasionMessage, OutcomeSpace>({
    name: "persuasion",
    primitives: [...BASIC_PRIMITIVES, ...ARGUMENTS],
    protocol: Object.fromEntries(protocol),
    object: space,
    parties,
    rounds,
    guard: validateMessage,
    apply: (message, sender, session) => void exchange.applyMessage(message, sender, session, rounds),
  });
}
