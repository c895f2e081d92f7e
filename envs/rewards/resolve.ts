import { createUnknownNameError, formatValue, withErrorContext } from "../../src/errors.ts";
import { findRegistration, listRegistrations } from "../core/plugins/registry.ts";
import { createIsolatedReward, type RewardComponent } from "../core/plugins/reward.ts";
import { type RewardScheme, SCHEMES } from "../core/reward-schemes.ts";
import { VARIABLES } from "./variables.ts";

/** Returns the scheme named `text`, or compiles `text` as a formula. mathjs loads slowly, so only on demand. */
export async function rewardScheme(text: string): Promise<RewardScheme> {
  const scheme = SCHEMES.find(({ name }) => name === text);
  if (scheme !== undefined) return scheme;
  const registration = findRegistration<RewardComponent>("reward", text);
  if (registration !== undefined) return createIsolatedReward(registration);
  const looksLikeName = /^[a-z_-]*$/i.test(text) && !text.split("-").every(isOperand);
  if (looksLikeName)
    throw createUnknownNameError(
      "reward scheme",
      text,
      listRewardSchemes().map(({ name }) => name),
    );
  const { createFormulaScheme: formulaScheme } = await import("./formula.ts");
  return withErrorContext(`the reward ${formatValue(text)}`, () => formulaScheme(text));
}

/** Lists the stock reward schemes, and then the registered ones. */
export function listRewardSchemes(): { readonly name: string; readonly summary?: string }[] {
  return [...SCHEMES, ...listRegistrations("reward").map(({ component }) => component)];
}

function isOperand(word: string): boolean {
  return word === "" || Object.hasOwn(VARIABLES, word);
}
