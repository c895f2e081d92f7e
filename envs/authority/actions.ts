/** An action: a type of illocution, and the rule that selects its content. */
export interface AuthorityTactic {
  readonly label: string;
  readonly kind: "offer" | "request" | "highest" | "lowest" | "threaten" | "reward" | "accept" | "withdraw";
  /** The decrease of the target utility, in percent of the range from the best utility to the reservation value. */
  readonly concessionPercent: number;
}

const createTactic = (
  label: string,
  kind: AuthorityTactic["kind"],
  concessionPercent = 0,
): AuthorityTactic => ({ label, kind, concessionPercent });

export const TACTICS: readonly AuthorityTactic[] = [
  createTactic("hold", "offer"),
  ...[10, 25].map((concessionPercent) =>
    createTactic(`concede ${concessionPercent}%`, "offer", concessionPercent),
  ),
  createTactic("request", "request"),
  createTactic("appeal to the highest authority", "highest"),
  createTactic("appeal to the lowest authority", "lowest"),
  createTactic("threaten", "threaten"),
  createTactic("reward", "reward"),
  createTactic("accept", "accept"),
  createTactic("withdraw", "withdraw"),
];
