// Brute-force reference implementation of the DeLP definitions. Shares no code with src/.
import { computeClosure, enumerateSubsets, filterMinimalSets, isConsistent } from "../logic/brute-force.ts";

export interface PlainRule {
  head: number;
  body: number[];
  defeasible: boolean;
}

export const formatLiteral = (literal: number) => `${literal % 2 ? "~" : ""}p${literal >> 1}`;

export function formatProgram(rules: PlainRule[]): string {
  const formatArrow = ({ body, defeasible }: PlainRule) => (defeasible ? "-<" : body.length > 0 ? "<-" : "");
  return rules
    .map(
      (rule) =>
        `${formatLiteral(rule.head)} ${formatArrow(rule)} ${rule.body.map(formatLiteral).join(", ")}.`,
    )
    .join("\n");
}

/** Creates a function from a conclusion to its marked trees, formatted as `conclusion:mark(defeaters)`. */
export function createReferenceSolver(rules: PlainRule[]): (literal: number) => string[] {
  const strict = rules.filter(({ defeasible }) => !defeasible);
  const general = strict.filter(({ body }) => body.length > 0);
  const defeasible = rules.filter(({ defeasible }) => defeasible);
  const computeSetClosure = (background, set, assumed = []) =>
    computeClosure([...background, ...set.map((index) => defeasible[index])], assumed);
  const derivable = [...computeClosure(rules)];
  const allArguments = derivable.flatMap((conclusion) =>
    filterMinimalSets(
      enumerateSubsets([...defeasible.keys()]).filter((set) =>
        computeSetClosure(strict, set).has(conclusion),
      ),
    )
      .filter((set) => isConsistent(computeSetClosure(strict, set)))
      .map((set) => ({ conclusion, set })),
  );
  const premiseSets = enumerateSubsets(derivable);
  const computeActivations = (set, conclusion) =>
    premiseSets.map((assumed) => computeSetClosure(general, set, assumed).has(conclusion));
  const active = new Map(
    allArguments.map((argument) => [argument, computeActivations(argument.set, argument.conclusion)]),
  );
  const trivial = new Map(
    allArguments.map((argument) => [argument, computeActivations([], argument.conclusion)]),
  );
  const isAtLeastAsSpecific = (a, b) =>
    premiseSets.every((_, index) => !active.get(a)[index] || trivial.get(a)[index] || active.get(b)[index]);
  const isPreferred = (a, b) => isAtLeastAsSpecific(a, b) && !isAtLeastAsSpecific(b, a);
  const isSubargument = (a, b) => a.set.every((rule) => b.set.includes(rule));
  const getDefeatType = (a, b) => {
    const points = allArguments.filter(
      (subargument) =>
        isSubargument(subargument, b) &&
        !isConsistent(computeClosure(strict, [a.conclusion, subargument.conclusion])),
    );
    if (points.some((subargument) => isPreferred(a, subargument))) return "proper";
    return points.some((subargument) => !isPreferred(subargument, a)) ? "blocking" : undefined;
  };
  const formatTree = (line): string => {
    const last = line.at(-1);
    const blocked = line.length > 1 && getDefeatType(last, line.at(-2)) === "blocking";
    const sameSideRules = line.filter((_, index) => index % 2 === line.length % 2).flatMap(({ set }) => set);
    const subtrees = allArguments
      .filter((next) => getDefeatType(next, last) === "proper" || (getDefeatType(next, last) && !blocked))
      .filter((next) => !line.some((earlier) => isSubargument(next, earlier)))
      .filter((next) => isConsistent(computeSetClosure(strict, [...sameSideRules, ...next.set])))
      .map((next) => formatTree([...line, next]));
    const mark = subtrees.some((child) => /^[^:]*:undefeated/.test(child)) ? "defeated" : "undefeated";
    return `${formatLiteral(last.conclusion)}:${mark}(${subtrees.sort()})`;
  };
  return (literal) =>
    allArguments.filter(({ conclusion }) => conclusion === literal).map((root) => formatTree([root]));
}
