// The page's entry point. The protocol engine and the agent run in the browser, so the page needs no server.
import type { OffersMessage } from "../../../src/protocol/alternating-offers.ts";
import { formatRules, listDescriptions } from "../briefing.ts";
import { createPlayGame } from "../create-game.ts";
import { Match } from "../match.ts";
import type { Remarks } from "../match-arguments.ts";
import type { PageData } from "../page-data.ts";
import { listAgents } from "./agents.ts";
import { createElement } from "./dom.ts";
import { renderHistory } from "./history.ts";
import { guardRepeatedInput } from "./input-guard.ts";
import { renderOfferForm } from "./offer-form.ts";
import { renderResult } from "./result.ts";
import { loadMatch, type MatchSettings, saveMatch } from "./saved-match.ts";
import { renderSettings } from "./settings.ts";

const data: PageData = JSON.parse(document.querySelector("#data")?.textContent ?? "");
const main = document.querySelector("main") as HTMLElement;
const game = createPlayGame(data.scenario, data.rounds, data.policies[0].policy);
const agents = listAgents(data, game);
const pauseClicks = guardRepeatedInput(main);

const saved = loadMatch(data.digest);
let settings: MatchSettings = saved?.settings ?? {
  agentIndex: agents.findIndex(({ factory }) => factory.name === data.agent),
  seat: data.seat,
  seed: data.seed,
};
let match = createMatch();
// The seed decides the agent's moves, so replaying the human's restores the match.
for (const message of saved?.messages ?? []) match.sendMessage(message);

document
  .querySelector("header")
  ?.append(renderSettings(game, agents, settings, (agentIndex, seat) => startMatch({ agentIndex, seat })));
renderMatch();

function createMatch(): Match {
  const { factory, policy } = agents[settings.agentIndex];
  const { descriptions, allowThreats } = data;
  const context = { descriptions, allowThreats, hiddenDeadline: Boolean(policy?.hiddenDeadline) };
  return new Match(game, settings.seat, factory, settings.seed, context);
}

function startMatch(changes: Partial<MatchSettings> = {}): void {
  settings = { ...settings, ...changes, seed: settings.seed + 1 };
  match = createMatch();
  showMove();
  scrollTo(0, 0);
}

function sendMessage(message: OffersMessage, remarks?: Remarks): void {
  match.sendMessage(message, remarks);
  showMove();
  const form = main.querySelector("form");
  if (form === null) scrollTo(0, 0);
  else form.scrollIntoView({ block: form.offsetHeight > innerHeight ? "start" : "nearest" });
}

/** Saves and renders the match. The focus moves to its heading, where a repeated key press sends nothing. */
function showMove(): void {
  saveMatch(data.digest, settings, match);
  renderMatch();
  pauseClicks();
  main.querySelector("h2")?.focus({ preventScroll: true });
}

function renderMatch(): void {
  const rules = formatRules(match, agents[settings.agentIndex].factory.name).join(" ");
  const briefing = createElement(
    "div",
    { class: "briefing" },
    ...[...listDescriptions(match), rules].map((text) => createElement("p", { class: "rules" }, text)),
  );
  main.replaceChildren(
    ...(match.humanView.ending === undefined
      ? [briefing, renderOfferForm(match, sendMessage)]
      : [renderResult(match, () => startMatch()), briefing]),
    ...renderHistory(match),
  );
}
