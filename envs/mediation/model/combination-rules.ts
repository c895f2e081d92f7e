import type { MediationArgument } from "./dispute.ts";
import type { MediationMessage } from "./locutions.ts";
import type { SocialDialogueArtifact } from "./social-dialogue.ts";

/** Returns why CR2 to CR10 forbid `party` to send `message`, if they do. Leaks no private state. */
export function findRuleViolation(
  dialogue: SocialDialogueArtifact,
  party: number,
  message: MediationMessage,
): string | undefined {
  const { dispute, space } = dialogue;
  if (message.primitive === "wait" || message.primitive === "open-dialog") return undefined;
  if (dialogue.hasDeparted(party)) return "the sender has departed, and can only wait";
  if (message.primitive === "join-dialog") {
    return dialogue.isPresent(party) ? "the sender is already in the dialogue (CR2)" : undefined;
  }
  if (!dialogue.isPresent(party)) return "the sender has not joined the dialogue (CR3, CR6)";

  switch (message.primitive) {
    case "depart-dialog":
      return undefined;
    case "end-dialog":
      return party === dialogue.opener
        ? undefined
        : "only the party that opened the dialogue can end it (CR7)";
    case "propose-deal":
      if (!message.deal || dispute.agenda.deals[message.deal.id] !== message.deal)
        return '"deal" must be a deal of the agenda';
      return dialogue.isProposedBy(party, message.deal) ? "the sender already proposes that deal" : undefined;
    case "accept-deal":
    case "reject-deal":
      if (dialogue.isProposedBy(party, message.deal))
        return "the sender cannot answer its own proposal (CR4)";
      return dialogue.getOpenDeals().includes(message.deal)
        ? undefined
        : "no participant or mediator proposes that deal (CR4)";
    case "retract-deal":
      return dialogue.isProposedBy(party, message.deal)
        ? undefined
        : "the sender does not propose that deal (CR5)";
    case "request-argument":
      return message.proposer !== party && dialogue.isProposedBy(message.proposer, message.deal)
        ? undefined
        : '"proposer" must be another participant that proposes "deal" (CR8)';
    case "retract-argument":
      return dialogue.publicArguments.includes(message.argument) && message.argument.owner === party
        ? undefined
        : "the sender has not provided that argument (CR10)";
    case "provide-argument":
    case "store-argument":
    case "remove-argument": {
      const { primitive, argument } = message;
      if (!argument && primitive !== "provide-argument" && dialogue.hasExternalMediator) return undefined;
      if (!argument || !dispute.has(argument) || argument.owner !== party)
        return '"argument" must be one of the sender\'s own arguments';
      if (primitive === "provide-argument") return findRelevanceViolation(dialogue, argument);
      const isStored = space.privateArguments[party].read(party).includes(argument);
      if (primitive === "store-argument")
        return isStored ? "the sender has already stored that argument" : undefined;
      return isStored ? undefined : "the sender has not stored that argument";
    }
  }
}

function findRelevanceViolation(
  { dispute, publicArguments, requests }: SocialDialogueArtifact,
  argument: MediationArgument,
): string | undefined {
  const { owner, terms } = argument;
  if (publicArguments.includes(argument)) return "the sender has already provided that argument";
  const isRelevant =
    requests.some(({ party, deal }) => party === owner && terms.some((term) => deal.terms.includes(term))) ||
    publicArguments.some((other) => other.owner !== owner && dispute.getAttackFlags(argument, other) !== 0);
  return isRelevant
    ? undefined
    : "an argument must answer a request or attack another party's argument (CR9)";
}
