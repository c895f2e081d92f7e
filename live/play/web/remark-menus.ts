import { REACTION_TEXTS } from "../../../src/persuasion/sentences.ts";
import type { Match } from "../match.ts";
import type { Remarks } from "../match-arguments.ts";
import { createElement } from "./dom.ts";
import { Menu } from "./menu.ts";

/** Renders what the agent has just said, and the menus of reactions and arguments. Empty in a match without arguments. */
export function renderRemarkMenus(match: Match): { elements: HTMLElement[]; readRemarks(): Remarks } {
  const reactions = match.arguments?.reactions ?? [];
  const options = match.humanView.allows("ModifReq") ? (match.arguments?.options ?? []) : [];
  const elements: HTMLElement[] = [];
  const addMenu = (id: string, label: string, choices: readonly string[]): Menu | undefined => {
    if (choices.length === 0) return undefined;
    const menu = new Menu(["none", ...choices], { id });
    elements.push(
      createElement("div", { class: "remark" }, createElement("label", { for: id }, label), menu.element),
    );
    return menu;
  };
  const remarks = match.turns.at(-1)?.remarks;
  if (remarks)
    elements.push(
      createElement("p", { class: "remark", id: "their-remarks" }, `${match.agentSide}: “${remarks}”`),
    );
  const reactionMenu = addMenu(
    "reaction",
    "Your reaction",
    reactions.map((reaction) => REACTION_TEXTS[reaction]),
  );
  const argumentMenu = addMenu(
    "argument",
    "Your argument, with your offer",
    options.map(({ label }) => label),
  );
  return {
    elements,
    readRemarks: () => ({
      reaction: reactions[(reactionMenu?.selectedIndex ?? 0) - 1],
      argument: options[(argumentMenu?.selectedIndex ?? 0) - 1]?.argument,
    }),
  };
}
