// The schemas of requests and responses. They validate the requests, and generate the OpenAPI description.
import { z } from "zod";
import { HTTP_STATUS_BY_REASON } from "./http-error.ts";
import { type Cursor, SESSION_STATUSES } from "./storage/session-store.ts";

const PAGE_SIZE = { default: 100, max: 1000 } as const;

/** These become `#/components/schemas/ID`. The description replaces both offers with the scenario's attributes. */
export const COMPONENTS = z.registry<{ id: string }>();
const OFFER = z.record(z.string(), z.unknown()).readonly().register(COMPONENTS, { id: "Offer" });
const PARTIAL_OFFER = z.unknown().register(COMPONENTS, { id: "PartialOffer" });
const STATUS = z.enum(SESSION_STATUSES).register(COMPONENTS, { id: "Status" });

const NOTE = z.string().describe("Free text. It is stored and returned, and never interpreted.");
const FINAL = z.boolean().describe("The sender's claim that this offer is its last.");
const WARNINGS = z.array(z.string()).readonly().describe("Why the counterpart's offer cannot become a deal.");

/** Environments other than `offers` have more primitives and keys, which their sessions validate. */
const MOVE = z
  .object({ primitive: z.string(), object: OFFER.optional() })
  .register(COMPONENTS, { id: "Move" });

/** A move of either party. */
const RECORDED_MOVE = MOVE.extend({
  object: PARTIAL_OFFER.optional(),
  note: NOTE.optional(),
  final: FINAL.optional(),
  sent: PARTIAL_OFFER.optional(),
  warnings: WARNINGS.optional(),
}).register(COMPONENTS, { id: "RecordedMove" });

export const PROBLEM = z
  .strictObject({ error: z.string(), reason: z.enum(Object.keys(HTTP_STATUS_BY_REASON)) })
  .register(COMPONENTS, { id: "Problem" });

const createCountSchema = (description: string): z.ZodInt => z.int().min(0).describe(description);
const TIME = z.string().meta({ format: "date-time" });
/** PostgreSQL cannot store a NUL or a lone surrogate. */
export const LABEL = z
  .string()
  .min(1)
  .max(200)
  .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), "must have no control characters");

export const OPEN_REQUEST = z.strictObject({
  opens: z.boolean().default(false).describe("Whether the agent makes the first move."),
});

export const OPEN_RESPONSE = z.strictObject({
  id: z.string(),
  rounds: z.int().min(1).optional().describe("The session's deadline, unless it is hidden."),
  move: MOVE.optional(),
});

/** The session validates `primitive`, `object` and `note`. */
export const OFFERS_MESSAGE = z.strictObject({
  primitive: z.string(),
  object: PARTIAL_OFFER.optional(),
  note: NOTE.nullish(),
  final: FINAL.nullish(),
});

export const MOVE_REQUEST = z
  .looseObject({
    ...OFFERS_MESSAGE.shape,
    turn: createCountSchema(
      "The number of moves so far. The same move at the same turn gets the same answer again.",
    ),
  })
  .register(COMPONENTS, { id: "MoveRequest" });

export const MOVE_RESPONSE = z.strictObject({
  move: MOVE.optional(),
  status: STATUS,
  warnings: WARNINGS.optional(),
});

export const SESSION_RESPONSE = z.strictObject({ moves: z.array(RECORDED_MOVE), status: STATUS });

/** The agent validates the terms. */
export const OPERATOR_OPEN_REQUEST = OPEN_REQUEST.extend({
  preferences: z.unknown().optional().describe("The agent's preferences, as in a scenario file."),
  utility: z.string().optional().describe("The agent's utility as a formula, instead of `preferences`."),
  values: z.unknown().optional().describe("The constants and tables of the formula."),
  unit: z.string().optional().describe("The unit of the formula, such as a currency."),
  walkAway: z.unknown().optional().describe("The agent's walk-away value, as in a scenario file."),
  discount: z.number().optional(),
  rounds: z.int().min(1).optional().describe("The deadline."),
  conduct: z.unknown().optional().describe("The agent's conduct rules."),
  counterpart: z
    .union([LABEL, z.array(LABEL).max(100)])
    .optional()
    .describe(
      "For an agent that argues: the id of the counterpart's account, or a market's partners' names.",
    ),
  reference: LABEL.optional().describe("The operator's own label, such as an order number."),
  idempotencyKey: LABEL.optional().describe("A repeated request with this key returns the same session."),
});

export const OPERATOR_OPEN_RESPONSE = OPEN_RESPONSE.extend({
  token: z.string().describe("The counterpart's bearer token, for this session only."),
});

export const LIST_QUERY = z.strictObject({
  status: z.enum(SESSION_STATUSES).optional(),
  reference: LABEL.optional(),
  limit: z.coerce.number().int().min(1).max(PAGE_SIZE.max).default(PAGE_SIZE.default),
  cursor: z
    .string()
    .regex(/^\d{1,15}_[\w-]+$/, 'must be the "next" of the previous page')
    .transform(
      (cursor): Cursor => ({ updatedAt: Number.parseInt(cursor, 10), id: cursor.replace(/^\d+_/, "") }),
    )
    .optional()
    .describe("The `next` of the previous page."),
});

/** Formats the cursor that `LIST_QUERY` parses. */
export function formatCursor({ updatedAt, id }: Cursor): string {
  return `${updatedAt}_${id}`;
}

export const LIST_RESPONSE = z.strictObject({
  sessions: z.array(
    z.strictObject({
      id: z.string(),
      status: STATUS,
      updatedAt: TIME,
      reference: z.string().optional(),
      payoff: z.number().optional(),
      noDealPayoff: z.number().optional(),
      deal: OFFER.optional(),
    }),
  ),
  next: z.string().nullable(),
});

export const OPERATOR_SESSION_RESPONSE = SESSION_RESPONSE.extend({
  opens: z.boolean(),
  rounds: z.int().min(1),
  agent: z.string().describe("The id of the policy, scenario and side that the session runs on."),
  reference: z.string().optional(),
  terms: z.unknown().optional().describe("The session's own terms."),
  createdAt: TIME,
  updatedAt: TIME,
  payoff: z.number().nullable(),
  noDealPayoff: z.number(),
  explanations: z.array(z.unknown()),
});

export const TRANSCRIPTS_QUERY = z.strictObject({
  status: z.enum(SESSION_STATUSES).exclude(["running"]).optional(),
});

export const POLICY_QUERY = z.strictObject({
  agent: z
    .string()
    .regex(/^[0-9a-f]{32}$/, "must be the agent id of a session")
    .optional()
    .describe("By default, the agent of new sessions."),
});

export const STATS_RESPONSE = z.strictObject({
  running: createCountSchema("The number of running sessions."),
  ended: createCountSchema("The number of stored ended sessions."),
  deals: createCountSchema("The number of stored deals, which `ended` includes."),
  moves: createCountSchema("The number of counterpart moves since this instance started."),
  decisions: createCountSchema("The number of agent decisions since this instance started."),
  fallbacks: createCountSchema("The number of those decisions made by the fallback."),
  fallback: z.string().describe("The name of the fallback heuristic."),
  agent: z.string().describe("The id of the agent of new sessions."),
  learned: createCountSchema("The number of sessions that this agent has learned from."),
  cpuSeconds: z.number().describe("The CPU time of the process."),
  peakMemory: createCountSchema("The peak resident memory of the process, in bytes."),
});
