/** The first five reasons come from the protocol engine. */
export const HTTP_STATUS_BY_REASON = {
  "unknown-primitive": 400,
  content: 400,
  "not-now": 409,
  "out-of-turn": 409,
  ended: 409,
  "turn-taken": 409,
  conflict: 409,
  malformed: 400,
  unauthorized: 401,
  "cross-site": 403,
  "not-found": 404,
  "wrong-method": 405,
  "too-large": 413,
  full: 429,
  internal: 500,
  unavailable: 503,
} as const;

/** An error that is safe to show to a counterpart. The messages of other errors are never sent. */
export class HttpError extends Error {
  override readonly name = "HttpError";
  readonly reason: keyof typeof HTTP_STATUS_BY_REASON;
  private readonly headers: Readonly<Record<string, string>>;

  constructor(reason: HttpError["reason"], message: string, headers: Readonly<Record<string, string>> = {}) {
    super(message);
    this.reason = reason;
    this.headers = headers;
  }

  toResponse(): Response {
    const { message, reason, headers } = this;
    return Response.json({ error: message, reason }, { status: HTTP_STATUS_BY_REASON[reason], headers });
  }
}
