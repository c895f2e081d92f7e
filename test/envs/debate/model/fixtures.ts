import { DebateGame } from "../../../../envs/debate/game.ts";
import { DEFAULT_PROTOCOL } from "../../../../envs/debate/model/protocols.ts";

const splitRules = (text: string) => text.split(".").flatMap((rule) => rule.trim() || []);

/** Creates a debate on the claim `go` between ann and bob. */
export function createDebateGame(
  shared: string,
  ann: string,
  bob: string,
  { criteria = [["specificity"], ["specificity"]], protocol = {}, rounds = 20 } = {},
) {
  const debaters = [ann, bob].map((rules, side) => ({
    name: ["ann", "bob"][side],
    criteria: criteria[side],
    rules: splitRules(rules),
  }));
  const settings = { protocol: { ...DEFAULT_PROTOCOL, ...protocol }, judge: "brevity", cost: 0.125 };
  const game = new DebateGame(
    { name: "test", claim: "go", shared: splitRules(shared), debaters, ...settings },
    rounds,
  );
  game.reset();
  return game;
}

/** Sends the rules in `text` as an argument for the first rule's head. Returns any violation's detail. */
export function sendArgument(game: DebateGame, text: string, target?: number): string | undefined {
  const { program } = game.debate.compiled;
  const ruleTexts = program.instances.map((_, rule) => program.formatRuleInstance(rule));
  const rules = splitRules(text).map((rule) => ruleTexts.indexOf(rule));
  const argument = { conclusion: program.instances[rules[0]].head, rules };
  return game.step(
    target === undefined ? { primitive: "Assert", argument } : { primitive: "Rebut", argument, target },
  )?.detail;
}

/** Plays arguments that must be legal. Each move is an argument's text, or a pair of text and target index. */
export function playArguments(game: DebateGame, ...moves: (string | [string, number])[]): DebateGame {
  for (const move of moves) {
    const violation = typeof move === "string" ? sendArgument(game, move) : sendArgument(game, ...move);
    if (violation !== undefined) throw new Error(`${move}: ${violation}`);
  }
  return game;
}

export function formatLegalMoves(game: DebateGame): string[] {
  const view = game.view(game.session.toMove);
  return view.getLegalMoves().map(({ argument }) => view.formatArgument(argument));
}
