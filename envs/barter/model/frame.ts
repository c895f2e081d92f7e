import { formatValue, InputError } from "../../../src/errors.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import type { Session } from "../../../src/protocol/session.ts";
import { areAllInBase, type Items } from "./items.ts";
import type { Language } from "./language.ts";
import type { AgentState } from "./party.ts";
import { ACCEPT, type BarterMessage, findProposalViolation, type Proposal, WITHDRAW } from "./proposal.ts";

export type BarterFrame = Frame<BarterMessage, Language>;

/**
 * Creates the frame of Definition 6: alternating proposals without repeats, until one side accepts or withdraws.
 * The guard checks proposals against the sender's true resources and goals, and reads no belief or payoff.
 * @param parties `undefined` for a party whose claims cannot be checked.
 */
export function createBarterFrame(
  language: Language,
  names: readonly string[],
  parties: readonly (AgentState | undefined)[],
  roundCount: number,
): BarterFrame {
  const sentKeys = new Set<string>();
  /** The key of the last proposal that passed `guard`, which is the proposal that `apply` receives. */
  let lastKey = "";
  return compileFrame<BarterMessage, Language>({
    name: "barter",
    primitives: ["Propose", "Accept", "Withdraw"],
    protocol: { opening: "Propose answer", answer: "Propose answer | Accept deal | Withdraw walkaway" },
    object: language,
    parties: names,
    rounds: roundCount,
    guard(message, session) {
      const sender = parties[session.toMove];
      if (message.primitive === "Withdraw") return WITHDRAW;
      if (message.primitive !== "Propose")
        return sender === undefined ? ACCEPT : validateAcceptance(language, sender, session);
      const proposal = copyProposal(language, message);
      const violation =
        (sender && findFalseClaim(language, sender, proposal)) ?? findProposalViolation(language, proposal);
      if (violation !== undefined) throw new InputError(`invalid proposal: ${violation}`);
      lastKey = createProposalKey(session.toMove, proposal);
      if (session.turns > 0 && sentKeys.has(lastKey))
        throw new InputError("duplicate proposal: the sender has already sent these offers, asks and uses");
      return proposal;
    },
    apply(message, _sender, session) {
      if (session.turns === 1) sentKeys.clear();
      if (message.primitive === "Propose") sentKeys.add(lastKey);
      return undefined;
    },
  });
}

/** Returns the pending proposal or, after a deal, the accepted one. */
export function getLastProposal({ log, turns }: Session<BarterMessage>): Proposal | undefined {
  if (turns === 0) return undefined;
  const lastMessage = log[turns - 1];
  return lastMessage.primitive === "Propose" ? lastMessage : (log[turns - 2] as Proposal);
}

function validateAcceptance(
  language: Language,
  { resources }: AgentState,
  session: Session<BarterMessage>,
): BarterMessage {
  const { asks } = getLastProposal(session) as Proposal;
  if (areAllInBase(asks, resources)) return ACCEPT;
  throw new InputError(
    `cannot accept: the sender's resources lack ${language.formatItems(asks.filter((item) => resources[item] === 0))}`,
  );
}

function copyProposal(language: Language, { offers, asks, uses, goals }: Proposal): Proposal {
  return {
    primitive: "Propose",
    offers: copyValidatedItems(language, "offers", offers),
    asks: copyValidatedItems(language, "asks", asks),
    uses: copyValidatedItems(language, "uses", uses),
    goals: copyValidatedItems(language, "goals", goals),
  };
}

function copyValidatedItems({ size }: Language, fieldName: string, items: Items): Items {
  let isValid = Array.isArray(items);
  for (let i = 0; isValid && i < items.length; i++)
    isValid = Number.isInteger(items[i]) && items[i] > (i === 0 ? -1 : items[i - 1]) && items[i] < size;
  if (isValid) return items.slice();
  throw new InputError(
    `${fieldName} must be an ascending array of item indices, as language.getItemIndices(names) returns; got ${formatValue(items)}`,
  );
}

function findFalseClaim(
  language: Language,
  sender: AgentState,
  { offers, asks, uses, goals }: Proposal,
): string | undefined {
  if (!areAllInBase(offers, sender.resources))
    return `offers must be a subset of the sender's resources, got ${language.formatItems(offers)}`;
  if (!areAllInBase(uses, sender.resources))
    return `uses must be a subset of the sender's resources, got ${language.formatItems(uses)}`;
  if (asks.some((item) => sender.resources[item] === 1))
    return `asks must be disjoint from the sender's resources, got ${language.formatItems(asks)}`;
  if (goals.length !== sender.goals.length || goals.some((goal, i) => goal !== sender.goals[i]))
    return `goals must be ${language.formatItems(sender.goals)}, got ${language.formatItems(goals)}`;
  return undefined;
}

/** An item index fits in one UTF-16 code unit. `goals` is omitted because it is constant for each sender. */
function createProposalKey(sender: number, { offers, asks, uses }: Proposal): string {
  return String.fromCharCode(sender, offers.length, asks.length, ...offers, ...asks, ...uses);
}
