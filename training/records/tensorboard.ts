// Writes TensorBoard event files: TFRecord framing around `Event` messages of tensorflow/core/util/event.proto.
import { appendFileSync, existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BinaryWriter, WireType } from "@bufbuild/protobuf/wire";
import crc32c from "crc-32/crc32c.js";
import type { CurvePoint } from "../statistics/learning-curve.ts";
import { TENSORBOARD_DIRECTORY } from "../support/run-files.ts";
import { withWriteErrorContext } from "../support/write-file.ts";
import { hasCheckpoints } from "./output-directory.ts";

const EVENT_FILE_PATTERN = /^events\.out\.tfevents\.[\d.]+\.negym$/;
const EVENT_FIELDS = { wallTime: 1, step: 2, fileVersion: 3, summary: 5 };
const SUMMARY_FIELDS = { value: 1 };
const VALUE_FIELDS = { tag: 1, simpleValue: 2 };
const CHECKSUM_MASK_DELTA = 0xa282ead8;

const TAGS: Readonly<Record<Exclude<keyof CurvePoint, "episode">, string>> = {
  return: "return/exploring",
  greedyReturn: "return/greedy",
  utility: "utility/exploring",
  greedyUtility: "utility/greedy",
  agreementRate: "agreement_rate/exploring",
  greedyAgreementRate: "agreement_rate/greedy",
  opponentUtility: "opponent_utility/exploring",
  length: "turns/exploring",
};

/** Runs `operation` with new event files in `directory`. They are deleted if it fails with no work saved. */
export async function withEventFiles<Result>(
  directory: string | null,
  operation: (events: EventFiles | undefined) => Promise<Result>,
): Promise<Result> {
  if (directory === null) return operation(undefined);
  const events = new EventFiles(directory);
  try {
    return await operation(events);
  } catch (error) {
    if (!hasCheckpoints(directory)) events.removeOwnFiles();
    throw error;
  }
}

/** The event files of one attempt at a run, in a subdirectory for each policy. */
export class EventFiles {
  private readonly root: string;
  private readonly fileName = `events.out.tfevents.${(Date.now() / 1000).toFixed(3)}.negym`;

  constructor(runDirectory: string) {
    this.root = join(runDirectory, TENSORBOARD_DIRECTORY);
  }

  appendPoint(policyName: string, point: CurvePoint): void {
    const path = join(this.root, policyName, this.fileName);
    withWriteErrorContext(path, () => {
      if (!existsSync(path)) {
        mkdirSync(dirname(path), { recursive: true });
        const header = startEvent().tag(EVENT_FIELDS.fileVersion, WireType.LengthDelimited);
        appendFileSync(path, frameRecord(header.string("brain.Event:2").finish()));
      }
      appendFileSync(path, frameRecord(encodeCurvePoint(point)));
    });
  }

  /** Removes the event files of earlier runs and attempts, and no file of the user's. */
  removeEarlierFiles(): void {
    this.removeFiles((name) => name !== this.fileName && EVENT_FILE_PATTERN.test(name));
  }

  removeOwnFiles(): void {
    this.removeFiles((name) => name === this.fileName);
  }

  private removeFiles(isRemoved: (name: string) => boolean): void {
    const { root } = this;
    if (!existsSync(root)) return;
    withWriteErrorContext(root, () => {
      for (const { parentPath, name } of readdirSync(root, { recursive: true, withFileTypes: true })) {
        if (!isRemoved(name)) continue;
        rmSync(join(parentPath, name));
        for (const path of new Set([parentPath, root])) if (readdirSync(path).length === 0) rmdirSync(path);
      }
    });
  }
}

function startEvent(): BinaryWriter {
  return new BinaryWriter().tag(EVENT_FIELDS.wallTime, WireType.Bit64).double(Date.now() / 1000);
}

function encodeCurvePoint(point: CurvePoint): Uint8Array {
  const writer = startEvent().tag(EVENT_FIELDS.step, WireType.Varint).int64(point.episode);
  writer.tag(EVENT_FIELDS.summary, WireType.LengthDelimited).fork();
  for (const [key, tag] of Object.entries(TAGS)) {
    const value = point[key as keyof CurvePoint];
    if (value === undefined) continue;
    writer.tag(SUMMARY_FIELDS.value, WireType.LengthDelimited).fork();
    writer.tag(VALUE_FIELDS.tag, WireType.LengthDelimited).string(tag);
    // `float` rejects a finite value beyond its range, which a reward formula can give.
    writer.tag(VALUE_FIELDS.simpleValue, WireType.Bit32).float(Math.fround(value)).join();
  }
  return writer.join().finish();
}

/** A record is its length and its data, each followed by a masked CRC-32C. */
function frameRecord(data: Uint8Array): Uint8Array {
  const length = new BinaryWriter().fixed64(data.length).finish();
  const writer = new BinaryWriter();
  for (const bytes of [length, data]) {
    const checksum = crc32c.buf(bytes);
    writer.raw(bytes).fixed32((((checksum >>> 15) | (checksum << 17)) + CHECKSUM_MASK_DELTA) >>> 0);
  }
  return writer.finish();
}
