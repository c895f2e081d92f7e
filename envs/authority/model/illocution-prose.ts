import type { Outcome } from "../../../src/outcomes/outcome.ts";
import {
  type Act,
  convertToFormula,
  type Deal,
  type Illocution,
  type IllocutionContent,
  isAct,
} from "./illocutions.ts";
import { formatFormula } from "./sentences.ts";

/** The sender and recipient, which determine the referents of "I" and "you". */
type Participants = Pick<Illocution, "from" | "to">;

/** Formats `illocution` as first-person English, with the `deal` proposed or answered and an appeal's `support`. */
export function formatIllocutionProse(
  illocution: Illocution,
  deal: Outcome | undefined,
  support: readonly string[],
): string {
  const formatPart = (content: IllocutionContent): string => formatContentProse(content, illocution);
  switch (illocution.primitive) {
    case "offer":
      return `I propose ${formatDealProse(deal ?? illocution.deal)}.`;
    case "request":
      return `What can you offer with ${formatDealProse(illocution.deal)}?`;
    case "accept":
      return `Agreed: ${formatDealProse(deal ?? illocution.deal)}.`;
    case "reject":
      return `No to ${formatDealProse(deal ?? illocution.deal)}.`;
    case "withdraw":
      return "I withdraw.";
    case "appeal": {
      const [claim, grounds] = [formatPart(illocution.claim), formatPart(illocution.grounds)];
      const reason = grounds === claim || grounds === "true" ? "" : `, because ${grounds}`;
      const supportText = support.map((agent) => formatAgentName(agent, illocution, "me")).join(" and ");
      const proposal = deal === undefined ? "" : ` I propose ${formatDealProse(deal)}.`;
      const authority = supportText === "me" ? "" : `, on the word of ${supportText}`;
      return `I hold that ${claim}${reason}${authority}.${proposal}`;
    }
    default: {
      const { condition, consequence } = illocution;
      const clause = formatActProse({ ...condition, negated: false }, illocution);
      return `${condition.negated ? "Unless" : "If"} ${clause}, ${formatActProse(consequence, illocution, "will")}.`;
    }
  }
}

function formatDealProse(deal: Deal, placeholder = "the deal"): string {
  const formula = convertToFormula(deal);
  return formula.length === 0 ? placeholder : formatFormula(formula, ", ");
}

function formatContentProse(content: IllocutionContent, participants: Participants): string {
  return isAct(content) ? formatActProse(content, participants) : formatFormula(content, " and ");
}

function formatAgentName(agent: string, { from, to }: Participants, selfPronoun: "I" | "me"): string {
  return agent === from ? selfPronoun : agent === to ? "you" : agent;
}

function formatActProse({ negated, illocution }: Act, participants: Participants, modal?: "will"): string {
  const subject = formatAgentName(illocution.from, participants, "I");
  const isThirdPerson = subject !== "I" && subject !== "you";
  const pastAuxiliary = illocution.when === "before" ? "did" : undefined;
  const auxiliary = modal ?? pastAuxiliary ?? (negated ? (isThirdPerson ? "does" : "do") : undefined);
  const verbPhrase = formatVerbPhrase(illocution, participants);
  const predicate = isThirdPerson && auxiliary === undefined ? verbPhrase.replace(" ", "s ") : verbPhrase;
  const when =
    illocution.when === "future"
      ? "in future"
      : illocution.when && (pastAuxiliary ? "before" : `at ${illocution.when}`);
  return [subject, auxiliary, negated && "not", predicate, when].filter(Boolean).join(" ");
}

function formatVerbPhrase(illocution: Illocution, participants: Participants): string {
  const hearer = formatAgentName(illocution.to, participants, "me");
  const formatPart = (content: IllocutionContent): string => formatContentProse(content, participants);
  switch (illocution.primitive) {
    case "offer":
      return `offer ${hearer} ${formatDealProse(illocution.deal)}`;
    case "request":
      return `ask ${hearer} for ${formatDealProse(illocution.deal, "a deal")}`;
    case "accept":
    case "reject":
      return `${illocution.primitive} ${formatDealProse(illocution.deal)}`;
    case "withdraw":
      return `break off with ${hearer}`;
    case "appeal":
      return `tell ${hearer} that ${formatPart(illocution.claim)}, because ${formatPart(illocution.grounds)}`;
    default: {
      const verb = illocution.primitive === "threaten" ? "warn" : "promise";
      return `${verb} ${hearer} that if ${formatPart(illocution.condition)}, ${formatActProse(illocution.consequence, participants, "will")}`;
    }
  }
}
