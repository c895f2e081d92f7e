import { MARKET, NEGOTIATOR } from "../../envs/market/model/messages.ts";
import type { Ledger, ReputationCounters } from "../../src/persuasion/ledger.ts";
import type { MarketLedger, Reputation } from "./contract.ts";

/** Converts a ledger to plain data. */
export function serializeLedger({ accounts, debts }: Ledger, negotiatorName: string): MarketLedger {
  return {
    accounts: [...accounts.values()].map(({ name, negotiations, reputation: counters }) => ({
      partner: name,
      negotiations: negotiations.length,
      deals: negotiations.filter(({ deal }) => deal !== undefined).length,
      own: serializeReputation(counters[NEGOTIATOR]),
      theirs: serializeReputation(counters[MARKET]),
    })),
    debts: debts.map(({ account, debtor, about, due }) => {
      const [debtorName, creditor] =
        debtor === NEGOTIATOR ? [negotiatorName, account.name] : [account.name, negotiatorName];
      return { debtor: debtorName, creditor, about, due };
    }),
  };
}

function serializeReputation(counters: ReputationCounters): Reputation {
  const { argumentCount: _argumentCount, weightedThreatCount: _weightedThreatCount, ...counts } = counters;
  const { promiseCredibility, threatCredibility } = counters;
  return { ...counts, promiseCredibility, threatCredibility };
}
