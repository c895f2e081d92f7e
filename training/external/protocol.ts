// The messages of the agent line protocol: one JSON object per line, and one response per request.
// Both ends ignore unknown keys.
import { z } from "zod";
import { BASIC_PRIMITIVES } from "../../src/protocol/alternating-offers.ts";

export const PROTOCOL_VERSION = 1;

const indexSchema = z.int().min(0);
const objectSchema = z.record(z.string(), z.union([z.string(), z.number(), z.boolean()]));
const primitiveSchema = z.enum(BASIC_PRIMITIVES);

/** The other parties' messages since the previous request, oldest first. */
const messagesSchema = z.array(
  z.object({ party: indexSchema, primitive: primitiveSchema, object: objectSchema.optional() }),
);

const helloRequestSchema = z.object({
  type: z.literal("hello"),
  version: z.int(),
  /** A directory that only this process uses, and that persists across its sessions and restarts. */
  storage: z.string().optional(),
});

/**
 * negym sends every key but `texts`, `table` and `name`, and `files` only to an adapter.
 * `negym agent` reads the first of `scenario`, `files`, `texts` and `table` that is present.
 */
const startRequestSchema = z.object({
  type: z.literal("start"),
  /** A `Scenario` with only the agent's profile. Validated by `validateScenario`. */
  scenario: z.unknown().optional(),
  /** A digest of `scenario`, for caching. */
  key: z.string().optional(),
  /** The paths of the agent's side of the scenario, in a framework's format. */
  files: z.object({ domain: z.string().optional(), profile: z.string() }).optional(),
  /** The contents of such files. */
  texts: z.object({ domain: z.string().optional(), profile: z.string() }).optional(),
  /** The utility of every outcome, with the last attribute varying fastest. Null stands for minus infinity. */
  table: z
    .object({
      attributes: z.unknown(),
      utilities: z.array(z.number().nullable()),
      reservation: z.number().nullable(),
      discount: z.number(),
    })
    .optional(),
  /** The name of the scenario in `files`, `texts` or `table`. */
  name: z.string().optional(),
  /** The agent's index in `parties`. */
  party: indexSchema,
  parties: z.array(z.string()).optional(),
  /** The index of the party that sends the first message. */
  opener: indexSchema.optional(),
  /** The deadline. If absent, the deadline is a duration, and only `time` measures progress. */
  rounds: z.int().min(1).optional(),
  seed: z.int().optional(),
  opponent: z.string().optional(),
});

const turnRequestSchema = z.object({
  type: z.literal("turn"),
  /** Counted from 1. */
  round: z.int().min(1),
  /** From 0 at the start to 1 at the deadline. */
  time: z.number().min(0).max(1),
  messages: messagesSchema,
});

const endRequestSchema = z.object({
  type: z.literal("end"),
  ending: z.enum(["deal", "walkaway", "deadline", "forfeit"]),
  deal: objectSchema.nullable(),
  /** The agent's discounted payoff. */
  payoff: z.number().optional(),
  messages: messagesSchema,
});

export const REQUEST_SCHEMA = z.discriminatedUnion("type", [
  helloRequestSchema,
  startRequestSchema,
  turnRequestSchema,
  endRequestSchema,
]);

const moveResponseSchema = z.object({
  type: z.literal("move"),
  /** Propose and ModifReq are both taken as an offer. */
  primitive: primitiveSchema,
  object: objectSchema.nullish(),
  /** The agent's undiscounted utilities of the last offer received and of `object`. */
  utilities: z.object({ received: z.number().nullish(), offered: z.number().nullish() }).nullish(),
});

export const RESPONSE_SCHEMA = z.discriminatedUnion("type", [
  z.object({ type: z.literal("hello"), version: z.int() }),
  z.object({ type: z.literal("ready") }),
  moveResponseSchema,
  z.object({ type: z.literal("error"), message: z.string() }),
]);

export type ProtocolRequest = z.infer<typeof REQUEST_SCHEMA>;
export type HelloRequest = z.infer<typeof helloRequestSchema>;
export type StartRequest = z.infer<typeof startRequestSchema>;
export type TurnRequest = z.infer<typeof turnRequestSchema>;
export type EndRequest = z.infer<typeof endRequestSchema>;
export type UtilityTable = NonNullable<StartRequest["table"]>;
export type PartyMessage = TurnRequest["messages"][number];

export type ProtocolResponse = z.infer<typeof RESPONSE_SCHEMA>;
export type MoveResponse = z.infer<typeof moveResponseSchema>;
