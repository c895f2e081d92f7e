import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, withErrorContext } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { parseVersioned } from "../../src/parsing/versioned.ts";
import { computeDigest, hashContent } from "../support/digest.ts";
import { readSourceFile } from "../support/read-file.ts";
import { writeAtomically } from "../support/write-file.ts";
import type { Checkpoint, Job, JobResult } from "./job.ts";

const FORMAT = "negotiation-gym/checkpoint";
const VERSION = 1;

/** A job's latest checkpoint, or its result if it has finished. */
export interface SavedJobState {
  readonly checkpoint?: Checkpoint;
  readonly outcome?: JobResult;
}

/** Stores one file per job, named by the job's digest. A job whose inputs have changed finds no file and restarts. */
export class CheckpointStore {
  private readonly directory: string;
  private readonly inputDigest: string;

  /** @param inputDigest The digest of the run's inputs. It covers modules, which a job holds only by name. */
  constructor(directory: string, inputDigest: string) {
    this.directory = directory;
    this.inputDigest = inputDigest;
  }

  async load(job: Job): Promise<SavedJobState> {
    const path = this.getPath(job);
    if (!existsSync(path)) return {};
    const { bytes } = await readSourceFile(path, 2 * LIMITS.policyBytes);
    return withErrorContext(`${path} (delete the file to rerun its job)`, () => {
      const { digest, saved = {} } = parseVersioned(bytes, FORMAT, VERSION) as {
        digest: unknown;
        saved?: SavedJobState;
      };
      if (saved === null || typeof saved !== "object" || computeDigest(saved) !== digest)
        throw new InputError("the checkpoint is corrupt: its content does not match its digest");
      return saved;
    });
  }

  save(job: Job, saved: SavedJobState): void {
    // A job's scores take megabytes, so they are serialised once.
    const text = JSON.stringify(saved);
    const header = JSON.stringify({ format: FORMAT, version: VERSION, digest: hashContent(text) });
    writeAtomically(this.getPath(job), [`${header.slice(0, -1)},"saved":`, text, "}"]);
  }

  private getPath(job: Job): string {
    return join(this.directory, `${computeDigest([this.inputDigest, computeDigest(job)])}.json`);
  }
}
