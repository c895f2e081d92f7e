import { STATES } from "../../envs/market/model/frame.ts";
import { NEGOTIATOR } from "../../envs/market/model/messages.ts";
import type { Account, Accounts } from "../arguing/contract.ts";
import type { Explanation } from "../contract.ts";
import type { MarketLedger, MarketMove, MarketSession, MarketSessionState } from "./contract.ts";
import { serializeLedger } from "./ledger.ts";
import type { MarketTurnSession } from "./turn-agent.ts";

/** A run of negotiations, whose caller need not send Acknowledge. Created by `MarketAgent`. */
export class LiveMarketSession implements MarketSession {
  readonly #session: MarketTurnSession;

  constructor(session: MarketTurnSession) {
    this.#session = session;
  }

  get opening(): MarketMove {
    return this.#session.opening as MarketMove;
  }

  get status(): MarketSession["status"] {
    return this.#session.status === "running" ? "running" : "closed";
  }

  get day(): number {
    return this.#session.loadGame().marketState.current.day;
  }

  get moves(): MarketMove[] {
    return this.#session.moves;
  }

  get transcript(): MarketSession["transcript"] {
    return this.#session.transcript;
  }

  get ledger(): MarketLedger {
    const { marketState, frame } = this.#session.loadGame();
    return serializeLedger(marketState.ledger, frame.parties[NEGOTIATOR]);
  }

  get accounts(): Record<string, Account> {
    return this.#session.accounts;
  }

  get payoff(): number {
    return this.#session.loadGame().payoff(NEGOTIATOR);
  }

  receive(message: MarketMove): MarketMove[] {
    const session = this.#session;
    // Acknowledge is the only legal reply in the state `told`, so the caller need not send it.
    const needsAcknowledge = (): boolean =>
      session.status === "running" && session.loadGame().session.state === STATES.told;
    const replies = [session.receive(message).move];
    while (needsAcknowledge()) replies.push(session.receive({ primitive: "Acknowledge" }).move);
    return replies.filter((move) => move !== undefined);
  }

  expire(): void {
    this.#session.expire();
  }

  mergeAccounts(accounts: Accounts): Record<string, Account> {
    return this.#session.mergeAccounts(accounts);
  }

  explain(turn: number): Explanation | undefined {
    return this.#session.explain(turn);
  }

  toJSON(): MarketSessionState {
    return this.#session.toJSON() as object as MarketSessionState;
  }
}
