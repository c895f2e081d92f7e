import * as z from "zod/mini";
import type { LiveDialogueGame } from "../../envs/core/live-dialogue.ts";
import { getSender } from "../../src/protocol/session.ts";
import { computeDigest } from "../runtime/checksum.ts";
import { type SessionFormat, STATE_FIELDS } from "../runtime/session-serializer.ts";
import { LiveSession } from "../session.ts";
import type { DialogueArgument, DialogueMove, DialogueReply, DialogueSession } from "./contract.ts";

export const DIALOGUE_SESSION_FORMAT: SessionFormat = {
  id: "negotiation-gym/dialogue-session",
  schema: z.object(STATE_FIELDS),
  computeChecksum: (moves, { seat, decisions }, configDigest) =>
    computeDigest([configDigest, seat.order, decisions, moves]),
};

/** One dialogue with one or more counterparts. Created by `DialogueAgent`. */
export class LiveDialogueSession extends LiveSession implements DialogueSession {
  get transcript(): DialogueSession["transcript"] {
    return this.loadGame()
      .dialogue()
      .map(({ speaker, primitive, text }) => ({ speaker, primitive, text }));
  }

  get confided(): DialogueArgument[] {
    const game = this.loadGame() as LiveDialogueGame;
    return Array.from({ length: this.turns }, (_, turn) => game.encodeTurn(turn) as DialogueMove)
      .filter(
        ({ primitive }, turn) =>
          primitive === "store-argument" && getSender(game.session, turn) === game.side,
      )
      .map(({ argument }) => argument as DialogueArgument);
  }

  override receive(message: DialogueMove): DialogueReply {
    try {
      return super.receive(message);
    } catch (error) {
      // A rejected message may have changed what the game knows.
      this.runtime.replayer.invalidateSession();
      throw error;
    }
  }
}
