import { readMediation } from "../../envs/mediation/model/read.ts";
import { type Dispute, inferDeal, type MediatedDeal } from "../../envs/mediation/reasoning.ts";
import { withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { getBundledPaths } from "../setup/bundled-scenarios.ts";
import { readSourceFile } from "../support/read-file.ts";

/**
 * Infers the mediator's deal from all the arguments in a `mediation` scenario, whose parties need no values.
 * @param source A YAML or JSON file, or the name of a bundled scenario.
 */
export async function mediate(
  source: string,
  { semantics }: Pick<Dispute, "semantics"> = {},
): Promise<MediatedDeal> {
  const file = await readSourceFile(getBundledPaths("mediation").get(source) ?? source, LIMITS.fileBytes);
  const scenario = readMediation(file, { requiresValues: false });
  return withErrorContext(source, () =>
    inferDeal({ ...scenario, semantics: semantics ?? scenario.semantics }),
  );
}
