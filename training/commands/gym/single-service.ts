import type { Observation } from "../../../envs/core/env.ts";
import { mapMaybePromise } from "../../../envs/core/map-maybe-promise.ts";
import type { NegotiationEnv } from "../../../envs/core/single-agent-env.ts";
import type { LabelledSpace } from "../../../envs/core/spaces.ts";
import type { MaybePromise } from "../../../src/maybe-promise.ts";
import type { Message } from "../../../src/protocol/frame.ts";
import { ActionDecoder, type CoreEnv } from "./action-decoder.ts";
import { encodeFrame } from "./framing.ts";
import type { OpenRequest, ResetRequest } from "./requests.ts";
import { decodeSingleAction, describeSpaces, type EnvService } from "./service.ts";

export type SingleEnv = NegotiationEnv<unknown, Message, LabelledSpace>;

/** Serves one single-agent environment. A reply's body holds the float32 features, then one byte per mask entry. */
export class SingleService implements EnvService {
  readonly cores: readonly CoreEnv[];
  readonly description: object;
  private readonly env: SingleEnv;
  private readonly decoder: ActionDecoder;
  private readonly featureBuffer: Float32Array;
  private readonly maskBuffer: Uint8Array;
  private mask: readonly boolean[] = [];

  constructor(env: SingleEnv, request: OpenRequest) {
    this.env = env;
    this.cores = [env.core];
    this.decoder = new ActionDecoder(request, env.actionSpace);
    this.description = describeSpaces(env.core, this.decoder);
    this.featureBuffer = new Float32Array(env.observationSpace.length);
    this.maskBuffer = new Uint8Array(env.actionSpace.size);
  }

  reset({ seed }: ResetRequest): MaybePromise<Buffer> {
    return mapMaybePromise(this.env.reset({ seed: seed ?? undefined }), ({ observation, info }) =>
      this.encodeReply({ pairing: info.pairing, turns: info.turns }, observation),
    );
  }

  step(body: Buffer): MaybePromise<Buffer> {
    const { action, illegalAction } = decodeSingleAction(this.env.core, this.decoder, this.mask, body);
    return mapMaybePromise(this.env.step(action), ({ observation, reward, terminated, truncated, info }) => {
      const { reply, steps, turns, result, forfeit } = info;
      const header = { reward, terminated, truncated, illegalAction, reply, steps, turns, result, forfeit };
      return this.encodeReply(header, observation);
    });
  }

  private encodeReply(header: object, { features, mask }: Observation): Buffer {
    const { featureBuffer, maskBuffer } = this;
    this.mask = mask;
    featureBuffer.set(features);
    for (let action = 0; action < mask.length; action++) maskBuffer[action] = mask[action] ? 1 : 0;
    return encodeFrame(header, [featureBuffer, maskBuffer]);
  }
}
