export const SERVER_DEFAULTS = {
  port: 8080,
  /** A week, in seconds. */
  idle: 604_800,
  /** The command stores sessions in a subdirectory of this one, unless `--data` is given. */
  dataRoot: "negym-data",
  maxSessions: 200_000,
  maxDeals: 1_000_000,
} as const;

/** The maximum size of a request body. */
export const MAX_BODY_BYTES = 65_536;
