// A frame is two little-endian uint32 lengths, then a JSON header and a binary body of those lengths.
import { InputError } from "../../../src/errors.ts";
import { LIMITS } from "../../../src/limits.ts";

/** The first bytes that the server writes. The number is the protocol's version. */
export const GREETING = "negym gym-server 1\n";

const PREFIX_BYTES = 8;
/** The largest request holds the weights of a policy. */
const MAX_FRAME_BYTES = LIMITS.policyBytes;

export interface ReceivedFrame {
  /** JSON text. */
  readonly header: string;
  readonly body: Buffer;
}

/** Encodes a frame whose body is the concatenation of `arrays`. */
export function encodeFrame(header: object, arrays: readonly ArrayBufferView[] = []): Buffer {
  const text = JSON.stringify(header);
  const headerBytes = Buffer.byteLength(text);
  const bodyBytes = arrays.reduce((sum, { byteLength }) => sum + byteLength, 0);
  const frame = Buffer.allocUnsafe(PREFIX_BYTES + headerBytes + bodyBytes);
  frame.writeUInt32LE(headerBytes, 0);
  frame.writeUInt32LE(bodyBytes, 4);
  let offset = PREFIX_BYTES + frame.write(text, PREFIX_BYTES);
  for (const { buffer, byteOffset, byteLength } of arrays) {
    frame.set(new Uint8Array(buffer, byteOffset, byteLength), offset);
    offset += byteLength;
  }
  return frame;
}

/** Splits a byte stream into frames. */
export class FrameDecoder {
  private chunks: Buffer[] = [];
  private byteCount = 0;
  /** The bytes needed before `readFrame` can make progress, so that a long frame is concatenated once. */
  private requiredBytes = PREFIX_BYTES;

  pushChunk(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.byteCount += chunk.length;
  }

  /** Returns the next frame, or `undefined` if it is incomplete. @throws InputError If it exceeds the size limit. */
  readFrame(): ReceivedFrame | undefined {
    if (this.byteCount < this.requiredBytes) return undefined;
    const bytes = this.chunks.length === 1 ? this.chunks[0] : Buffer.concat(this.chunks);
    const headerEnd = PREFIX_BYTES + bytes.readUInt32LE(0);
    const end = headerEnd + bytes.readUInt32LE(4);
    if (end > MAX_FRAME_BYTES)
      throw new InputError(`stdin: expected a frame of at most ${MAX_FRAME_BYTES} bytes, got ${end}`);
    if (end > bytes.length) {
      this.chunks = [bytes];
      this.requiredBytes = end;
      return undefined;
    }
    this.chunks = end === bytes.length ? [] : [bytes.subarray(end)];
    this.byteCount -= end;
    this.requiredBytes = PREFIX_BYTES;
    return { header: bytes.toString("utf8", PREFIX_BYTES, headerEnd), body: bytes.subarray(headerEnd, end) };
  }
}
