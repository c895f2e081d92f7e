import type { Context } from "hono";
import type { z } from "zod";
import { getErrorMessage } from "../../src/errors.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { MAX_BODY_BYTES } from "./defaults.ts";
import { HttpError } from "./http-error.ts";

/**
 * Reads a body of at most `MAX_BODY_BYTES` bytes. Hono's `bodyLimit` is unusable here: it copies the request with the
 * global `Request`, which rejects the Node adapter's requests unless the adapter has replaced that global.
 */
async function readText(request: Request): Promise<string> {
  const length = request.headers.get("content-length");
  // Opening a web stream costs more than the move, so only a body of unknown length is streamed.
  if (length !== null && !request.headers.has("transfer-encoding")) {
    assertBodySize(Number(length));
    return request.text();
  }
  const chunks: Uint8Array[] = [];
  let byteCount = 0;
  // Cancelling the stream would close the connection before the 413 is sent.
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    byteCount += chunk.length;
    assertBodySize(byteCount);
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

function assertBodySize(byteCount: number): void {
  if (!(byteCount <= MAX_BODY_BYTES))
    throw new HttpError("too-large", `the body is too large; the limit is ${MAX_BODY_BYTES} bytes`);
}

/** Parses the body as JSON regardless of content type, so that `curl -d` works. An empty body is `{}`. */
export async function parseBody<Schema extends z.ZodType>(
  { req }: Context,
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await readText(req.raw);
  let data: unknown;
  try {
    data = JSON.parse(text || "{}");
  } catch (error) {
    throw new HttpError("malformed", `the body is not valid JSON: ${getErrorMessage(error)}`);
  }
  return validateInput("the body", schema, data);
}

/** Parses the query string, and throws a `malformed` error if it does not match `schema`. */
export function parseQuery<Schema extends z.ZodType>({ req }: Context, schema: Schema): z.output<Schema> {
  return validateInput("the query", schema, req.query());
}

/** Throws a `malformed` error, which starts with `label`, if `data` does not match `schema`. */
export function validateInput<Schema extends z.ZodType>(
  label: string,
  schema: Schema,
  data: unknown,
): z.output<Schema> {
  try {
    return parseWithSchema(schema, data);
  } catch (error) {
    throw new HttpError("malformed", `${label}: ${getErrorMessage(error)}`);
  }
}
