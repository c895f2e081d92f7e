import { InputError, lookUpByName } from "../../../src/errors.ts";
import { CRITERIA, type Criterion, DEFAULT_CRITERION } from "../../../src/reasoning/delp/criteria.ts";
import type { DebateScenario } from "./scenario.ts";

/** Selects the comparison criterion according to the protocol's `criteria` setting. */
export function selectCriterion(
  { protocol, judge, debaters }: DebateScenario,
  criterionByName: Readonly<Record<string, Criterion>> = CRITERIA,
): Criterion {
  const getCriterion = (name: string) => lookUpByName("criterion", name, criterionByName);
  const [first, second] = debaters.map(({ criteria }) => criteria);
  const common = first.filter((name) => second.includes(name));
  switch (protocol.criteria) {
    case "default":
      return getCriterion(DEFAULT_CRITERION);
    case "common":
      if (common.length > 0) return getCriterion(common[0]);
      throw new InputError(
        `"criteria: common" requires a criterion that both sides list, got [${first.join(", ")}] and [${second.join(", ")}]`,
      );
    case "judge":
      return getCriterion(common[0] ?? judge);
    case "setup": {
      const getCombinedRank = (name: string) => first.indexOf(name) + second.indexOf(name);
      const [best] = common.toSorted((left, right) => getCombinedRank(left) - getCombinedRank(right));
      return best === undefined
        ? createUnanimousCriterion([getCriterion(first[0]), getCriterion(second[0])])
        : getCriterion(best);
    }
  }
}

/** Creates a criterion that prefers an argument only if all `criteria` do. */
function createUnanimousCriterion(criteria: readonly Criterion[]): Criterion {
  return (knowledge) => {
    const preferences = criteria.map((criterion) => criterion(knowledge));
    return (first, second) => preferences.every((prefers) => prefers(first, second));
  };
}
