import { mapMaybePromise } from "../../../envs/core/map-maybe-promise.ts";
import type { NegotiationInfo } from "../../../envs/core/single-agent-env.ts";
import { BatchEnv, getRowSeed } from "../../../envs/core/vector-env.ts";
import { InputError } from "../../../src/errors.ts";
import type { MaybePromise } from "../../../src/maybe-promise.ts";
import { ActionDecoder, type CoreEnv } from "./action-decoder.ts";
import { encodeFrame } from "./framing.ts";
import type { OpenRequest, ResetRequest } from "./requests.ts";
import { assertActionCount, describeSpaces, type EnvService } from "./service.ts";
import type { SingleEnv } from "./single-service.ts";

/** The columns of an ended episode's record, in the order of `writeRecord`. A `string` is an index into the string table. */
const RECORD_COLUMNS = [
  ["pairing", "scenario", "string"],
  ["pairing", "opponent", "string"],
  ["pairing", "side", "integer"],
  ["pairing", "order", "integer"],
  ["result", "ending", "string"],
  ["result", "utility", "number"],
  ["result", "opponentUtility", "number"],
  ["result", "reservation", "number"],
  ["result", "welfare", "number"],
  ["result", "nash", "number"],
  ["result", "turns", "integer"],
  ["result", "rounds", "integer"],
  ["result", "time", "number"],
].map(([group, name, type]) => ({ group, name, type }));

/** Serves a batch of single-agent environments as binary arrays. docs/python.md gives the layout. */
export class VectorService implements EnvService {
  readonly cores: readonly CoreEnv[];
  readonly description: object;
  private readonly batch: BatchEnv<NegotiationInfo>;
  private readonly decoder: ActionDecoder;
  private readonly firstRow: number;
  private readonly actions: Float64Array;
  private readonly illegalActions: Uint8Array;
  /** These two hold the ended episodes only, in row order. */
  private readonly records: Float64Array;
  private readonly finalFeatures: Float32Array;
  private readonly stringIndices = new Map<string, number>();
  /** The entries of the string table that the client has not received. */
  private newStrings: string[] = [];

  constructor(envs: readonly SingleEnv[], request: OpenRequest) {
    this.cores = envs.map(({ core }) => core);
    this.batch = new BatchEnv(envs, { inPlace: true });
    this.decoder = new ActionDecoder(request, this.batch.actionSpace);
    this.description = { ...describeSpaces(this.cores[0], this.decoder), recordColumns: RECORD_COLUMNS };
    this.firstRow = request.firstRow;
    this.actions = new Float64Array(envs.length);
    this.illegalActions = new Uint8Array(envs.length);
    this.records = new Float64Array(envs.length * RECORD_COLUMNS.length);
    this.finalFeatures = new Float32Array(this.batch.observations.features.length);
  }

  reset({ seed, seeds }: ResetRequest): MaybePromise<Buffer> {
    const rowSeeds = (seeds ?? this.cores.map(() => null)).map(
      (rowSeed, row) => rowSeed ?? getRowSeed(seed ?? undefined, this.firstRow + row),
    );
    this.illegalActions.fill(0);
    return mapMaybePromise(this.batch.reset({ seeds: rowSeeds }), () => this.encodeReply());
  }

  step(body: Buffer): MaybePromise<Buffer> {
    const { actions, batch, cores, decoder, illegalActions } = this;
    assertActionCount(body, batch.size);
    if (batch.infos.length === 0) throw new InputError("no episode is running; call reset first");
    body.copy(new Uint8Array(actions.buffer));
    for (let row = 0; row < batch.size; row++) {
      const reason = decoder.getRejectionReason(actions[row], this.isActionLegal(row));
      if (reason !== undefined) throw new InputError(`environment ${this.firstRow + row}: ${reason}`);
    }
    for (let row = 0; row < batch.size; row++) {
      const isLegal = this.isActionLegal(row);
      illegalActions[row] = decoder.isReplaced(isLegal) ? 1 : 0;
      actions[row] = decoder.decodeAction(cores[row], actions[row], isLegal);
    }
    return mapMaybePromise(batch.step(actions), () => this.encodeReply());
  }

  private isActionLegal(row: number): boolean {
    const { actionSpace, observations } = this.batch;
    const action = this.actions[row];
    return actionSpace.contains(action) && observations.masks[row * actionSpace.size + action] === 1;
  }

  private encodeReply(): Buffer {
    const { finalFeatures } = this;
    const { size, observations, finalObservations, rewards, terminated, truncated, infos } = this.batch;
    const featureCount = this.batch.observationSpace.length;
    const forfeits: (string | undefined)[] = [];
    let endedCount = 0;
    for (let row = 0; row < size; row++) {
      if (terminated[row] === 0 && truncated[row] === 0) continue;
      if (truncated[row] === 1) forfeits.push(infos[row].forfeit);
      for (let i = 0; i < featureCount; i++)
        finalFeatures[endedCount * featureCount + i] = finalObservations.features[row * featureCount + i];
      this.writeRecord(infos[row], endedCount++ * RECORD_COLUMNS.length);
    }
    const strings = this.newStrings;
    this.newStrings = [];
    return encodeFrame({ endedCount, strings, forfeits }, [
      rewards,
      this.records.subarray(0, endedCount * RECORD_COLUMNS.length),
      observations.features,
      finalFeatures.subarray(0, endedCount * featureCount),
      observations.masks,
      terminated,
      truncated,
      this.illegalActions,
    ]);
  }

  private writeRecord(info: NegotiationInfo, offset: number): void {
    const { records } = this;
    const { scenario, opponent, seat } = info.pairing;
    const { result } = info;
    records[offset] = this.internString(scenario);
    records[offset + 1] = this.internString(opponent);
    records[offset + 2] = seat.side;
    records[offset + 3] = seat.order;
    // An episode that a forfeit truncated has no result.
    if (result === undefined) {
      records.fill(0, offset + 4, offset + RECORD_COLUMNS.length);
      return;
    }
    records[offset + 4] = this.internString(result.ending);
    records[offset + 5] = result.utility;
    records[offset + 6] = result.opponentUtility;
    records[offset + 7] = result.reservation;
    records[offset + 8] = result.welfare;
    records[offset + 9] = result.nash;
    records[offset + 10] = result.turns;
    records[offset + 11] = result.rounds;
    records[offset + 12] = result.time;
  }

  private internString(text: string): number {
    const index = this.stringIndices.get(text);
    if (index !== undefined) return index;
    this.newStrings.push(text);
    return this.stringIndices.set(text, this.stringIndices.size).size - 1;
  }
}
