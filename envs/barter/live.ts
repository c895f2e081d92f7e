import * as z from "zod/mini";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import {
  createMessageSchema,
  EMPTY_MESSAGE_SCHEMA,
  listPartyNames,
  PARTIES_SCHEMA,
} from "../core/dialogue-schemas.ts";
import { defineDialogueAdapter } from "../core/live-dialogue.ts";
import { createBarterCodec } from "./codec.ts";
import { BarterGame } from "./game.ts";
import { getLastProposal } from "./model/frame.ts";
import { ACCEPT, type BarterMessage, type Proposal, reverseExchange, WITHDRAW } from "./model/proposal.ts";
import type { BarterScenario } from "./model/scenario.ts";
import { computeExchangePayoff } from "./model/solutions.ts";
import {
  LANGUAGE_FIELDS,
  PARTY_FIELDS,
  PROPOSAL_FIELDS,
  parseProposal,
  serializeProposal,
} from "./plain-data.ts";

const SCENARIO_SCHEMA = z.object({
  name: z.string(),
  ...LANGUAGE_FIELDS,
  roundCost: z.number(),
  parties: PARTIES_SCHEMA,
});
const PARTY_SCHEMA = z.object({ name: z.string(), ...PARTY_FIELDS });
const PROPOSE_SCHEMA = createMessageSchema(PROPOSAL_FIELDS);
const UNKNOWN_STATE = { resources: [], goals: [] };

export const BARTER_ADAPTER = defineDialogueAdapter<BarterScenario, BarterGame, BarterMessage>(
  {
    name: "barter",
    fallbackName: "prudent",
    createCodec: createBarterCodec,
  },
  {
    listParties: listPartyNames,

    extractSide(input, side) {
      const scenario = parseWithSchema(SCENARIO_SCHEMA, input);
      const parties = scenario.parties.map((party, index) =>
        index === side
          ? parseWithSchema(PARTY_SCHEMA, party, ["parties", index])
          : { name: party.name, ...UNKNOWN_STATE, believes: UNKNOWN_STATE },
      );
      return { ...scenario, parties };
    },

    createGame: (scenario, side, rounds) => new BarterGame(scenario, rounds, side),

    parseMessage(message, { frame, session }) {
      if (message.primitive !== "Propose") {
        parseWithSchema(EMPTY_MESSAGE_SCHEMA, message);
        return message.primitive === "Accept" ? ACCEPT : WITHDRAW;
      }
      const language = frame.object;
      const proposal = parseProposal(language, parseWithSchema(PROPOSE_SCHEMA, message));
      const { goals } = session.turns < 2 ? proposal : (session.log[session.turns - 2] as Proposal);
      if (goals.join() !== proposal.goals.join())
        throw new InputError(
          `goals must be ${language.formatItems(goals)}, as in the sender's last proposal; got ${language.formatItems(proposal.goals)}`,
        );
      return proposal;
    },

    formatMessage: (move, { frame }) => ({
      primitive: move.primitive,
      ...(move.primitive === "Propose" && serializeProposal(frame.object, move)),
    }),

    getUtility({ primitive }, game, side) {
      if (primitive === "Withdraw") return undefined;
      const proposal = getLastProposal(game.session) as Proposal;
      const exchange = primitive === "Propose" ? proposal : reverseExchange(proposal);
      return computeExchangePayoff(game.frame.object, game.view(side).party, exchange);
    },
  },
);
