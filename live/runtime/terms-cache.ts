import type { GameTerms, LiveGame } from "../../envs/core/live-adapter.ts";
import { formatValue, getErrorMessage, InputError, withErrorContext } from "../../src/errors.ts";
import { computeDigest } from "./checksum.ts";
import type { GameInstance } from "./session-replayer.ts";

const MAX_TERMS_LENGTH = 100_000;
/** The cache holds terms of about this many bytes: enough for 20,000 open sessions on a usual scenario. */
const MAX_CACHE_BYTES = 320_000_000;
/** Estimates of the memory of compiled terms: a fixed part, mostly the offer index, and a part per JSON character. */
const BYTES_PER_ENTRY = 12_000;
const BYTES_PER_CHARACTER = 8;

/** A session's own terms, compiled. */
export interface CompiledTerms {
  /** The terms as given. A state stores this text, which is faster to parse, serialize and look up than an object. */
  readonly json: string;
  /** Replaces the agent's digest in the session's state. */
  readonly digest: number;
  readonly gameTerms: GameTerms;
  /** Kept by the replayer between moves. */
  instance: GameInstance | undefined;
}

/** Compiles sessions' own terms, and caches them by their JSON so that resuming a session does not compile again. */
export class TermsCache {
  private readonly game: LiveGame;
  private readonly getConfiguration: ((terms: GameTerms) => unknown) | undefined;
  /** Oldest first. */
  private readonly termsByJson = new Map<string, CompiledTerms>();
  private byteCount = 0;

  /** @param getConfiguration Returns what a session's digest covers, or throws if the agent cannot play the terms. */
  constructor(game: LiveGame, getConfiguration: TermsCache["getConfiguration"]) {
    this.game = game;
    this.getConfiguration = getConfiguration;
  }

  /** Compiles `input`, or returns `undefined` if it overrides nothing. @throws InputError if it is invalid. */
  compileTerms(input: unknown): CompiledTerms | undefined {
    if (input === undefined) return undefined;
    const json = withErrorContext("terms", () => serializeTerms(input));
    return json === "{}" ? undefined : this.compileJson(json);
  }

  /** Compiles the terms of a stored state. @throws InputError if they are invalid. */
  compileJson(json: string | undefined): CompiledTerms | undefined {
    if (json === undefined) return undefined;
    return this.termsByJson.get(json) ?? withErrorContext("terms", () => this.addTerms(json));
  }

  /** Removes `terms` from the cache. Sessions that hold them can still use them. */
  evictTerms({ json }: CompiledTerms): void {
    if (this.termsByJson.delete(json)) this.byteCount -= estimateByteCount(json);
  }

  private addTerms(json: string): CompiledTerms {
    const { game, getConfiguration, termsByJson } = this;
    if (game.compileTerms === undefined || getConfiguration === undefined)
      throw new InputError(
        `the frame ${formatValue(game.frame.name)} does not support terms for each session`,
      );
    const gameTerms = game.compileTerms(parseTerms(json));
    const digest = computeDigest(getConfiguration(gameTerms));
    const terms = { json, digest, gameTerms, instance: undefined };
    termsByJson.set(json, terms);
    this.byteCount += estimateByteCount(json);
    while (this.byteCount > MAX_CACHE_BYTES)
      this.evictTerms(termsByJson.values().next().value as CompiledTerms);
    return terms;
  }
}

function estimateByteCount(json: string): number {
  return BYTES_PER_ENTRY + BYTES_PER_CHARACTER * json.length;
}

function serializeTerms(input: unknown): string {
  // A Map would serialize as no terms at all, and the session would silently get the agent's own.
  assertPlainObject(input);
  return convertJson(() => JSON.stringify(input));
}

function parseTerms(json: string): object {
  if (json.length > MAX_TERMS_LENGTH)
    throw new InputError(`expected at most ${MAX_TERMS_LENGTH} characters of JSON, got ${json.length}`);
  return assertPlainObject(convertJson(() => JSON.parse(json)));
}

function assertPlainObject(input: unknown): object {
  if (Object.prototype.toString.call(input) === "[object Object]") return input as object;
  throw new InputError(`expected a plain object, got ${formatValue(input)}`);
}

function convertJson<Result>(convert: () => Result): Result {
  try {
    return convert();
  } catch (error) {
    throw new InputError(`expected plain JSON: ${getErrorMessage(error)}`);
  }
}
