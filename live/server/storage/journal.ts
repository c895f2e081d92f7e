// Reads the file in which earlier releases stored sessions. Each line is a CRC-32, a space and a JSON array of entries.
import { createReadStream } from "node:fs";
import { crc32 } from "node:zlib";
import type { Policy } from "../../../policies/file/policy.ts";
import { InputError, withErrorContext } from "../../../src/errors.ts";
import { assertSupportedVersion } from "../../../src/parsing/schemas.ts";
import type { SessionHeader, SessionState } from "../../contract.ts";

const FORMAT = "negotiation-gym/journal";
const VERSION = 2;
const NEWLINE = 0x0a;
const CHECKSUM_LENGTH = 8;
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

export interface JournalSession {
  readonly id: string;
  /** The time of the last move. */
  readonly at: number;
  /** The encoded log. An entry's `story` is appended to the earlier ones of its session. */
  readonly story: string;
  readonly check: number;
  readonly ended?: true;
  /** Whether the agent learned from the session after `progress` was written. */
  readonly learn?: true;
}

export interface JournalProgress {
  /** The digest of the policy that learning started from. */
  readonly origin: string;
  readonly policy: Policy;
  readonly sessions: number;
}

type JournalEntry =
  | { readonly format: string; readonly version: number; readonly terms: SessionHeader }
  | { readonly progress: JournalProgress }
  | { readonly expiry: number }
  | { readonly deletedId: string }
  | JournalSession;

export class Journal {
  readonly sessions = new Map<string, JournalSession>();
  progress: JournalProgress | undefined;
  /** The sessions that were learned from after `progress`, in order. */
  readonly backlog: JournalSession[] = [];
  /** Sessions without a deal were deleted if their last move was at or before this time. */
  expiry = -1;
  /** The length of the partial last line that a crash may leave. */
  partialLineLength = 0;
  private header: SessionHeader | undefined;
  private validByteCount = 0;

  /** Reads the journal at `path`. @throws InputError if a complete line, which may be acknowledged, is corrupt. */
  static async readFile(path: string): Promise<Journal> {
    const journal = new Journal();
    let lineNumber = 1;
    let pieces: Buffer[] = [];
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
      let rest: Buffer = chunk;
      for (let end = rest.indexOf(NEWLINE); end >= 0; end = rest.indexOf(NEWLINE)) {
        const line = Buffer.concat([...pieces, rest.subarray(0, end)]);
        withErrorContext(`${path}: line ${lineNumber++}`, () => journal.applyLine(line));
        pieces = [];
        rest = rest.subarray(end + 1);
      }
      pieces.push(rest);
    }
    const tail = Buffer.concat(pieces);
    // A crash truncates a line. A valid line with another byte in place of its newline is corruption.
    if (hasValidChecksum(tail.subarray(0, -1)))
      throw journal.createCorruptionError().addContext(`${path}: line ${lineNumber}`);
    // A journal was created by an atomic rename, so a non-empty file without a complete line is not a journal.
    if (tail.length > 0 && lineNumber === 1)
      throw new InputError(`${path}: not a session journal: the file has no complete line`);
    journal.partialLineLength = tail.length;
    return journal;
  }

  /** Decodes a log: "+" if the agent opened, else "-"; its first decisions; then `,MESSAGE:DECISIONS` for each move. */
  decodeState({ story, check }: JournalSession): SessionState {
    const [opening, ...moves] = story.slice(1).split(",");
    const parts = moves.map((move) => move.split(":"));
    return {
      ...(this.header as SessionHeader),
      opens: story.startsWith("+"),
      heard: parts.map(([message]) => decodeNumbers(message)),
      choices: decodeNumbers(opening + parts.map(([, decisions]) => decisions).join("")) as number[],
      check,
    };
  }

  private applyLine(line: Buffer): void {
    if (!hasValidChecksum(line)) throw this.createCorruptionError();
    for (const entry of JSON.parse(line.toString("utf8", CHECKSUM_LENGTH + 1)) as JournalEntry[]) {
      if ("id" in entry) this.applyUpdate(entry);
      else if ("expiry" in entry) this.expiry = Math.max(this.expiry, entry.expiry);
      else if ("deletedId" in entry) this.sessions.delete(entry.deletedId);
      else if ("progress" in entry) this.progress = entry.progress;
      else {
        assertSupportedVersion(entry, FORMAT, VERSION);
        this.header = entry.terms;
      }
    }
    this.validByteCount += line.length + 1;
  }

  private applyUpdate(update: JournalSession): void {
    const previous = this.sessions.get(update.id);
    if (update.story.startsWith(",") && (previous === undefined || previous.ended))
      throw new InputError("the entry adds a move to a session that is not running");
    const session = { ...update, story: (previous?.story ?? "") + update.story };
    this.sessions.set(update.id, session);
    if (update.learn) this.backlog.push(session);
  }

  private createCorruptionError(): InputError {
    return new InputError(
      `the line is corrupt; restore the file from a backup, or truncate it to ${this.validByteCount} bytes to keep the earlier lines`,
    );
  }
}

/** An integer from 0 to 51 is one letter, `null` is "_", and any other number is in parentheses. */
function decodeNumbers(text: string): (number | null)[] {
  return [...text.matchAll(/\(([^)]*)\)|./g)].map(([token, number]) => {
    if (number !== undefined) return Number(number);
    return token === "_" ? null : LETTERS.indexOf(token);
  });
}

function hasValidChecksum(line: Buffer): boolean {
  const checksum = crc32(line.subarray(CHECKSUM_LENGTH + 1)).toString(16);
  return line.toString("latin1", 0, CHECKSUM_LENGTH + 1) === `${checksum.padStart(CHECKSUM_LENGTH, "0")} `;
}
