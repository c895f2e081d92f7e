import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { AuthorityGame } from "../../../../envs/authority/game.ts";
import type { Interpretation } from "../../../../envs/authority/model/beliefs.ts";
import { WAIT } from "../../../../envs/authority/model/frame.ts";
import { formatIllocution, type Illocution } from "../../../../envs/authority/model/illocutions.ts";
import { readAuthorityScenario } from "../../../../envs/authority/model/read.ts";
import { NegotiationState } from "../../../../envs/authority/model/state.ts";
import { parseIllocution } from "../../../../envs/authority/model/syntax.ts";
import { HEURISTICS } from "../../../../policies/heuristic/authority/index.ts";
import { resolveHeuristics } from "../../../../policies/heuristic/heuristic-set.ts";

export const readBundledText = (name: string) =>
  readFileSync(new URL(`../../../../scenarios/authority/${name}.yaml`, import.meta.url), "utf8");

export const parseScenario = (text: string) =>
  readAuthorityScenario({ name: "s.yaml", bytes: new TextEncoder().encode(text) });

export function createGame(text: string, roundCount = 20): AuthorityGame {
  const game = new AuthorityGame(parseScenario(text), roundCount);
  game.reset({ seed: 0 });
  return game;
}

/** Creates the scenario text of the paper's Examples 2 and 4. */
export const createSurveyText = ({ dd = "{}", sd = "{}", measure = "minimum", floor = 0 } = {}) => `
agents: [chairman, dd, sd, csd]
roles: [boss, peer]
power: [boss]
relations: { chairman: { dd: boss, csd: boss }, dd: { sd: boss, csd: peer } }
measure: ${measure}
issues:
  time: { min: 24, max: 48, step: 24 }
  service: { fixed: survey }
  penalty: { choices: [token, full], optional: true }
rules:
  - time = 48 <- surveyor(Who) & holiday(Who)
  - time = T <- policy_time = T
  - not policy_time = 24 <- not fully_staffed
message-cost: 0.01
parties:
  dd:
    preferences: { time: { weight: 1, prefer: lower } }
    unaware-of: [penalty]
    knows: ${dd}
    threats:
      - { act: "appeal(dd, chairman, deadline_missed, not accept(sd, dd, ...))", cost: 0.1, harm: 0.3 }
    rewards:
      - { act: "appeal(dd, chairman, well_done, accept(sd, dd, ...))", cost: 0.05, worth: 0.2 }
  sd:
    preferences: { time: { weight: 1, prefer: higher } }
    walk-away: ${floor}
    unaware-of: [penalty]
    knows: ${sd}
`;

export const HOLIDAY_FACTS = "{ sd: [surveyor(smith) & holiday(smith)] }";
export const OPENING_OFFER = "offer(dd, sd, time = 24 & service = survey)";
export const HOLIDAY_APPEAL = "appeal(sd, dd, time = 48, surveyor(smith) & holiday(smith))";

/** Sends `wait` until the illocution's sender is to move, then sends the illocution. Returns any violation. */
export function sendIllocution(game: AuthorityGame, text: string) {
  const illocution = parseIllocution(text);
  while (game.frame.parties[game.session.toMove] !== illocution.from) expect(game.step(WAIT)).toBeUndefined();
  return game.step(illocution);
}

export function playIllocutions(game: AuthorityGame, ...texts: string[]): AuthorityGame {
  for (const text of texts) expect(sendIllocution(game, text)).toBeUndefined();
  return game;
}

/** Returns the state of party `side` after interpreting the illocutions `texts`. */
export function computeStateAfter(
  game: AuthorityGame,
  side: number,
  interpretation: Interpretation,
  ...texts: string[]
): NegotiationState {
  const state = new NegotiationState(game.view(side), interpretation);
  for (const text of texts) state.interpretIllocution(parseIllocution(text));
  return state;
}

export const getTheory = ({ beliefs }: NegotiationState) => beliefs.arguments.map(({ text }) => text);

export const getKnownIssues = ({ awareness }: NegotiationState, game: AuthorityGame) =>
  game.organisation.issues.names.filter((_, issue) => awareness[issue] === 1);

/** Creates heuristic `name` for the party to move. The returned function plays one move and returns its text. */
export function createHeuristicPlayer(name: string, game: AuthorityGame): () => string {
  const [factory] = resolveHeuristics(HEURISTICS, name);
  const negotiator = factory.create(game.view(game.session.toMove));
  return () => {
    const move = negotiator.respond();
    expect(game.step(move)).toBeUndefined();
    return formatIllocution(move as Illocution);
  };
}

export const playHeuristicMove = (name: string, game: AuthorityGame) => createHeuristicPlayer(name, game)();
