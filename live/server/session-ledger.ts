// Connects the sessions of agents that argue to the stored ledger.
import { ArguingAgent } from "../arguing/agent.ts";
import type { Accounts } from "../arguing/contract.ts";
import { LiveArguingSession } from "../arguing/session.ts";
import type { Agent, Session } from "../contract.ts";
import { HttpError } from "./http-error.ts";
import type { Statement } from "./storage/database.ts";
import { createLedgerStatements, type LedgerStore } from "./storage/ledger-store.ts";

/** Reads the accounts that a new session of `agent` starts from. @param counterparts The operator's ids. */
export async function loadAccounts(
  ledger: LedgerStore,
  agent: Agent,
  counterparts: readonly string[],
): Promise<Accounts> {
  if (!(agent instanceof ArguingAgent))
    throw new HttpError("malformed", "counterpart applies only to a policy of persuasion or market");
  const entries = [];
  for (const id of counterparts) entries.push([id, await ledger.findAccount(id)] as const);
  return Object.fromEntries(entries);
}

/**
 * Creates the effects that book an ended session. Only the accounts that the operator named are changed: a partner
 * could otherwise introduce itself under another's name.
 */
export function createSessionLedgerStatements(id: string, session: Session): Statement[] {
  if (!(session instanceof LiveArguingSession)) return [];
  const { accounts = {} } = session.terms as { accounts?: Accounts };
  return [...session.accountChanges].flatMap(([partner, change]) =>
    createLedgerStatements(id, partner, Object.hasOwn(accounts, partner) ? partner : null, change),
  );
}
