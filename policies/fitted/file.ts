import * as z from "zod/mini";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { assertSupportedVersion, COUNT_SCHEMA, type ReadonlyOutput } from "../../src/parsing/schemas.ts";
import { DECISION_FEATURES, OFFER_FEATURES, STAGE_COUNT } from "./features.ts";
import { QUANTILE_SCORES } from "./linear-model.ts";

export const FITTED_FORMAT = "negotiation-gym/fitted-agent";
export const FITTED_VERSION = 1;
/** The end of a fitted agent's file name. */
export const FITTED_SUFFIX = ".fitted.json";
/** Keeps every weighted sum finite. */
const MAX_WEIGHT = 1e9;

const FRACTION_SCHEMA = z.number().check(z.gte(0), z.lte(1));

/** Creates the schema of one row of `length` numbers for each stage. */
function createStageTableSchema(length: number): z.ZodMiniType<number[][]> {
  const weight = z.number().check(z.gte(-MAX_WEIGHT), z.lte(MAX_WEIGHT));
  return z.array(z.array(weight).check(z.length(length))).check(z.length(STAGE_COUNT));
}

/** The weights of a logistic model. */
const DECISION_SCHEMA = createStageTableSchema(DECISION_FEATURES.length);

const FITTED_MODEL_SCHEMA = z.strictObject({
  format: z.literal(FITTED_FORMAT),
  version: z.literal(FITTED_VERSION),
  /** The agent's name in the logs, and the number of sessions fitted to. */
  agent: z.string(),
  sessions: COUNT_SCHEMA,
  /** The weights of the linear model of its next offer's utility. */
  offer: createStageTableSchema(OFFER_FEATURES.length),
  /** The quantiles of that model's residuals. */
  residuals: createStageTableSchema(QUANTILE_SCORES.length),
  /** The correlation between two residuals of one session. */
  sessionCorrelation: FRACTION_SCHEMA,
  /** The probability of repeating an offer of about the right utility, if there is one. */
  repeatProbability: FRACTION_SCHEMA,
  /** For each stage, how a frequency model of the other side rates its new offers in their bands. 0.5 is at random. */
  bandPercentiles: z.array(FRACTION_SCHEMA).check(z.length(STAGE_COUNT)),
  accept: DECISION_SCHEMA,
  /** Null if the agent never walked away. */
  walkAway: z.nullable(DECISION_SCHEMA),
  /** Whether it offers an outcome that it has received. Null if it never did. */
  returnOffer: z.nullable(DECISION_SCHEMA),
  /** Whether that outcome is the best received, and not the one nearest the offer model's utility. */
  returnBest: DECISION_SCHEMA,
});

/** The content of a fitted agent's file. */
export type FittedModel = ReadonlyOutput<typeof FITTED_MODEL_SCHEMA>;

/** Validates the parsed JSON of a fitted agent's file. @throws InputError With the path of the invalid value. */
export function validateFittedModel(data: unknown): FittedModel {
  assertSupportedVersion(data, FITTED_FORMAT, FITTED_VERSION);
  return parseWithSchema(FITTED_MODEL_SCHEMA, data);
}
