import type { ArgumentDiagram } from "../core/transcript.ts";
import type { ArgumentEvaluator, AuthorityArgument } from "./model/arguments.ts";
import { formatContent } from "./model/illocutions.ts";

/** Creates the attack graph of `appeals`: defeated ones are out, and conflicting undefeated ones undecided. */
export function createAppealDiagram(
  appeals: readonly AuthorityArgument[],
  argumentEvaluator: ArgumentEvaluator,
): ArgumentDiagram {
  const undefeated = argumentEvaluator.filterUndefeated(appeals);
  const getStatus = (argument: AuthorityArgument): ArgumentDiagram["arguments"][number]["status"] => {
    if (!undefeated.includes(argument)) return "out";
    return undefeated.some((other) => other.conflictsWith(argument)) ? "undecided" : "in";
  };
  return {
    title: "Appeals, weighed by the authority behind them",
    layout: "graph",
    arguments: appeals.map((argument) => ({
      label: formatArgumentLabel(argument),
      status: getStatus(argument),
    })),
    attacks: appeals.flatMap((attacker, from) =>
      appeals.flatMap((attacked, to) => (attacker.attacks(attacked) ? [[from, to] as const] : [])),
    ),
  };
}

function formatArgumentLabel({ speaker, claim, grounds, support }: AuthorityArgument): string {
  const reason = formatContent(grounds) === formatContent(claim) ? "" : `, because ${formatContent(grounds)}`;
  return `${speaker}: ${formatContent(claim)}${reason} [${support.join(", ")}]`;
}
