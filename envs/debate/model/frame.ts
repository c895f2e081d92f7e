import { formatValue, InputError } from "../../../src/errors.ts";
import { compileFrame, type Frame } from "../../../src/protocol/frame.ts";
import type { Argument } from "../../../src/reasoning/delp/strict-knowledge.ts";
import { compareSets, createSortedSet } from "../../../src/reasoning/logic/sets.ts";
import type { DebateMove, DebateState, Objection } from "./debate-state.ts";
import type { DebateScenario } from "./scenario.ts";

export type DebateMessage = DebateMove | { readonly primitive: "Accept" | "Retract" };

/** By party, the message with which the party concedes. */
export const CONCESSIONS: readonly DebateMessage[] = [{ primitive: "Retract" }, { primitive: "Accept" }];

const OBJECTION_MESSAGES: Record<Objection, string> = {
  unsupported: "the rules do not derive the conclusion",
  inconsistent: "the rules contradict each other or the strict knowledge",
  "non-minimal": "a proper subset of the rules derives the conclusion",
  repeated: "the pool already contains that line",
  circular: "the argument is a subargument of an earlier argument in the line",
  contradictory: "the argument contradicts the same side's earlier arguments in the line",
  "double-blocking": "only a proper defeater may answer a blocking defeater",
};

/** Creates the frame of Stankevicius and Garcia's Definitions 2.5 to 2.7. A deal means that the claim stands. */
export function createDebateFrame(
  { claim, debaters }: DebateScenario,
  debate: DebateState,
  roundCount: number,
): Frame<DebateMessage, string> {
  return compileFrame<DebateMessage, string>({
    name: "debate",
    primitives: ["Assert", "Rebut", "Accept", "Retract"],
    protocol: {
      opening: "Assert challenge | Retract walkaway",
      challenge: "Rebut defence | Accept deal",
      defence: "Rebut challenge | Assert challenge | Retract walkaway",
    },
    object: claim,
    parties: debaters.map(({ name }) => name),
    rounds: roundCount,
    guard: (message, { toMove }) =>
      message.primitive === "Assert" || message.primitive === "Rebut"
        ? validateMove(debate, toMove, message)
        : CONCESSIONS[toMove],
    apply(message, sender) {
      if ("argument" in message) debate.applyMove(sender, message);
      return undefined;
    },
  });
}

function validateMove(debate: DebateState, party: number, move: DebateMove): DebateMove {
  const { compiled, pool } = debate;
  if (move.primitive === "Assert") {
    const argument =
      compiled.openings.find((opening) => isSameArgument(opening, move.argument)) ??
      rejectUnknownArgument(
        debate,
        party,
        move.argument,
        "the asserted argument is not an argument for the claim",
      );
    validateArgument(debate, party, argument, debate.findOpeningObjection(argument));
    return { primitive: "Assert", argument };
  }
  const target = Number.isInteger(move.target) ? pool.entries[move.target] : undefined;
  if (target === undefined || target.party === party) {
    throw new InputError(
      `target must be the pool index of an argument of the other side, got ${formatValue(move.target)}`,
    );
  }
  const defeater =
    compiled.dialectic
      .getDefeaters(target.argument)
      .find(({ argument }) => isSameArgument(argument, move.argument)) ??
    rejectUnknownArgument(
      debate,
      party,
      move.argument,
      `the argument does not defeat target ${target.index}`,
    );
  const { argument, defeat } = defeater;
  validateArgument(debate, party, argument, debate.findRebuttalObjection(party, target, defeater));
  if (!pool.isRelevantTarget(target))
    throw new InputError(`defeating target ${target.index} would not change whether the claim stands`);
  return { primitive: "Rebut", argument, target: target.index, defeat };
}

/** Compares `argument` with `input`, which may have any type when sent by a JavaScript negotiator. */
function isSameArgument(argument: Argument, input: Argument | undefined): boolean {
  if (input?.conclusion !== argument.conclusion || !Array.isArray(input.rules)) return false;
  return input === argument || compareSets(argument.rules, createSortedSet(input.rules)) === 0;
}

function validateArgument(
  debate: DebateState,
  party: number,
  argument: Argument,
  objection: Objection | undefined,
): void {
  if (!debate.canBuildArgument(party, argument)) throw createUnknownRuleError();
  if (objection) throw createObjectionError(debate, party, objection);
}

/** Throws the `InputError` for an argument that is not among the candidates. The message reveals no private rule. */
function rejectUnknownArgument(
  debate: DebateState,
  party: number,
  input: Argument | undefined,
  defaultMessage: string,
): never {
  const { program, dialectic, budget } = debate.compiled;
  if (!Array.isArray(input?.rules))
    throw new InputError("an argument needs a conclusion and a list of rules");
  const isKnownRule = (rule: number) =>
    Number.isInteger(rule) && debate.knowsClause(party, program.instances[rule]?.sourceIndex);
  if (!input.rules.every(isKnownRule)) throw createUnknownRuleError();
  budget.reset();
  const flaw = dialectic.knowledge.findFlaw({
    conclusion: input.conclusion,
    rules: createSortedSet(input.rules),
  });
  throw flaw ? createObjectionError(debate, party, flaw) : new InputError(defaultMessage);
}

function createUnknownRuleError(): InputError {
  return new InputError("the argument uses a rule that is unknown to the speaker");
}

function createObjectionError({ compiled }: DebateState, party: number, objection: Objection): InputError {
  return new InputError(
    `${compiled.checkers[party].name} rejects the argument as ${objection}: ${OBJECTION_MESSAGES[objection]}`,
  );
}
