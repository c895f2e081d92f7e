import { assertIntegerInRange, createUnknownNameError, formatValue, InputError } from "../errors.ts";
import type { OutcomeSpace } from "../outcomes/outcome-space.ts";
import { parseOutcome } from "../protocol/alternating-offers.ts";
import { createArgument, isAppeal, type PersuasionArgument, REACTIONS, type Reaction } from "./arguments.ts";
import type { ArgumentContext } from "./context.ts";

/**
 * Checks the public part of the precondition of `argument`, and returns the argument to log.
 * The rest of the precondition depends on the sender's beliefs.
 * @throws {InputError} If the precondition fails, or a Promise is due after `maxDay`.
 */
export function validateArgument(
  { actions, ledger, account, day, subject, comparableOffers }: ArgumentContext,
  argument: PersuasionArgument,
  sender: number,
  receiver: number,
  space: OutcomeSpace,
  maxDay: number,
): PersuasionArgument {
  const { primitive, about, due } = argument;
  if (primitive === "CompareO") {
    const other = parseOutcome(space, argument.other);
    if (!comparableOffers.some((terms) => other.equals(terms)))
      throw new InputError(`the terms in "other" were never offered on the market: ${JSON.stringify(other)}`);
    return createArgument(primitive, undefined, undefined, other);
  }
  if (primitive === "CompareD") {
    if (!subject.satisfies.includes(about as string))
      throw new InputError(`${formatValue(subject.name)} satisfies no desire called ${formatValue(about)}`);
  } else if (primitive === "Remember") {
    if (!ledger.findDebt(account, receiver, about))
      throw new InputError(`no promise of ${formatValue(about)} is owed in this negotiation`);
  } else validateAbout(argument, "action", actions);
  if (primitive !== "Promise") return createArgument(primitive, about);
  if (ledger.findDebt(account, sender, about))
    throw new InputError(`cannot promise ${formatValue(about)}: the action is owed already`);
  return createArgument(primitive, about, assertIntegerInRange("due", due as number, day + 1, maxDay));
}

/** Returns `reaction`. @throws {InputError} If it cannot answer `argument`, or there is no argument to answer. */
export function validateReaction(reaction: Reaction, argument: PersuasionArgument | undefined): Reaction {
  if (!REACTIONS.includes(reaction))
    throw new InputError(`"reaction" must be one of ${REACTIONS.join(", ")}; got ${formatValue(reaction)}`);
  if (argument === undefined)
    throw new InputError(
      `"reaction" is allowed only in a partner's reply to an argument, got ${formatValue(reaction)}`,
    );
  if (reaction === "denies" && !isAppeal(argument.primitive))
    throw new InputError(
      `the reaction "denies" must answer a CompareD or a CompareO, not a ${argument.primitive}`,
    );
  return reaction;
}

/** Returns a message's `about`. @throws {InputError} If `about` is not a key of `declared`. */
export function validateAbout(
  { about }: { about?: unknown },
  kind: string,
  declared: ReadonlyMap<string, unknown>,
): string {
  if (typeof about !== "string")
    throw new InputError(`"about" must name the ${kind}, got ${formatValue(about)}`);
  if (!declared.has(about)) throw createUnknownNameError(kind, about, [...declared.keys()]);
  return about;
}
