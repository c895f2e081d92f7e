import { createUnknownNameError } from "../../src/errors.ts";

/** From the most verbose to the least. */
export const LOG_LEVELS = ["debug", "info", "warn", "error"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

export interface LogOptions {
  /** Receives each log record as one line of JSON. @defaultValue `console.error` */
  readonly log?: (line: string) => void;
  /** "info" adds each session's opening and ending, and "debug" each request. @defaultValue "warn" */
  readonly logLevel?: LogLevel;
}

/** Must contain no utility, offer, token or complete session id. */
type LogFields = Readonly<Record<string, string | number | undefined>>;

/** Writes structured log records. */
export class Logger {
  private readonly writeLine: (line: string) => void;
  private readonly minLevelIndex: number;

  constructor({ log = console.error, logLevel = "warn" }: LogOptions) {
    this.writeLine = log;
    this.minLevelIndex = LOG_LEVELS.indexOf(logLevel);
    if (this.minLevelIndex < 0) throw createUnknownNameError("log level", logLevel, LOG_LEVELS);
  }

  logEvent(level: LogLevel, event: string, fields: LogFields = {}): void {
    if (LOG_LEVELS.indexOf(level) >= this.minLevelIndex)
      this.writeLine(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
  }
}

/** Returns enough of a session id to find the session in a list. The complete id can grant access. */
export function abbreviateId(id: string): string {
  return id.slice(0, 8);
}

/** Formats an unexpected error by its class and its innermost stack frames. Its message could quote a utility. */
export function formatErrorOrigin(error: unknown): string {
  if (!(error instanceof Error)) return typeof error;
  const frames = (error.stack ?? "").split("\n").filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line));
  return [error.name, ...frames.slice(0, 3).map((frame) => frame.trim())].join(" ");
}
