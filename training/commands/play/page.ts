import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Hono } from "hono";
import { hasArguments } from "../../../live/play/create-game.ts";
import type { PageData, PagePolicy } from "../../../live/play/page-data.ts";
import { requireLocalRequest } from "../../../live/server/auth.ts";
import { type Listener, startListening } from "../../../live/server/listen.ts";
import { LEAGUE } from "../../../policies/heuristic/offers/index.ts";
import { InputError } from "../../../src/errors.ts";
import { assertWritableFile } from "../../records/output-file.ts";
import { html, Markup, toScriptJson } from "../../report/markup.ts";
import { createSecurityPolicy } from "../../report/security-policy.ts";
import { loadPolicy } from "../../setup/input-resolver.ts";
import { listPretrainedPolicies } from "../../setup/pretrained.ts";
import { computeDigest } from "../../support/digest.ts";
import { writeAtomically } from "../../support/write-file.ts";
import type { PlaySetup } from "./setup.ts";
import { STYLE } from "./style.ts";

/** Built from live/play/web. */
const BUNDLE_URL = new URL("../../../live/play/bundle.js", import.meta.url);
const DEFAULT_POLICY_NAME = "pretrained";

/**
 * Writes the page to `path`, which must not be the agent's or the scenario's file.
 * @param scenarioSource The name or path that the scenario was read from.
 */
export async function writePage(
  setup: PlaySetup,
  path: string,
  force = false,
  scenarioSource?: string,
): Promise<void> {
  const inputPaths = [setup.agent.name, scenarioSource].filter((input) => input !== undefined);
  await assertWritableFile(path, force, inputPaths);
  writeAtomically(path, await renderPage(setup));
}

/** Serves the page on loopback. The page contains both sides' preferences, so other origins are rejected. */
export async function servePage(setup: PlaySetup, port = 0): Promise<Listener> {
  const page = await renderPage(setup);
  return startListening(
    new Hono().use(requireLocalRequest).get("/", (context) => context.html(page)),
    { port },
  );
}

/** Lists the policy that was named, if any, and the bundled network, unless the match has arguments. */
async function listPolicies({ agent, policy }: PlaySetup): Promise<PagePolicy[]> {
  const bundled = listPretrainedPolicies("offers");
  const getSummary = (name: string): string =>
    bundled.find((entry) => entry.name === name)?.summary ?? "your trained policy";
  const policies = policy ? [{ name: basename(agent.name), summary: getSummary(agent.name), policy }] : [];
  if (agent.name === DEFAULT_POLICY_NAME || hasArguments(policy)) return policies;
  const name = DEFAULT_POLICY_NAME;
  return [...policies, { name, summary: getSummary(name), policy: await loadPolicy(name) }];
}

/** Renders a self-contained HTML document. */
async function renderPage(setup: PlaySetup): Promise<string> {
  const { scenario, game, seat, seed, agent, policy, context, market } = setup;
  if (policy === undefined && !LEAGUE.entries.some(({ factory }) => factory === agent)) {
    throw new InputError(
      `${agent.name}: a module, a fitted agent or an external agent plays only in the terminal; the page runs a policy or a heuristic`,
    );
  }
  const content = {
    scenario,
    descriptions: context.descriptions,
    rounds: game.frame.rounds,
    allowThreats: context.allowThreats,
    market,
    seat,
    seed,
    agent: basename(agent.name),
    policies: await listPolicies(setup),
  };
  const data: PageData = { ...content, digest: computeDigest(content) };
  const script = readFileSync(BUNDLE_URL, "utf8");
  return html`<!doctype html>
    <html lang="en">
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${createSecurityPolicy([script])}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Negotiate: ${scenario.name}</title>
    <link rel="icon" href="data:,">
    <style>${new Markup(STYLE)}</style>
    <header><h1>${scenario.name}</h1></header>
    <noscript><p>The game needs JavaScript.</p></noscript>
    <main></main>
    <script type="application/json" id="data">${new Markup(toScriptJson(data))}</script>
    <script>${new Markup(script)}</script>
    </html>
  `.source;
}
