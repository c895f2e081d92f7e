// The server behind the Python package. docs/python.md describes its protocol.
import type { Readable } from "node:stream";
import { createUnknownNameError, getErrorMessage, InputError } from "../../../src/errors.ts";
import type { MaybePromise } from "../../../src/maybe-promise.ts";
import { parseWithSchema } from "../../../src/parsing/schema-issue.ts";
import { encodeFrame, FrameDecoder, GREETING, type ReceivedFrame } from "./framing.ts";
import { createPolicyFile } from "./network-policy.ts";
import { type OpenedService, openService } from "./open-service.ts";
import { OPEN_REQUEST, POLICY_REQUEST, RESET_REQUEST } from "./requests.ts";

const REQUEST_TYPES = ["open", "reset", "transcript", "policy", "close"];

/** Answers the requests of one client. */
export class GymServer {
  /** Whether the client has sent `close`. */
  isClosed = false;
  private opened: OpenedService | undefined = undefined;

  /** Returns the reply to `frame`, which is an error reply if the request fails. Returns a promise only if it must wait. */
  handleFrame(frame: ReceivedFrame): MaybePromise<Buffer> {
    try {
      const reply = this.dispatchRequest(frame);
      return reply instanceof Promise ? reply.catch(encodeError) : reply;
    } catch (error) {
      return encodeError(error);
    }
  }

  /** Releases what the environments hold, such as the processes of external opponents. */
  async close(): Promise<void> {
    // The environments of a vector share their opponents.
    await this.opened?.service.cores[0].close();
  }

  private dispatchRequest({ header, body }: ReceivedFrame): MaybePromise<Buffer> {
    if (header === "") return this.getOpenedService().service.step(body);
    const request = parseHeader(header);
    switch (request.type) {
      case "open":
        return this.openEnvironments(request);
      case "reset":
        return this.getOpenedService().service.reset(parseWithSchema(RESET_REQUEST, request));
      case "transcript":
        return encodeFrame({ transcript: this.getOpenedService().service.cores[0].game.dialogue() });
      case "policy":
        return encodeFrame(
          createPolicyFile(this.getOpenedService(), parseWithSchema(POLICY_REQUEST, request)),
        );
      case "close":
        this.isClosed = true;
        return encodeFrame({});
      default:
        throw createUnknownNameError("request type", String(request.type), REQUEST_TYPES);
    }
  }

  private async openEnvironments(request: object): Promise<Buffer> {
    if (this.opened !== undefined) throw new InputError("an environment is already open");
    this.opened = await openService(parseWithSchema(OPEN_REQUEST, request));
    const { service, task } = this.opened;
    return encodeFrame({ id: task.environment.id, ...service.description });
  }

  private getOpenedService(): OpenedService {
    if (this.opened === undefined) throw new InputError('no environment is open; send "open" first');
    return this.opened;
  }
}

/** Answers the frames of `input` in order, until it ends or the client sends `close`. */
export async function serveEnvironment(input: Readable, write: (bytes: Buffer) => void): Promise<void> {
  const server = new GymServer();
  const decoder = new FrameDecoder();
  const { promise, resolve, reject } = Promise.withResolvers<void>();
  let isBusy = false;
  // Listeners cost less per step than an async iterator. A reply that is not a promise is written at once.
  const answerFrames = async (): Promise<void> => {
    if (isBusy) return;
    isBusy = true;
    for (let frame = decoder.readFrame(); frame !== undefined; frame = decoder.readFrame()) {
      const reply = server.handleFrame(frame);
      write(reply instanceof Promise ? await reply : reply);
      if (server.isClosed) return resolve();
    }
    isBusy = false;
    if (input.readableEnded) resolve();
  };
  write(Buffer.from(GREETING));
  input.on("data", (chunk: Buffer) => {
    decoder.pushChunk(chunk);
    answerFrames().catch(reject);
  });
  input.on("end", () => answerFrames().catch(reject)).on("error", reject);
  await promise.finally(() => server.close());
}

function parseHeader(header: string): { readonly type?: unknown } {
  try {
    return Object(JSON.parse(header));
  } catch (error) {
    throw new InputError(`the request header is not JSON: ${getErrorMessage(error)}`);
  }
}

function encodeError(error: unknown): Buffer {
  const message = getErrorMessage(error);
  if (error instanceof InputError) return encodeFrame({ error: { kind: "input", message } });
  const stack = error instanceof Error ? error.stack : undefined;
  return encodeFrame({ error: { kind: "internal", message, stack } });
}
