import { type LabelledSpace, NamedBox } from "../../../envs/core/spaces.ts";
import { InputError } from "../../../src/errors.ts";
import type { MaybePromise } from "../../../src/maybe-promise.ts";
import type { ActionDecoder, CoreEnv } from "./action-decoder.ts";
import type { ResetRequest } from "./requests.ts";

/** One API over one or more environments. `reset` and `step` return encoded frames. */
export interface EnvService {
  /** The environments that the client acts in. */
  readonly cores: readonly CoreEnv[];
  /** The reply to `open`. */
  readonly description: object;
  reset(request: ResetRequest): MaybePromise<Buffer>;
  /** @param body One little-endian float64 action per environment. */
  step(body: Buffer): MaybePromise<Buffer>;
}

/** Describes the spaces of `env` for the client. */
export function describeSpaces(env: CoreEnv, decoder: ActionDecoder): object {
  return {
    observationSpace: env.observationSpace.toJSON(),
    featureNames: listFeatureNames(env.observationSpace),
    actionSpace: decoder.space.toJSON(),
    actionLabels: env.actionSpace.labels,
  };
}

function listFeatureNames(space: LabelledSpace): readonly string[] {
  return space instanceof NamedBox ? space.names : space.features.map(({ name }) => name);
}

/** Throws an `InputError` unless `body` holds `count` actions. */
export function assertActionCount(body: Buffer, count: number): void {
  const actualCount = body.length / Float64Array.BYTES_PER_ELEMENT;
  if (actualCount !== count) throw new InputError(`expected ${count} actions, got ${actualCount}`);
}

/** Decodes the one action in `body` for the current party of `env`. */
export function decodeSingleAction(
  env: CoreEnv,
  decoder: ActionDecoder,
  mask: readonly boolean[],
  body: Buffer,
): { action: number; illegalAction: boolean } {
  assertActionCount(body, 1);
  if (env.currentParty === undefined) throw new InputError("no episode is running; call reset first");
  const action = body.readDoubleLE();
  const isLegal = mask[action] === true;
  const reason = decoder.getRejectionReason(action, isLegal);
  if (reason !== undefined) throw new InputError(reason);
  return { action: decoder.decodeAction(env, action, isLegal), illegalAction: decoder.isReplaced(isLegal) };
}
