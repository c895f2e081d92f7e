// What the live games of `persuasion` and `market` share: terms that hold accounts and threats.
import * as z from "zod/mini";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { NAMES_SCHEMA } from "../../src/parsing/schemas.ts";
import { EMPTY_ACCOUNT, type PlainAccount, parseAccount } from "../../src/persuasion/plain-account.ts";
import type { LiveGame } from "./live-adapter.ts";

/** What a session knows beside the scenario. */
export interface ArgumentTerms {
  /** The history with each counterpart, by the operator's id. */
  readonly accounts: ReadonlyMap<string, PlainAccount>;
  /** The actions that the agent may threaten with. */
  readonly threats: readonly string[];
}

/** A live game in which the parties promise, appeal and threaten. */
export interface ArguingGame extends LiveGame {
  /** Every action that the agent could threaten with. */
  readonly threatNames: readonly string[];
  readonly argumentTerms: ArgumentTerms;
  /**
   * Returns the accounts after the messages so far, by the ids of `argumentTerms`.
   * @param omitsScenarioDebts Whether to omit the scenario's debts of the partners that `argumentTerms` does not name.
   */
  exportAccounts(omitsScenarioDebts?: boolean): Map<string, PlainAccount>;
}

const TERMS_SCHEMA = z.looseObject({
  accounts: z.optional(z.unknown()),
  threats: z._default(NAMES_SCHEMA, []),
});

/** Reads the keys `accounts` and `threats` of a session's `terms`, and returns the other keys as `otherTerms`. */
export function readArgumentTerms(terms: object): ArgumentTerms & { readonly otherTerms: object } {
  const { accounts = {}, threats, ...otherTerms } = parseWithSchema(TERMS_SCHEMA, terms);
  if (typeof accounts !== "object" || accounts === null || Array.isArray(accounts))
    throw new InputError(
      `accounts: expected an object of counterpart ids to accounts, got ${formatValue(accounts)}`,
    );
  const entries = Object.entries(accounts).map(([id, account]): [string, PlainAccount] => [
    id,
    account === null
      ? EMPTY_ACCOUNT
      : withErrorContext(`the account ${formatValue(id)}`, () => parseAccount(account)),
  ]);
  return { accounts: new Map(entries), threats, otherTerms };
}
