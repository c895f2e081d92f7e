// The hidden character of a simulated party, and the earlier sessions that give evidence of it.
import { createArgument, type PersuasionArgument } from "../../../src/persuasion/arguments.ts";
import type { Ledger } from "../../../src/persuasion/ledger.ts";
import type { PartyTraits } from "../../../src/persuasion/profile.ts";
import { ArgumentReceiver } from "../../../src/persuasion/receiver.ts";
import type { ReceiverWeights } from "../../../src/persuasion/receiver-weights.ts";
import { addDueDay, type Relationship } from "./relationship.ts";
import type { PersuasionView } from "./view.ts";

export interface Character {
  /** The probability that the party keeps its promises in a session, and the probability that it enforces its threats. */
  readonly reliability: number;
  /** How it weighs arguments. If omitted, the ledger holds no earlier reaction of the party. */
  readonly weights?: ReceiverWeights;
  /** The probability that it has met another party before. @defaultValue 0.5 */
  readonly historyProbability?: number;
}

/** Whether a party honours the commitments that it makes in this session. */
export interface Sincerity {
  readonly keepsPromises: boolean;
  readonly enforcesThreats: boolean;
}

export const FULL_SINCERITY: Sincerity = Object.freeze({ keepsPromises: true, enforcesThreats: true });

/** The most earlier promises, and the most earlier threats, that a party has settled. */
const MAX_SETTLED_COUNT = 6;
/** The probability, in each direction, that an earlier promise is still owed. */
const DEBT_PROBABILITY = 0.5;

/** Samples the party's earlier sessions with each other party into the ledger, and returns its sincerity in this one. */
export function sampleBackground(view: PersuasionView, character: Character): Sincerity {
  const { random } = view;
  const { reliability, historyProbability = 0.5 } = character;
  const sincerity = {
    keepsPromises: random.next() < reliability,
    enforcesThreats: random.next() < reliability,
  };
  for (const relationship of view.relationships)
    if (random.next() < historyProbability) sampleHistory(view, relationship, character);
  return sincerity;
}

function sampleHistory(
  view: PersuasionView,
  relationship: Relationship,
  { reliability, weights }: Character,
): void {
  const { random, side, profile } = view;
  const { account, party, counterpart, incoming } = relationship;
  const reputation = account.reputation[side];
  for (let count = random.nextInt(MAX_SETTLED_COUNT + 1); count > 0; count--) {
    if (random.next() < reliability) reputation.promisesKept++;
    else reputation.promisesBroken++;
  }
  for (let count = random.nextInt(MAX_SETTLED_COUNT + 1); count > 0; count--) {
    if (random.next() < reliability) reputation.threatsKept++;
    else reputation.threatsBroken++;
  }
  const sampleDebt = (debtor: number, { promises }: PartyTraits): void => {
    if (random.next() >= DEBT_PROBABILITY || promises.length === 0) return;
    const { name } = random.pick(promises);
    if (!incoming.ledger.findDebt(account, debtor, name))
      incoming.ledger.debts.push({ account, debtor, about: name, due: incoming.day });
  };
  sampleDebt(side, profile);
  sampleDebt(party, counterpart);
  const argumentIndex = random.nextInt(counterpart.promises.length + counterpart.threats.length);
  const argument = getCommitment(counterpart, argumentIndex);
  if (weights !== undefined && argument !== undefined)
    recordEarlierArgument(view, relationship, incoming.ledger, argument, weights);
}

/** Returns the entry `index` of the promises followed by the threats. */
function getCommitment({ promises, threats }: PartyTraits, index: number): PersuasionArgument | undefined {
  if (index < promises.length) return addDueDay(createArgument("Promise", promises[index].name));
  const threat = threats.at(index - promises.length);
  return threat && createArgument(threat.thwarts.length > 0 ? "ThreatDo" : "ThreatForbid", threat.name);
}

/** Records one earlier argument to the viewer, sent halfway to a deadline, with its effect on goodwill and the reaction. */
function recordEarlierArgument(
  { side, utility, index }: PersuasionView,
  { account, party, traits, incoming }: Relationship,
  ledger: Ledger,
  argument: PersuasionArgument,
  weights: ReceiverWeights,
): void {
  const receiver = new ArgumentReceiver();
  receiver.reset(traits, utility, weights, account.reputation[party]);
  ledger.recordArgument(account, argument, party, 0.5);
  const reaction = receiver.applyArgument(argument, index.outcomeAt(0), incoming);
  ledger.recordReaction(account, argument, reaction, party, side);
}
