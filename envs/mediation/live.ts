import * as z from "zod/mini";
import { createUnknownNameError, formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import {
  createMessageSchema,
  listPartyNames,
  PARTIES_SCHEMA,
  TEXT_SCHEMA,
  TEXTS_SCHEMA,
} from "../core/dialogue-schemas.ts";
import { defineDialogueAdapter, type PlainMessage } from "../core/live-dialogue.ts";
import { createMediationCodec } from "./codec.ts";
import { MediationGame } from "./game.ts";
import type { Deal } from "./model/agenda.ts";
import type { MediationArgument } from "./model/dispute.ts";
import { checkArgument } from "./model/inference.ts";
import { isPrivate, type MediationMessage } from "./model/locutions.ts";
import type { MediationScenario, StatedArgument } from "./model/scenario.ts";
import { ARGUMENT_SCHEMA, DISPUTE_FIELDS } from "./plain-data.ts";

const SCENARIO_SCHEMA = z.object({
  name: z.string(),
  ...DISPUTE_FIELDS,
  costs: z.object({ mediator: z.number(), public: z.number() }),
  parties: PARTIES_SCHEMA,
});
const PARTY_SCHEMA = z.object({
  name: z.string(),
  reservation: z.number(),
  values: z.array(z.array(z.number())),
  arguments: z.array(ARGUMENT_SCHEMA),
});

/** Any message may announce the mediator's deal, or null for none. */
const INFERRED_FIELD = { inferred: z.optional(z.nullable(TEXTS_SCHEMA)) };
const EMPTY_SCHEMA = createMessageSchema(INFERRED_FIELD);
const DEAL_SCHEMA = createMessageSchema({ deal: TEXTS_SCHEMA, ...INFERRED_FIELD });
const REQUEST_SCHEMA = createMessageSchema({ proposer: TEXT_SCHEMA, deal: TEXTS_SCHEMA, ...INFERRED_FIELD });
const PROVIDE_SCHEMA = createMessageSchema({ argument: ARGUMENT_SCHEMA, ...INFERRED_FIELD });
const REFERENCE_SCHEMA = createMessageSchema({
  argument: z.object({ name: TEXT_SCHEMA }),
  ...INFERRED_FIELD,
});

export const MEDIATION_ADAPTER = defineDialogueAdapter<MediationScenario, MediationGame, MediationMessage>(
  {
    name: "mediation",
    fallbackName: "compromise",
    createCodec: createMediationCodec,
  },
  {
    listParties: listPartyNames,

    extractSide(input, side) {
      const scenario = parseWithSchema(SCENARIO_SCHEMA, input);
      const values = scenario.issues.map(({ options }) => options.map(() => 0));
      const parties = scenario.parties.map((party, index) =>
        index === side
          ? parseWithSchema(PARTY_SCHEMA, party, ["parties", index])
          : { name: party.name, reservation: 0, values, arguments: [] },
      );
      return { ...scenario, parties };
    },

    createGame: (scenario, _side, rounds) => new MediationGame(scenario, rounds, { isLive: true }),

    addDisclosures(scenario, message, { session: { toMove } }) {
      if (message.primitive !== "provide-argument") return scenario;
      const { argument } = parseWithSchema(PROVIDE_SCHEMA, message);
      const sender = scenario.parties[toMove];
      const earlier = sender.arguments.find(({ name }) => name === argument.name);
      if (JSON.stringify(earlier) === JSON.stringify(argument)) return scenario;
      if (earlier !== undefined)
        throw new InputError(
          `argument.name ${formatValue(argument.name)} names another argument of the sender`,
        );
      withErrorContext("argument", () => checkArgument(argument));
      const parties = scenario.parties.with(toMove, {
        ...sender,
        arguments: [...sender.arguments, argument],
      });
      return { ...scenario, parties };
    },

    parseMessage(message, game, side) {
      const move = parseMove(message, game, side);
      const { inferred } = message as z.output<typeof EMPTY_SCHEMA>;
      if (inferred !== undefined)
        game.social.announceDeal(inferred === null ? undefined : parseDeal(game, inferred, "inferred"));
      return move;
    },

    formatMessage(move, { social, frame }, sender, side) {
      const inferred = social.getInferredDeal();
      return {
        primitive: move.primitive,
        ...("proposer" in move && { proposer: frame.parties[move.proposer] }),
        ...("deal" in move && { deal: listTerms(move.deal) }),
        ...("argument" in move && move.argument && { argument: serializeArgument(move.argument) }),
        ...(sender !== side && { inferred: inferred === undefined ? null : listTerms(inferred) }),
      };
    },

    redactMessage(message) {
      const { argument: _argument, ...publicFields } = message;
      return isPrivate(message as MediationMessage) ? publicFields : message;
    },

    getUtility: (move, game, side) =>
      "deal" in move ? game.view(side).preferences.getUtility(move.deal) : undefined,

    hasLeft: ({ social }, side) => social.hasDeparted(side),
  },
);

/** Converts `message`, and validates the type of every field. */
function parseMove(message: PlainMessage, game: MediationGame, side: number): MediationMessage {
  const { primitive } = message as MediationMessage;
  const { frame, session } = game;
  if (primitive === "request-argument") {
    const { proposer: name, deal } = parseWithSchema(REQUEST_SCHEMA, message);
    const proposer = frame.parties.indexOf(name);
    if (proposer < 0) throw createUnknownNameError("proposer", name, frame.parties);
    return { primitive, proposer, deal: parseDeal(game, deal, "deal") };
  }
  if (primitive.endsWith("-deal"))
    return {
      primitive,
      deal: parseDeal(game, parseWithSchema(DEAL_SCHEMA, message).deal, "deal"),
    } as MediationMessage;
  // Only the mediator sees the argument that another party stores or removes.
  if (
    !primitive.endsWith("-argument") ||
    (isPrivate(message as MediationMessage) && session.toMove !== side)
  ) {
    parseWithSchema(EMPTY_SCHEMA, message);
    return { primitive } as MediationMessage;
  }
  const { name } = parseWithSchema(REFERENCE_SCHEMA, message).argument;
  const argument = game.view(session.toMove).arguments.find((candidate) => candidate.name === name);
  if (argument === undefined)
    throw new InputError(`the sender has provided no argument ${formatValue(name)}`);
  return { primitive, argument } as MediationMessage;
}

function parseDeal({ social }: MediationGame, terms: readonly string[], field: string): Deal {
  return withErrorContext(field, () => social.dispute.agenda.parseDeal(...terms));
}

function listTerms({ terms }: Deal): string[] {
  return terms.map(({ text }) => text);
}

function serializeArgument({ name, beliefs, inference, conclusions }: MediationArgument): StatedArgument {
  return { name, beliefs, inference, conclusions };
}
