import type { Seat } from "../../../envs/core/game.ts";
import { SessionRunner } from "../../../envs/core/session-runner.ts";
import type { SplitView } from "../../../envs/split/model/view.ts";
import { loadScenariosFor, train } from "../../../index.ts";
import type { DialogueAgentApi, DialogueMove, DialogueSession } from "../../../live/dialogue/index.ts";
import { getDialogueAdapter } from "../../../live/dialogue/side.ts";
import type { Policy } from "../../../policies/file/policy.ts";
import { InputResolver } from "../../../training/setup/input-resolver.ts";

/** Trains a small policy, which leaves some states to the fallback. */
export async function trainDialoguePolicy(env: string, scenario: string, options = {}): Promise<Policy> {
  return (await train({ env, scenario, episodes: 150, sessions: 1, save: false, ...options })).policies[0];
}

export async function loadDialogueScenario(env: string, source: string) {
  return (await loadScenariosFor(env, source))[0];
}

/** Returns the `act` of every threat of the party `side`. */
export function listThreats({ environment }: Policy, scenario, side: number) {
  return getDialogueAdapter(environment).translator.listThreats?.(scenario, side);
}

/** A training session, with each move as the party in `seat` would see it live. */
export interface RecordedDialogue {
  readonly seat: Seat;
  readonly openOptions: object;
  readonly moves: readonly { sender: number; move: DialogueMove }[];
  readonly payoff: number;
}

/** Plays `policy` in the training game, in every seat and against every default opponent. */
export async function recordDialogues(policy: Policy, scenario, seedCount = 1): Promise<RecordedDialogue[]> {
  const inputs = await InputResolver.create({ env: policy.environment });
  const { translator } = getDialogueAdapter(policy.environment);
  const game = inputs.environment.definition.createGame(scenario, policy.frame.rounds);
  const agent = inputs.createPolicyAgent("policy", policy);
  const runner = new SessionRunner(game);
  const step = game.step.bind(game);
  const dialogues: RecordedDialogue[] = [];
  for (const seat of game.seats) {
    const name = game.frame.parties[seat.side];
    for (const opponent of await inputs.resolveAgents()) {
      for (let seed = 0; seed < seedCount; seed++) {
        const moves: RecordedDialogue["moves"][number][] = [];
        game.step = (message) => {
          const sender = game.session.toMove;
          const violation = step(message);
          const formatted = translator.formatMessage(message as never, game as never, sender, seat.side);
          const move = translator.redactMessage?.(formatted) ?? formatted;
          // In authority, a provider does not see the threads of its competitors.
          const isHidden = "to" in move && move.from !== name && move.to !== name;
          moves.push({ sender, move: isHidden ? { primitive: "wait" } : move });
          return violation;
        };
        runner.runSession(seat, agent, opponent, seed);
        const { valuation } = game.view(seat.side) as Partial<SplitView>;
        const openOptions = {
          opener: game.frame.parties[game.getOpener(seat)],
          terms: valuation && { pool: valuation.pool.counts, values: valuation.values },
        };
        dialogues.push({ seat, openOptions, moves, payoff: game.payoff(seat.side) });
      }
    }
  }
  return dialogues;
}

/** Sends the other parties' moves to a live agent. With `resumes`, the session is stored and restored at each turn. */
export function replayDialogue(
  agent: DialogueAgentApi,
  { seat, openOptions, moves }: RecordedDialogue,
  resumes = false,
): DialogueSession {
  let session = agent.open(openOptions);
  for (const { sender, move } of moves) {
    if (sender === seat.side || session.status !== "running") continue;
    session.receive(move);
    if (resumes) session = agent.resume(JSON.parse(JSON.stringify(session)));
  }
  return session;
}
