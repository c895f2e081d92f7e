// Installs suites of public scenarios. Nothing is written until every file of a suite has matched its checksum.
import { hash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  mkdtempDisposableSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { formatValue, getErrorMessage, InputError, lookUpByName } from "../../src/errors.ts";
import { LIMITS } from "../../src/limits.ts";
import { getSuiteDirectory, listSuiteFiles, SUITES, type Suite, type SuiteFile } from "../setup/suites.ts";
import { createReadError, readSourceFile } from "../support/read-file.ts";
import { withWriteErrorContext } from "../support/write-file.ts";

export interface InstallOptions {
  /** A directory that holds the files at any depth, such as a copy of Genius. Nothing is then downloaded. */
  readonly from?: string;
  /** A server that has each file at `REPOSITORY/COMMIT/PATH`. @defaultValue GitHub's */
  readonly mirror?: string;
}

export interface SuiteStatus {
  readonly name: string;
  readonly summary: string;
  readonly scenarios: number;
  /** The URL of the files' directory at the pinned commit. */
  readonly source: string;
  readonly licence: string;
  readonly directory: string;
  /** Whether every file is in `directory`, and matches its checksum. */
  readonly installed: boolean;
}

/** Returns a file's content, which matches its checksum. */
type FileReader = (file: SuiteFile) => Promise<Uint8Array>;

const DEFAULT_MIRROR = "https://raw.githubusercontent.com";
const CONCURRENT_FILE_COUNT = 8;
const DOWNLOAD_TIMEOUT_MS = 60_000;

/** Lists the suites, and whether each is installed. */
export function listSuites(): SuiteStatus[] {
  return Object.entries(SUITES).map(([name, suite]) => getSuiteStatus(name, suite));
}

/** Installs the suite `name`, unless it is installed and unaltered. Its name is then a source of scenarios. */
export function installSuite(name: string, options: InstallOptions = {}): Promise<SuiteStatus> {
  return installSuiteFiles(name, lookUpByName("suite", name, SUITES), options);
}

/** Installs `suite` under `name`. */
export async function installSuiteFiles(
  name: string,
  suite: Suite,
  { from, mirror }: InstallOptions,
): Promise<SuiteStatus> {
  if (from !== undefined && mirror !== undefined) throw new InputError("expected from or mirror, got both");
  const status = getSuiteStatus(name, suite);
  if (status.installed) return status;
  const { directory } = status;
  if (existsSync(directory))
    throw new InputError(`${directory}: the files differ from the suite's; move or delete the directory`);
  const readFile = from === undefined ? createDownloader(suite, mirror) : await createLocalReader(from);
  const files = listSuiteFiles(suite);
  const contents: Uint8Array[] = [];
  while (contents.length < files.length) {
    const batch = files.slice(contents.length, contents.length + CONCURRENT_FILE_COUNT);
    contents.push(...(await Promise.all(batch.map(readFile))));
  }
  withWriteErrorContext(directory, () => {
    mkdirSync(dirname(directory), { recursive: true });
    using staging = mkdtempDisposableSync(`${directory}.`);
    const stagedDirectory = join(staging.path, name);
    for (const [i, file] of files.entries()) {
      mkdirSync(join(stagedDirectory, file.scenario), { recursive: true });
      writeFileSync(getFilePath(stagedDirectory, file), contents[i]);
    }
    renameSync(stagedDirectory, directory);
  });
  return { ...status, installed: true };
}

function getSuiteStatus(name: string, suite: Suite): SuiteStatus {
  const { summary, origin } = suite;
  const files = listSuiteFiles(suite);
  const directory = getSuiteDirectory(name);
  return {
    name,
    summary,
    scenarios: new Set(files.map(({ scenario }) => scenario)).size,
    source: `https://github.com/${origin.repository}/tree/${origin.commit}/${origin.directory}`,
    licence: origin.licence,
    directory,
    installed: files.every((file) => {
      const path = getFilePath(directory, file);
      return existsSync(path) && hash("sha256", readFileSync(path)) === file.sha256;
    }),
  };
}

function getFilePath(directory: string, { scenario, path }: SuiteFile): string {
  return join(directory, scenario, basename(path));
}

function createDownloader({ origin }: Suite, mirror = DEFAULT_MIRROR): FileReader {
  if (!/^https?:$/.test(URL.parse(mirror)?.protocol ?? ""))
    throw new InputError(`mirror must be an http or https URL, got ${formatValue(mirror)}`);
  return async ({ path, sha256 }) => {
    const url = [mirror.replace(/\/$/, ""), origin.repository, origin.commit, origin.directory, path].join(
      "/",
    );
    const content = await downloadFile(url).catch((error: Error) => {
      throw new InputError(`${url}: the download failed: ${getErrorMessage(error.cause ?? error)}`);
    });
    const actual = hash("sha256", content);
    if (actual !== sha256) throw new InputError(`${url}: expected the SHA-256 ${sha256}, got ${actual}`);
    return content;
  };
}

async function downloadFile(url: string): Promise<Uint8Array> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) });
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  for await (const chunk of response.body ?? []) {
    byteCount += chunk.length;
    if (byteCount > LIMITS.fileBytes) throw new Error(`the response exceeds ${LIMITS.fileBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Finds files by name and checksum, so that the layout of `directory` does not matter. */
async function createLocalReader(directory: string): Promise<FileReader> {
  const entries = await readdir(directory, { recursive: true, withFileTypes: true }).catch((error) => {
    throw createReadError(directory, error);
  });
  const entriesByName = Map.groupBy(
    entries.filter((entry) => !entry.isDirectory()),
    ({ name }) => name,
  );
  return async ({ path, sha256 }) => {
    const candidates = entriesByName.get(basename(path)) ?? [];
    for (const { parentPath, name } of candidates) {
      const { bytes } = await readSourceFile(join(parentPath, name), LIMITS.fileBytes);
      if (hash("sha256", bytes) === sha256) return bytes;
    }
    throw new InputError(
      candidates.length === 0
        ? `${directory}: the directory has no file ${basename(path)}, which the suite needs`
        : `${directory}: no ${basename(path)} has the SHA-256 ${sha256}; it is another version, or its line endings were converted`,
    );
  };
}
