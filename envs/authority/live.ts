import * as z from "zod/mini";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { ATTRIBUTES_SCHEMA, PROFILE_SCHEMA } from "../../src/scenarios/schema.ts";
import type { AdditiveDefinition } from "../../src/utilities/additive.ts";
import { listPartyNames, PARTIES_SCHEMA } from "../core/dialogue-schemas.ts";
import { defineDialogueAdapter } from "../core/live-dialogue.ts";
import { createAuthorityCodec } from "./codec.ts";
import { AuthorityGame } from "./game.ts";
import { formatAuthorityMessage, getThread, parseAuthorityMessage } from "./live-messages.ts";
import type { AuthorityMove } from "./model/frame.ts";
import type { AuthorityPartyDefinition, AuthorityScenario } from "./model/scenario.ts";
import { KNOWLEDGE_SCHEMA, SOCIETY_SCHEMA } from "./plain-data.ts";

const SCENARIO_SCHEMA = z.object({
  name: z.string(),
  society: SOCIETY_SCHEMA,
  issues: ATTRIBUTES_SCHEMA,
  rules: NAMES_SCHEMA,
  parties: PARTIES_SCHEMA,
  messageCost: z.number(),
});
const SANCTIONS_SCHEMA = z.array(z.object({ act: z.string(), cost: z.number(), effect: z.number() }));
const PARTY_SCHEMA = z.object({
  name: z.string(),
  utility: PROFILE_SCHEMA.shape.utility.check(
    z.refine(({ type }) => type === "additive", 'expected the type "additive"'),
  ) as z.ZodMiniType<AdditiveDefinition>,
  reservation: z.number(),
  unawareOf: NAMES_SCHEMA,
  knows: KNOWLEDGE_SCHEMA,
  precedents: NAMES_SCHEMA,
  threats: SANCTIONS_SCHEMA,
  rewards: SANCTIONS_SCHEMA,
});
/** The effect of another party's act is the agent's own gain or loss. Its cost is private to that party. */
const EFFECTS_SCHEMA = z._default(
  z.array(
    z.pipe(
      z.object({ act: z.string(), effect: z.number() }),
      z.transform(({ act, effect }) => ({ act, cost: 0, effect })),
    ),
  ),
  [],
);
const COUNTERPART_SCHEMA = z.object({ threats: EFFECTS_SCHEMA, rewards: EFFECTS_SCHEMA });

export const AUTHORITY_ADAPTER = defineDialogueAdapter<AuthorityScenario, AuthorityGame, AuthorityMove>(
  {
    name: "authority",
    fallbackName: "boulware",
    createCodec: createAuthorityCodec,
  },
  {
    listParties: listPartyNames,

    extractSide(input, side) {
      const scenario = parseWithSchema(SCENARIO_SCHEMA, input);
      const terms = scenario.issues.map(() => ({ weight: 0, scores: [[0, 0] as const] }));
      const parties = scenario.parties.map((party, index): AuthorityPartyDefinition => {
        if (index === side) return parseWithSchema(PARTY_SCHEMA, party, ["parties", index]);
        const sharesThread = side === 0 || index === 0;
        return {
          name: party.name,
          utility: { type: "additive", terms },
          reservation: 0,
          unawareOf: [],
          knows: [],
          precedents: [],
          ...parseWithSchema(COUNTERPART_SCHEMA, sharesThread ? party : {}, ["parties", index]),
        };
      });
      return { ...scenario, parties };
    },

    createGame: (scenario, _side, rounds) => new AuthorityGame(scenario, rounds),
    parseMessage: parseAuthorityMessage,
    formatMessage: formatAuthorityMessage,

    getUtility(move, game, side) {
      if (move.primitive === "wait") return undefined;
      const { deal, proposals } = getThread(game, side, move.to);
      return (deal ?? proposals.at(-1))?.getUtility(game.view(side).party.utility);
    },

    hasLeft(game, side) {
      const { threads, ending } = game.view(side);
      const hasDeal = threads.some(({ deal }) => deal !== undefined);
      return !hasDeal && (ending === "deal" || !threads.some(({ active }) => active));
    },

    listThreats: ({ parties }, side) => parties[side].threats.map(({ act }) => act),
    restrictThreats: (game, side, allowed) => game.view(side).party.restrictThreats(allowed),
  },
);
