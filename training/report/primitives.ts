import { type HtmlContent, html } from "./markup.ts";

/** The meanings of the built-in environments' primitives. */
export const PRIMITIVE_MEANINGS = new Map(
  Object.entries({
    Propose: "makes the first offer",
    ModifReq: "makes a counter-offer",
    Accept: "accepts the standing offer",
    Reject: "walks away",
    Promise: "adds to an offer a promise to do something that the other side desires",
    Remember: "adds to an offer a reminder of a promise that the other side owes",
    CompareD: "adds to an offer a benefit of the deal that the other side had not counted",
    CompareO: "adds to an offer a comparison with the other side's alternatives",
    ThreatForbid: "adds to an offer a threat to prevent something that the other side desires",
    ThreatDo: "adds to an offer a threat to do something that the other side fears",
    Acknowledge: "takes note of a message that needs no answer",
    Ask: "asks the facilitator who can perform an action",
    Introduce: "the facilitator names agents who can",
    Nobody: "the facilitator knows no such agent",
    Keep: "keeps a promise",
    Default: "breaks a promise",
    Enforce: "carries out a threat",
    Relent: "drops a threat",
    Leave: "leaves the market",
    Close: "ends the run",
    Offer: "proposes a division of the items",
    Withdraw: "leaves without a deal",
    Assert: "states the argument under dispute",
    Rebut: "attacks an argument of the other side",
    Retract: "takes back its claim, which ends the debate without a deal",
    offer: "proposes a deal",
    request: "asks the other side for a proposal",
    accept: "accepts the standing proposal",
    reject: "declines the standing proposal, and goes on",
    withdraw: "leaves without a deal",
    appeal: "argues for a claim, citing an authority or a fact",
    threaten: "states what it will do unless the other side complies",
    reward: "states what it will give if the other side complies",
    "open-dialog": "opens the dialogue on a topic",
    "join-dialog": "joins the dialogue",
    "depart-dialog": "leaves the dialogue",
    "end-dialog": "ends the dialogue",
    "propose-deal": "proposes a deal",
    "accept-deal": "accepts a proposed deal",
    "reject-deal": "declines a proposed deal",
    "retract-deal": "takes back its proposal",
    "request-argument": "asks a party for an argument about a deal",
    "provide-argument": "gives an argument for or against a deal",
    "retract-argument": "takes back an argument",
    "store-argument": "hands an argument to the mediator",
    "remove-argument": "takes an argument back from the mediator",
    wait: "lets its turn pass",
  }),
);

/** Renders the meanings of those of `primitives` that have one. */
export function renderPrimitiveGlossary(primitives: readonly string[]): HtmlContent {
  const entries = primitives.filter((primitive) => PRIMITIVE_MEANINGS.has(primitive));
  return (
    entries.length > 0 &&
    html`<dl class="note">${entries.map((name) => html`<dt>${name}<dd>${PRIMITIVE_MEANINGS.get(name) ?? ""}`)}</dl>`
  );
}
