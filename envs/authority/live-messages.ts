// Converts illocutions to and from the plain JSON of a live session.
import * as z from "zod/mini";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { Outcome } from "../../src/outcomes/outcome.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { createMessageSchema, TEXT_SCHEMA } from "../core/dialogue-schemas.ts";
import type { PlainMessage } from "../core/live-dialogue.ts";
import type { AuthorityGame } from "./game.ts";
import { type AuthorityMove, WAIT } from "./model/frame.ts";
import { type Act, type Conditional, convertToFormula, formatContent } from "./model/illocutions.ts";
import { parseAct, parseFormula } from "./model/syntax.ts";
import type { Thread } from "./model/thread.ts";
import { APPEAL_FIELDS, parseAppeal } from "./plain-data.ts";

const HEADER_FIELDS = { from: z.optional(TEXT_SCHEMA), to: z.optional(TEXT_SCHEMA) };
/** `OutcomeSpace` validates the values. */
const OBJECT_SCHEMA = z.custom<object>(
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  { error: ({ input }) => `expected an object of issue names to values, got ${formatValue(input)}` },
);
const OPTIONAL_OBJECT = { object: z.optional(OBJECT_SCHEMA) };

const HEADER_SCHEMA = z.object(HEADER_FIELDS);
const EMPTY_SCHEMA = createMessageSchema(HEADER_FIELDS);
const OFFER_SCHEMA = createMessageSchema({ ...HEADER_FIELDS, object: OBJECT_SCHEMA });
const ANSWER_SCHEMA = createMessageSchema({ ...HEADER_FIELDS, ...OPTIONAL_OBJECT });
const REQUEST_SCHEMA = createMessageSchema({ ...HEADER_FIELDS, deal: TEXT_SCHEMA });
const APPEAL_SCHEMA = createMessageSchema({
  ...HEADER_FIELDS,
  ...APPEAL_FIELDS,
  ...OPTIONAL_OBJECT,
});
const CONDITIONAL_SCHEMA = createMessageSchema({
  ...HEADER_FIELDS,
  condition: z.optional(TEXT_SCHEMA),
  act: TEXT_SCHEMA,
  ...OPTIONAL_OBJECT,
});

/** Returns the thread of `party` with the agent `other`. @throws InputError If there is none. */
export function getThread(game: AuthorityGame, party: number, other: string): Thread {
  const { name, threads } = game.view(party);
  const thread = threads.find((candidate) => candidate.getOtherAgent(name) === other);
  if (thread === undefined)
    throw new InputError(`${formatValue(name)} has no thread with ${formatValue(other)}`);
  return thread;
}

/** Converts the `message` of the party to move. `to` defaults to the agent, or for a provider to the client. */
export function parseAuthorityMessage(
  message: PlainMessage,
  game: AuthorityGame,
  side: number,
): AuthorityMove {
  const { frame, session, organisation } = game;
  const sender = frame.parties[session.toMove];
  const { from = sender, to = frame.parties[session.toMove === 0 ? side : 0] } = parseWithSchema(
    HEADER_SCHEMA,
    message,
  );
  if (from !== sender)
    throw new InputError(`it is the turn of ${formatValue(sender)}, got from ${formatValue(from)}`);
  const { primitive } = message as AuthorityMove;
  const completeDeal = (object: object | undefined): Outcome => {
    const { lastProposal } = getThread(game, session.toMove, to);
    return organisation.issues.space.parseOutcome({ ...lastProposal?.toJSON(), ...object });
  };
  switch (primitive) {
    case "wait":
    case "withdraw":
      parseWithSchema(EMPTY_SCHEMA, message);
      return primitive === "wait" ? WAIT : { primitive, from, to };
    case "offer":
      return { primitive, from, to, deal: completeDeal(parseWithSchema(OFFER_SCHEMA, message).object) };
    case "accept":
    case "reject": {
      const { object } = parseWithSchema(ANSWER_SCHEMA, message);
      return { primitive, from, to, deal: object === undefined ? [] : completeDeal(object) };
    }
    case "request": {
      const { deal } = parseWithSchema(REQUEST_SCHEMA, message);
      return { primitive, from, to, deal: withErrorContext("deal", () => parseFormula(deal)) };
    }
    case "appeal": {
      const { object, ...stated } = parseWithSchema(APPEAL_SCHEMA, message);
      const { claim, grounds } = parseAppeal(stated, organisation.issues, organisation.argumentEvaluator);
      return { primitive, from, to, claim, grounds, deal: object && completeDeal(object) };
    }
    default: {
      const { object, condition: conditionText, act } = parseWithSchema(CONDITIONAL_SCHEMA, message);
      if ((object === undefined) === (conditionText === undefined))
        throw new InputError(`${primitive} needs exactly one of "object" and "condition"`);
      const condition: Act =
        conditionText === undefined
          ? {
              negated: primitive === "threaten",
              illocution: { primitive: "accept", from: to, to: from, deal: completeDeal(object) },
            }
          : withErrorContext("condition", () => parseAct(conditionText, to));
      const consequence = withErrorContext("act", () => organisation.readConsequence(act, from, to));
      return { primitive, from, to, condition, consequence };
    }
  }
}

/** Inverts `parseAuthorityMessage` for the `move` that `sender` has just made. */
export function formatAuthorityMessage(
  move: AuthorityMove,
  game: AuthorityGame,
  sender: number,
): PlainMessage {
  if (move.primitive === "wait") return { primitive: "wait" };
  const { primitive, from, to } = move;
  const header = { primitive, from, to };
  switch (move.primitive) {
    case "withdraw":
      return header;
    case "request":
      return { ...header, deal: formatContent(convertToFormula(move.deal)) };
    case "appeal":
      return {
        ...header,
        claim: formatContent(move.claim),
        grounds: formatContent(move.grounds),
        sources: game.organisation.argumentEvaluator.computeSupport(move.grounds, from),
        ...(move.deal instanceof Outcome && { object: move.deal.toJSON() }),
      };
    case "threaten":
    case "reward":
      return { ...header, ...formatCondition(move), act: formatContent(move.consequence) };
    default:
      return { ...header, object: getThread(game, sender, to).lastProposal?.toJSON() };
  }
}

/** A condition that holds an `Outcome` is the usual one: that the hearer accepts this deal. */
function formatCondition({ condition }: Conditional): object {
  const { illocution } = condition;
  return "deal" in illocution && illocution.deal instanceof Outcome
    ? { object: illocution.deal.toJSON() }
    : { condition: formatContent(condition) };
}
