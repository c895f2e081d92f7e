import { z } from "zod";
import { HttpError } from "./http-error.ts";
import { validateInput } from "./request-parsing.ts";
import { type AppDependencies, defineRoute, type Route } from "./route.ts";
import { formatCursor, LABEL, LIST_QUERY } from "./schemas.ts";

const OBLIGATION = z.strictObject({
  id: z.string(),
  session: z.string(),
  counterpart: z
    .string()
    .nullable()
    .describe("The operator's id of the counterpart, if the session had one."),
  partner: z.string().describe("The other party's name within the session."),
  debtor: z.enum(["own", "theirs"]).describe("Who has to act: the agent or the counterpart."),
  kind: z.enum(["promise", "threat"]),
  about: z.string(),
  createdAt: z.string().meta({ format: "date-time" }),
});

/** Creates the operator's routes for the ledger of agents that argue. */
export function createLedgerRoutes({ ledger }: AppDependencies): Route[] {
  return [
    defineRoute({
      method: "GET",
      path: "/operator/obligations",
      operationId: "listObligations",
      summary: "List the promises and defied threats that are not settled, oldest first",
      access: "operator",
      query: LIST_QUERY.pick({ limit: true, cursor: true }).extend({ counterpart: LABEL.optional() }),
      response: z.strictObject({ obligations: z.array(OBLIGATION), next: z.string().nullable() }),
      errorStatuses: [503],
      async handleRequest({ query: { counterpart, limit, cursor } }) {
        const rows = await ledger.listObligations(counterpart, limit + 1, cursor);
        const obligations = rows.slice(0, limit).map(({ sessionId, updatedAt, ...obligation }) => ({
          ...obligation,
          session: sessionId,
          createdAt: new Date(updatedAt).toISOString(),
        }));
        return { obligations, next: rows.length > limit ? formatCursor(rows[limit - 1]) : null };
      },
    }),
    defineRoute({
      method: "POST",
      path: "/operator/obligations/:id/settlement",
      operationId: "settleObligation",
      summary: "Record whether an obligation was kept",
      access: "operator",
      body: z.strictObject({ kept: z.boolean() }),
      response: z.strictObject({ id: z.string(), kept: z.boolean() }),
      errorStatuses: [409, 503],
      async handleRequest({ id, body: { kept } }) {
        const settlement = await ledger.settleObligation(validateInput("the id", LABEL, id), kept);
        if (settlement === undefined) throw new HttpError("not-found", "there is no such obligation");
        if (settlement.isKept !== kept)
          throw new HttpError("conflict", `the obligation is already settled with kept ${settlement.isKept}`);
        return { id, kept };
      },
    }),
    defineRoute({
      method: "GET",
      path: "/operator/counterparts/:id",
      operationId: "readAccount",
      summary: "Read the history with a counterpart",
      access: "operator",
      response: z.strictObject({
        own: z.unknown(),
        theirs: z.unknown(),
        obligations: z.array(z.unknown()).readonly(),
      }),
      errorStatuses: [503],
      async handleRequest({ id }) {
        const account = await ledger.findAccount(validateInput("the id", LABEL, id));
        if (account === null) throw new HttpError("not-found", "no ended session has this counterpart");
        return account;
      },
    }),
  ];
}
