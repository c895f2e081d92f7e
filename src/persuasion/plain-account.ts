// The history with one counterpart as JSON, from one agent's point of view, so that it can outlast a session.
import * as z from "zod/mini";
import { assertIntegerInRange } from "../errors.ts";
import { parseWithSchema } from "../parsing/schema-issue.ts";
import { COUNT_SCHEMA, NAMES_SCHEMA, type ReadonlyOutput } from "../parsing/schemas.ts";
import { ARGUMENTS, REACTIONS } from "./arguments.ts";
import { type Account, type Ledger, ReputationCounters } from "./ledger.ts";

const RECORD_SCHEMA = z.object({
  promisesKept: COUNT_SCHEMA,
  promisesBroken: COUNT_SCHEMA,
  falseAppeals: COUNT_SCHEMA,
  threatsKept: COUNT_SCHEMA,
  threatsBroken: COUNT_SCHEMA,
  argumentCount: COUNT_SCHEMA,
  weightedThreatCount: z.number().check(z.gte(0)),
  /** By kind of argument: the latest reaction that this agent got. */
  reactions: z.partialRecord(z.enum(ARGUMENTS), z.enum(REACTIONS)),
  /** The desires that this agent appealed to, and that the other denied having. */
  deniedDesires: NAMES_SCHEMA,
});

const ACCOUNT_SCHEMA = z.object({
  own: RECORD_SCHEMA,
  theirs: RECORD_SCHEMA,
  /** The promises of past deals and the defied threats that are not yet settled, oldest first. */
  obligations: z.array(
    z.object({
      debtor: z.enum(["own", "theirs"]),
      kind: z.enum(["promise", "threat"]),
      about: z.string(),
    }),
  ),
});

export type PlainAccount = ReadonlyOutput<typeof ACCOUNT_SCHEMA>;
export type Obligation = PlainAccount["obligations"][number];

/** The party indices of an account's two agents. */
export type AccountParties = Readonly<Record<Obligation["debtor"], number>>;

const EMPTY_RECORD = { ...new ReputationCounters(), reactions: {}, deniedDesires: [] };

/** The account with a counterpart that the agent has not met. */
export const EMPTY_ACCOUNT: PlainAccount = { own: EMPTY_RECORD, theirs: EMPTY_RECORD, obligations: [] };

/** Returns a validated copy of `data`. @throws InputError With the path of the first invalid value. */
export function parseAccount(data: unknown): PlainAccount {
  return parseWithSchema(ACCOUNT_SCHEMA, data);
}

/**
 * Copies `plain` into a new `account` of `ledger`. Its defied threats stay outside, as they affect no argument.
 * @param ownDueDay The day on which the agent's own promises fall due. The counterpart's are due on day 1.
 */
export function loadAccount<Negotiation>(
  ledger: Ledger<Negotiation>,
  account: Account<Negotiation>,
  plain: PlainAccount,
  parties: AccountParties,
  ownDueDay = 1,
): void {
  for (const key of ["own", "theirs"] as const) {
    const { reactions, deniedDesires, ...counts } = plain[key];
    Object.assign(account.reputation[parties[key]], counts);
    account.reactions[parties[key]] = ARGUMENTS.map((kind) => reactions[kind]);
    account.deniedDesires[parties[key]] = [...deniedDesires];
  }
  for (const [storedIndex, { debtor, kind, about }] of plain.obligations.entries()) {
    const due = debtor === "own" ? ownDueDay : 1;
    if (kind === "promise") ledger.debts.push({ account, debtor: parties[debtor], about, due, storedIndex });
  }
}

/**
 * Converts `account` and its debts in `ledger` to plain data.
 * @param stored What `loadAccount` copied. Its obligations that are still open come first, as the same objects.
 */
export function exportAccount<Negotiation>(
  ledger: Pick<Ledger<Negotiation>, "debts">,
  account: Account<Negotiation>,
  parties: AccountParties,
  stored = EMPTY_ACCOUNT,
): PlainAccount {
  const [own, theirs] = [parties.own, parties.theirs].map((party) => ({
    ...account.reputation[party],
    reactions: Object.fromEntries(
      account.reactions[party].flatMap((reaction, i) => (reaction ? [[ARGUMENTS[i], reaction]] : [])),
    ),
    deniedDesires: [...new Set(account.deniedDesires[party])],
  }));
  const debts = ledger.debts.filter((debt) => debt.account === account);
  const openIndices = new Set(debts.map(({ storedIndex }) => storedIndex));
  const remaining = stored.obligations.filter(
    ({ kind }, index) => kind === "threat" || openIndices.has(index),
  );
  const added = debts
    .filter(({ storedIndex }) => storedIndex === undefined)
    .map(
      ({ debtor, about }): Obligation => ({
        debtor: debtor === parties.own ? "own" : "theirs",
        kind: "promise",
        about,
      }),
    );
  return { own, theirs, obligations: [...remaining, ...added] };
}

/** Returns `account` without the obligation at `index`, which counts toward its debtor's credibility. */
export function settleObligation(account: PlainAccount, index: number, isKept: boolean): PlainAccount {
  const { obligations } = account;
  const { debtor, kind } = obligations[assertIntegerInRange("obligation", index, 0, obligations.length - 1)];
  const counter = `${kind}s${isKept ? "Kept" : "Broken"}` as const;
  return {
    ...account,
    [debtor]: { ...account[debtor], [counter]: account[debtor][counter] + 1 },
    obligations: obligations.toSpliced(index, 1),
  };
}
