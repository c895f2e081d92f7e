import { type ArguingGame, readArgumentTerms } from "../../envs/core/live-arguments.ts";
import {
  type AccountChange,
  applyAccountChange,
  computeAccountChange,
} from "../../src/persuasion/account-change.ts";
import { EMPTY_ACCOUNT } from "../../src/persuasion/plain-account.ts";
import { LiveSession } from "../session.ts";
import type { Account, Accounts, ArguingSession } from "./contract.ts";

/** A session of `persuasion` or `market`, one message at a time. Created by an `ArguingAgent`. */
export class LiveArguingSession extends LiveSession implements ArguingSession {
  get transcript(): ArguingSession["transcript"] {
    return this.loadGame()
      .dialogue()
      .map(({ speaker, primitive, text }) => ({ speaker, primitive, text }));
  }

  get accounts(): Record<string, Account> {
    return structuredClone(Object.fromEntries(this.loadGame().exportAccounts()));
  }

  /**
   * By counterpart id: what the session has added to the account. A partner that the terms do not name starts every
   * session with the scenario's debts, so those are not additions.
   */
  get accountChanges(): Map<string, AccountChange> {
    return this.computeAccountChanges(true);
  }

  mergeAccounts(accounts: Accounts): Record<string, Account> {
    const merged = new Map(readArgumentTerms({ accounts }).accounts);
    for (const [id, change] of this.computeAccountChanges(false))
      merged.set(id, applyAccountChange(merged.get(id) ?? EMPTY_ACCOUNT, change));
    return Object.fromEntries(merged);
  }

  private computeAccountChanges(omitsScenarioDebts: boolean): Map<string, AccountChange> {
    const game = this.loadGame();
    const { accounts } = game.argumentTerms;
    return new Map(
      [...game.exportAccounts(omitsScenarioDebts)].map(([id, after]) => [
        id,
        computeAccountChange(accounts.get(id) ?? EMPTY_ACCOUNT, after),
      ]),
    );
  }

  protected override loadGame(): ArguingGame {
    return super.loadGame() as ArguingGame;
  }
}
