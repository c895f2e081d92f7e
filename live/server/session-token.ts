// The credential of a session that the operator opens: the session id, a dot and a secret.
import { createHmac, hash, randomBytes, randomUUID } from "node:crypto";
import { isSameSecret } from "./auth.ts";
import type { SessionRow } from "./storage/session-store.ts";

type TokenColumns = Pick<SessionRow, "tokenSalt" | "tokenHash">;

const TOKEN_PATTERN = /^([0-9a-f-]{36})\.[\w-]{43}$/;

/** Returns the session id in `token`, or `undefined` if it is not a session's token. */
export function getTokenSessionId(token: string): string | undefined {
  return TOKEN_PATTERN.exec(token)?.[1];
}

/**
 * Derives tokens from the operator's token and a stored salt. A retried request therefore gets the same token,
 * though only its hash is stored. The salt keeps a counterpart from testing guesses of the operator's token.
 */
export class SessionTokens {
  private readonly operatorToken: string;

  /** Without `operatorToken`, only existing tokens can be verified. */
  constructor(operatorToken = randomBytes(32).toString("hex")) {
    this.operatorToken = operatorToken;
  }

  createColumns(id: string): TokenColumns {
    // Unlike `randomBytes`, `randomUUID` draws from a cache of entropy.
    const tokenSalt = randomUUID();
    return { tokenSalt, tokenHash: hash("sha256", this.deriveToken({ id, tokenSalt })) };
  }

  deriveToken({ id, tokenSalt }: Pick<SessionRow, "id" | "tokenSalt">): string {
    return `${id}.${createHmac("sha256", this.operatorToken).update(`${id}.${tokenSalt}`).digest("base64url")}`;
  }

  /** After the operator's token has changed, accepts both the original token and the one that a retry returns. */
  isValidToken(token: string, session: TokenColumns & { readonly id: string }): boolean {
    // The time to compare digests reveals nothing about a token.
    return (
      session.tokenHash !== null &&
      (hash("sha256", token) === session.tokenHash || isSameSecret(token, this.deriveToken(session)))
    );
  }
}
