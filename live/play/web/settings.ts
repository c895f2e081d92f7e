import type { Seat } from "../../../envs/core/game.ts";
import type { OffersGame } from "../../../envs/offers/game.ts";
import { checkAgent, type MenuAgent } from "./agents.ts";
import { createElement } from "./dom.ts";
import { Menu } from "./menu.ts";
import type { MatchSettings } from "./saved-match.ts";

/** Renders the choice of agent, side and opener. Only the button applies them, so browsing a menu discards nothing. */
export function renderSettings(
  game: OffersGame,
  agents: readonly MenuAgent[],
  initial: MatchSettings,
  startMatch: (agentIndex: number, seat: Seat) => void,
): HTMLElement {
  const agentNames = agents.map(({ factory }) => factory.name);
  const agentMenu = new Menu(
    agentNames,
    { id: "agent", "aria-describedby": "agent-summary" },
    initial.agentIndex,
  );
  const sideMenu = new Menu(game.frame.parties, { id: "side" }, initial.seat.side);
  const orderMenu = new Menu(["you", "the agent"], { id: "order" }, initial.seat.order);
  const description = createElement("p", { id: "agent-summary", class: "rules" });
  const notice = createElement("p", { class: "alert", "aria-live": "polite" });
  const submit = createElement("button", { class: "main" }, "Start new game");

  const getSeat = (): Seat => ({ side: sideMenu.selectedIndex, order: orderMenu.selectedIndex });
  const describeSelection = (): void => {
    const agent = agents[agentMenu.selectedIndex];
    const { error, warning } = checkAgent(agent, game, getSeat());
    description.textContent = `${agent.factory.name}: ${agent.summary}.`;
    notice.textContent = error ?? warning ?? "";
    submit.disabled = error !== undefined;
  };
  const renderMenu = (id: string, label: string, menu: Menu): HTMLElement =>
    createElement("div", {}, createElement("label", { for: id }, label), menu.element);
  const menus = [
    renderMenu("agent", "Agent", agentMenu),
    renderMenu("side", "Your side", sideMenu),
    renderMenu("order", "Who opens", orderMenu),
  ];
  // With `autocomplete` on, a browser restores the menus after a reload without a change event.
  const form = createElement(
    "form",
    { autocomplete: "off" },
    createElement("div", { class: "menus" }, ...menus),
    description,
    notice,
    submit,
  );
  const summary = createElement("summary", {}, "Change agent, side or opener");
  const details = createElement("details", {}, summary, form);
  form.addEventListener("change", describeSelection);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    details.open = false;
    startMatch(agentMenu.selectedIndex, getSeat());
  });
  describeSelection();
  return details;
}
