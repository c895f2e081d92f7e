import type { NumberAttribute } from "../../outcomes/attribute.ts";
import type { OutcomeSpace } from "../../outcomes/outcome-space.ts";
import type { Field } from "../../parsing/field.ts";
import type { Term } from "../../utilities/additive.ts";
import type { Profile } from "../scenario.ts";
import { evaluateBid } from "../self-contained.ts";
import { unwrapObject } from "./unwrap.ts";

/** Reads a `LinearAdditiveUtilitySpace`: the sum of weight times utility, not normalised. */
export function readLinearAdditive(
  body: Field,
  space: OutcomeSpace,
  reservationBid: Field | undefined,
): Pick<Profile, "utility" | "reservation"> {
  const terms = space.axes.map(({ attribute }): Term => {
    const utilities = unwrapObject(body.get("issueUtilities").get(attribute.name));
    const scores: Term["scores"] =
      attribute.type === "choice"
        ? attribute.choices.map((choice, code) => [
            code,
            utilities.get("valueUtilities").get(choice).getNumber(),
          ])
        : readLinearScores(utilities, attribute as NumberAttribute);
    return { weight: body.get("issueWeights").get(attribute.name).getNumber(), scores };
  });
  const utility = { type: "additive", terms } as const;
  return { utility, reservation: reservationBid ? evaluateBid(reservationBid, space, utility) : 0 };
}

function readLinearScores(utilities: Field, { min, max }: NumberAttribute): Term["scores"] {
  const [low, high] = ["low", "high"].map(
    (end) => [utilities.get(`${end}Value`).getNumber(), utilities.get(`${end}Utility`).getNumber()] as const,
  );
  if (low[0] > min || high[0] < max)
    utilities.throwError(
      `lowValue and highValue must cover the issue's range, ${min} to ${max}, got ${low[0]} to ${high[0]}`,
    );
  return [low, high];
}
