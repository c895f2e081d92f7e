import { getErrorMessage } from "../../../src/errors.ts";
import type { Attribute } from "../../../src/outcomes/attribute.ts";
import type { Outcome } from "../../../src/outcomes/outcome.ts";
import { ACCEPT, type OffersMessage, REJECT } from "../../../src/protocol/alternating-offers.ts";
import { computeAttributeImportances, formatAttributeValue, formatWorthLabel } from "../briefing.ts";
import type { Match } from "../match.ts";
import type { Remarks } from "../match-arguments.ts";
import { createButton, createElement } from "./dom.ts";
import { createField, type Field } from "./field.ts";
import { renderRemarkMenus } from "./remark-menus.ts";

type SendMessage = (message: OffersMessage) => void;

/** Renders the agent's offer beside the human's editable offer, whose worth updates on every input. */
export function renderOfferForm(
  match: Match,
  sendWithRemarks: (message: OffersMessage, remarks: Remarks) => void,
): HTMLElement {
  const { humanView, offerOnTable } = match;
  const { axes } = humanView.space;
  const fields = axes.map(({ attribute }, i) => createField(attribute, getFieldId(i)));
  const worthOutput = createElement("output");
  const alertElement = createElement("p", { class: "alert", role: "alert" });
  const finalCheckbox = createElement("input", { type: "checkbox" });
  const submit = createElement("button", { class: "main" }, "Send offer");
  const { elements: remarkElements, readRemarks } = renderRemarkMenus(match);
  const sendMessage: SendMessage = (message) => {
    const { reaction, argument } = readRemarks();
    const turnCount = match.game.session.turns;
    try {
      sendWithRemarks(message, { reaction, argument: message.object && argument });
    } catch (error) {
      // An argument's precondition can depend on the offer.
      if (match.game.session.turns > turnCount) throw error;
      alertElement.textContent = `Not sent: ${getErrorMessage(error)}`;
    }
  };

  const readOffer = (): Outcome => humanView.space.encodeValues(fields.map((field) => field.getValue()));
  const validateOffer = (): void => {
    try {
      const offer = readOffer();
      worthOutput.replaceChildren(...renderWorth(match, offer));
      alertElement.textContent = match.getLossWarning("Your offer", offer) ?? "";
      submit.disabled = false;
    } catch (error) {
      worthOutput.replaceChildren("-");
      alertElement.textContent = getErrorMessage(error);
      submit.disabled = true;
    }
  };
  const fillForm = ({ codes }: Outcome): void => {
    for (const [i, axis] of axes.entries()) fields[i].setValue(axis.decode(codes[i]));
    validateOffer();
  };

  const buttons = createElement("div", { class: "buttons" }, submit);
  if (offerOnTable !== undefined) {
    buttons.append(
      ...renderAcceptButton(match, sendMessage),
      createButton("Start from theirs", () => fillForm(offerOnTable)),
      createButton("Walk away", () => sendMessage(REJECT)),
    );
  }
  const form = createElement(
    "form",
    { novalidate: "", autocomplete: "off" },
    renderHeader(match, worthOutput),
    ...renderAttributeRows(match, fields),
    ...remarkElements,
    createElement("label", { class: "final" }, finalCheckbox, "Call this offer final"),
    createElement(
      "div",
      { class: "actions" },
      createElement("p", { class: "alert" }, match.warning ?? ""),
      alertElement,
      buttons,
    ),
  );
  form.addEventListener("input", validateOffer);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    sendMessage(match.createOffer(readOffer(), finalCheckbox.checked));
  });
  fillForm(match.defaultOffer);
  return form;
}

/** Renders the round and the worth of both offers, which stay on screen while the attributes scroll. */
function renderHeader(match: Match, worthOutput: HTMLElement): HTMLElement {
  const { humanView, humanPreferences: preferences, offerOnTable, agentSide } = match;
  const noDealText = preferences.formatUtility(preferences.reservation);
  const theirTitle = `${agentSide} offers${match.turns.at(-1)?.isFinal ? " (final)" : ""}`;
  const isLoss = match.getLossWarning("", offerOnTable) !== undefined;
  const theirWorth = offerOnTable
    ? [createElement("small", {}, theirTitle), ...renderWorth(match, offerOnTable)]
    : [];
  return createElement(
    "div",
    { class: "row status" },
    createElement(
      "div",
      { class: "name" },
      createElement(
        "h2",
        { tabindex: -1, "aria-describedby": "their-worth" },
        `Round ${humanView.round} of ${humanView.rounds}`,
      ),
      createElement("small", {}, `${formatWorthLabel("you", preferences)}\nno deal: ${noDealText}`),
    ),
    createElement(
      "div",
      { id: "their-worth" },
      ...theirWorth,
      ...(isLoss ? [createElement("small", { class: "alert" }, "less than no deal")] : []),
    ),
    createElement("div", {}, createElement("small", {}, "your offer"), worthOutput),
  );
}

function renderWorth(match: Match, offer: Outcome): HTMLElement[] {
  const { index, reservation } = match.humanView;
  return [
    createElement("strong", {}, match.formatWorth(offer)),
    createElement("meter", {
      "aria-hidden": "true",
      min: Math.min(0, index.worst),
      max: index.best,
      low: reservation,
      optimum: index.best,
      value: match.getUtility(offer),
    }),
  ];
}

function getFieldId(attributeIndex: number): string {
  return `attribute-${attributeIndex}`;
}

function renderAttributeRows(match: Match, fields: readonly Field[]): HTMLElement[] {
  const { offerOnTable, humanView } = match;
  const previousOffer = match.turns.at(-3)?.offer ?? offerOnTable;
  return computeAttributeImportances(match).map(({ attribute, bestValue, stakeText, description }, i) => {
    const id = getFieldId(i);
    const importance = `best for you: ${formatAttributeValue(bestValue)}; ${stakeText} at stake`;
    const hints = [
      description,
      attribute.modifiable === false ? "fixed" : formatRange(attribute) + importance,
    ];
    const code = offerOnTable?.codes[i];
    return createElement(
      "div",
      { class: "row" },
      createElement(
        "div",
        { class: "name" },
        createElement("label", { for: id }, attribute.name),
        createElement("small", { id: `${id}-hint` }, hints.flatMap((hint) => hint ?? []).join("\n")),
      ),
      createElement(
        "div",
        { id: `${id}-theirs`, class: previousOffer?.codes[i] === code ? "" : "changed" },
        code === undefined ? "" : formatAttributeValue(humanView.space.axes[i].decode(code)),
      ),
      fields[i].control,
    );
  });
}

/** Formats the range of a numeric attribute as the start of a hint. A menu shows the values of any other. */
function formatRange(attribute: Attribute): string {
  if (!("min" in attribute)) return "";
  return `${attribute.min} to ${attribute.max}${attribute.step === undefined ? "" : ` by ${attribute.step}`}; `;
}

/** Renders the button that accepts, with a confirmation dialog if the offer is worth less than no deal. */
function renderAcceptButton(match: Match, sendMessage: SendMessage): HTMLElement[] {
  const { offerOnTable } = match;
  const warning =
    offerOnTable && match.getLossWarning(`Their offer (${match.formatWorth(offerOnTable)})`, offerOnTable);
  if (warning === undefined) return [createButton("Accept theirs", () => sendMessage(ACCEPT))];
  const dialog: HTMLDialogElement = createElement(
    "dialog",
    { role: "alertdialog", "aria-labelledby": "loss-warning" },
    createElement("p", { id: "loss-warning" }, warning),
    createElement(
      "div",
      { class: "buttons" },
      createButton("Keep negotiating", () => dialog.close()),
      createButton("Accept anyway", () => sendMessage(ACCEPT)),
    ),
  );
  return [createButton("Accept theirs", () => dialog.showModal()), dialog];
}
