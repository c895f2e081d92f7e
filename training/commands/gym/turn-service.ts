import { mapMaybePromise } from "../../../envs/core/map-maybe-promise.ts";
import type { MultiAgentEnv } from "../../../envs/core/multi-agent-env.ts";
import type { LabelledSpace } from "../../../envs/core/spaces.ts";
import type { Turn } from "../../../envs/core/turn.ts";
import { assertIntegerInRange } from "../../../src/errors.ts";
import type { MaybePromise } from "../../../src/maybe-promise.ts";
import type { Message } from "../../../src/protocol/frame.ts";
import type { AnyGame } from "../../setup/task.ts";
import { ActionDecoder, type CoreEnv } from "./action-decoder.ts";
import { encodeFrame } from "./framing.ts";
import type { OpenRequest, ResetRequest } from "./requests.ts";
import { decodeSingleAction, describeSpaces, type EnvService } from "./service.ts";

type TurnEnv = MultiAgentEnv<unknown, Message, LabelledSpace>;

/** Serves a multi-agent environment. A reply's `turns` holds the next turn, or the final turn of every seated party. */
export class TurnService implements EnvService {
  readonly cores: readonly CoreEnv[];
  readonly description: object;
  private readonly env: TurnEnv;
  private readonly decoder: ActionDecoder;
  private mask: readonly boolean[] = [];

  /** @param games The games of `env`. */
  constructor(env: TurnEnv, games: readonly AnyGame[], request: OpenRequest) {
    this.env = env;
    this.cores = [env];
    this.decoder = new ActionDecoder(request, env.actionSpace);
    this.description = { ...describeSpaces(env, this.decoder), parties: listSeatedParties(games) };
  }

  reset({ seed, opener }: ResetRequest): MaybePromise<Buffer> {
    const { env } = this;
    if (typeof opener === "number") assertIntegerInRange("opener", opener, 0, env.partyCount - 1);
    return mapMaybePromise(env.reset({ seed: seed ?? undefined, opener: opener ?? undefined }), (turn) => {
      const { name: scenario, frame } = env.game;
      const parties = listSeatedParties([env.game]);
      return encodeFrame({ scenario, parties, names: frame.parties, turns: this.listTurns(turn) });
    });
  }

  step(body: Buffer): MaybePromise<Buffer> {
    const { action, illegalAction } = decodeSingleAction(this.env, this.decoder, this.mask, body);
    return mapMaybePromise(this.env.step(action), (turn) =>
      encodeFrame({ illegalAction, turns: this.listTurns(turn) }),
    );
  }

  private listTurns(turn: Turn | undefined): Turn[] {
    const { env } = this;
    this.mask = turn?.observation.mask ?? [];
    return turn === undefined ? listSeatedParties([env.game]).map((party) => env.ending(party)) : [turn];
  }
}

function listSeatedParties(games: readonly AnyGame[]): number[] {
  return [...new Set(games.flatMap(({ seats }) => seats.map(({ side }) => side)))].sort((a, b) => a - b);
}
