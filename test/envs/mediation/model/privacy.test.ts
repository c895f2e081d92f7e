import { expect, test } from "vitest";
import { createMediationCodec } from "../../../../envs/mediation/codec.ts";
import type { MediationMessage } from "../../../../envs/mediation/model/locutions.ts";
import {
  AccessDeniedError,
  MEDIATOR,
  type Store,
  TupleSpace,
} from "../../../../envs/mediation/model/stores.ts";
import { RESERVOIR, ScriptedDialogue } from "./fixtures.ts";

test.each([2, 3, 30])("%d parties have 3n + 3 stores, each with the paper's permissions", (partyCount) => {
  const space = new TupleSpace(partyCount);
  const parties = Array.from({ length: partyCount }, (_, party) => party);
  const allUsers = [MEDIATOR, ...parties];
  const getPermissions = (store: Store<unknown>) =>
    (["read", "write", "remove"] as const).map((operation) =>
      allUsers.filter((user) => {
        try {
          store[operation](user, undefined);
          return true;
        } catch (error) {
          if (error instanceof AccessDeniedError) return false;
          throw error;
        }
      }),
    );
  expect(new Set(space.stores).size).toBe(3 * partyCount + 3);
  for (const owner of new Set([0, 1, partyCount - 1])) {
    expect(getPermissions(space.privateArguments[owner])).toEqual([[MEDIATOR, owner], [owner], [owner]]);
    expect(getPermissions(space.publicArguments[owner])).toEqual([allUsers, [owner], [owner]]);
    expect(getPermissions(space.proposedDeals[owner])).toEqual([allUsers, [owner], [owner]]);
  }
  expect(getPermissions(space.acceptedDeals)).toEqual([allUsers, parties, []]);
  expect(getPermissions(space.rejectedDeals)).toEqual([allUsers, parties, []]);
  expect(getPermissions(space.inferredDeals)).toEqual([allUsers, [MEDIATOR], [MEDIATOR]]);
});

const createDialogueWithStoredArgument = (argument: string) =>
  new ScriptedDialogue(
    RESERVOIR,
    "farm open-dialog",
    "town join-dialog",
    "fishery join-dialog",
    `town store-argument ${argument}`,
  );

/** Serializes everything that `party` can read from its view, its observation and the transcript. */
function serializeVisibleState({ game }: ScriptedDialogue, party: number): string {
  const view = game.view(party);
  const { dialogue } = view;
  return JSON.stringify([
    view,
    view.getStoredArguments(),
    [dialogue.getHistory(), dialogue.getLegalMessages(), dialogue.publicArguments, dialogue.getOpenDeals()],
    createMediationCodec({}).attach(view).observe(),
    game.session,
    game.dialogue(),
  ]);
}

test("other parties' views do not depend on which argument a party has stored", () => {
  const [first, second] = [
    createDialogueWithStoredArgument("drought"),
    createDialogueWithStoredArgument("bigUser"),
  ];
  for (const party of [0, 2]) {
    expect(serializeVisibleState(first, party)).toBe(serializeVisibleState(second, party));
    expect(serializeVisibleState(first, party)).not.toMatch(/drought|bigUser|soundMains/);
  }
  expect(first.game.view(1).getStoredArguments()).toEqual([first.findArgument("drought")]);
});

test("a forged argument with another party's argument id is rejected", () => {
  const script = createDialogueWithStoredArgument("drought");
  const view = script.game.view(2);
  const original = script.findArgument("drought");
  const [spawning] = view.arguments;
  const forged = { ...spawning, id: original?.id ?? 0 };
  expect(original && view.dialogue.attacks(spawning, original)).toBe(true);
  expect(view.dialogue.attacks(spawning, forged)).toBe(false);
  for (const argument of [forged, null, undefined]) {
    const message = { primitive: "store-argument", argument } as MediationMessage;
    expect(script.game.step(message)?.detail).toBe(
      `store-argument: "argument" must be one of the sender's own arguments`,
    );
  }
});
