import * as z from "zod/mini";
import { InputError } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { createMessageSchema, EMPTY_MESSAGE_SCHEMA } from "../core/dialogue-schemas.ts";
import { defineDialogueAdapter } from "../core/live-dialogue.ts";
import { createSplitCodec } from "./codec.ts";
import { SplitGame } from "./game.ts";
import { getLastOffer } from "./model/frame.ts";
import { ACCEPT, type Offer, type SplitMessage } from "./model/moves.ts";
import { getPool, getValuation, POOLS } from "./model/pool.ts";

const TRIPLE_SCHEMA = z.tuple([z.number(), z.number(), z.number()]);
const TERMS_SCHEMA = z.strictObject({ pool: TRIPLE_SCHEMA, values: TRIPLE_SCHEMA });
const SIDE_SCHEMA = z.object({
  name: z.string(),
  discount: z.optional(z.number()),
  /** The default terms of a session. */
  terms: z.optional(TERMS_SCHEMA),
});
const INSTANCES_SCHEMA = z.object({
  instances: z.optional(
    z.array(z.object({ pool: TRIPLE_SCHEMA, values: z.tuple([TRIPLE_SCHEMA, TRIPLE_SCHEMA]) })),
  ),
});
const OFFER_SCHEMA = createMessageSchema({ keep: TRIPLE_SCHEMA });

type SplitSide = z.output<typeof SIDE_SCHEMA>;

/** Never played: a session without terms is rejected. */
const PLACEHOLDER_TERMS = { pool: POOLS[0].counts, values: POOLS[0].valuations[0].values };

export const SPLIT_ADAPTER = defineDialogueAdapter<SplitSide, SplitGame, SplitMessage>(
  {
    name: "split",
    fallbackName: "demand 7",
    createCodec: createSplitCodec,
  },
  {
    listParties: () => ["A", "B"],

    extractSide(scenario, side) {
      const { instances = [] } = parseWithSchema(INSTANCES_SCHEMA, scenario);
      const terms = instances.length === 1 && { pool: instances[0].pool, values: instances[0].values[side] };
      return { ...parseWithSchema(SIDE_SCHEMA, scenario), ...(terms && { terms }) };
    },

    // The counterpart's values are never read, so they repeat the agent's.
    createGame({ name, discount, terms }, _side, rounds) {
      const { pool, values } = terms ?? PLACEHOLDER_TERMS;
      return new SplitGame({ name, discount, instances: [{ pool, values: [values, values] }] }, rounds);
    },

    applyTerms(scenario, input) {
      const terms = parseWithSchema(TERMS_SCHEMA, input);
      getValuation(getPool(terms.pool), terms.values);
      return { ...scenario, terms };
    },

    assertPlayable({ terms }) {
      if (terms === undefined)
        throw new InputError(
          "the scenario has no single instance, so a session needs terms: { pool, values }",
        );
    },

    parseMessage(message) {
      if (message.primitive === "Offer")
        return { primitive: "Offer", keep: parseWithSchema(OFFER_SCHEMA, message).keep };
      parseWithSchema(EMPTY_MESSAGE_SCHEMA, message);
      return ACCEPT;
    },

    formatMessage: (move) =>
      move.primitive === "Offer" ? { primitive: "Offer", keep: move.keep } : { ...move },

    getUtility({ primitive }, game, side) {
      const offer = getLastOffer(game.session) as Offer;
      const view = game.view(side);
      return primitive === "Offer"
        ? view.valuation.pointsByOffer[offer.id]
        : view.computeReceivedPoints(offer);
    },
  },
);
