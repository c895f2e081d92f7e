import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { formatValue, InputError, withErrorContext } from "../../src/errors.ts";
import { withTimeout } from "../../src/maybe-promise.ts";
import { parseWithSchema } from "../../src/parsing/schema-issue.ts";
import { type ProtocolRequest, type ProtocolResponse, RESPONSE_SCHEMA } from "./protocol.ts";
import { registerProcess } from "./reaper.ts";

/** The characters in one response. */
const MAX_RESPONSE_LENGTH = 1_000_000;
/** The characters that an agent may log between two requests. */
const MAX_LOG_LENGTH = 100_000_000;
/** The end of the log that is kept, to explain a crash. */
const LOG_TAIL_LENGTH = 2000;
/** How long to wait for the last output of a process that has exited. */
const DRAIN_MS = 100;

type Response<Type> = Extract<ProtocolResponse, { type: Type }>;

/** One process that speaks the line protocol. Any failure stops it for good. */
export class AgentProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly killGroup: (() => void) | undefined;
  private readonly exited = Promise.withResolvers<void>();
  private pending: PromiseWithResolvers<string> | undefined;
  private failure: InputError | undefined;
  private output = "";
  private logTail = "";
  private logLength = 0;

  constructor([program, ...parameters]: readonly string[]) {
    const child = spawn(program, parameters, { detached: true, windowsHide: true });
    this.child = child;
    this.killGroup = child.pid === undefined ? undefined : registerProcess(child.pid);
    child.on("error", (error: NodeJS.ErrnoException) => {
      this.exited.resolve();
      this.stop(`cannot run ${formatValue(program)} (${error.code})`);
    });
    child.on("exit", (code, signal) => {
      this.exited.resolve();
      const reportExit = (): void =>
        this.stop(`the process exited with ${signal ?? `code ${code}`}${this.formatLastLogLine()}`);
      // `close` never comes if the process left a child that holds its pipes.
      child.once("close", reportExit);
      setTimeout(reportExit, DRAIN_MS).unref();
    });
    child.stdin.on("error", () => {});
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.readOutput(text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.readLog(text));
    // An idle agent must not keep a user's program running. The timeout of a request does so while it is awaited.
    child.unref();
    for (const stream of [child.stdin, child.stdout, child.stderr]) (stream as Socket).unref();
  }

  get isRunning(): boolean {
    return this.failure === undefined;
  }

  /** Sends `request` and returns the response. @throws InputError With the cause, after stopping the process. */
  async request<Type extends ProtocolResponse["type"]>(
    request: ProtocolRequest,
    expectedType: Type,
    timeoutSeconds: number,
  ): Promise<Response<Type>> {
    if (this.failure !== undefined) throw this.failure;
    this.pending = Promise.withResolvers();
    this.logLength = 0;
    this.child.stdin.write(`${JSON.stringify(request)}\n`);
    try {
      const response = parseResponse(await withTimeout(this.pending.promise, timeoutSeconds));
      if (response.type === expectedType) return response as Response<Type>;
      if (response.type === "error") throw new InputError(response.message.split("\n")[0].slice(0, 500));
      throw new InputError(`expected a response of type "${expectedType}", got "${response.type}"`);
    } catch (error) {
      this.stop("the process was stopped");
      throw error;
    }
  }

  /** Kills the process and its children, and resolves when it has exited. */
  async close(): Promise<void> {
    this.child.ref();
    this.stop("the process was stopped");
    await this.exited.promise;
  }

  private stop(cause: string): void {
    this.failure ??= new InputError(cause);
    this.pending?.reject(this.failure);
    this.pending = undefined;
    this.killGroup?.();
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream.destroy();
  }

  private readOutput(text: string): void {
    const lines = (this.output + text).split("\n");
    this.output = lines.pop() as string;
    const responses = lines.filter((line) => line.trim() !== "");
    if ([this.output, ...responses].some(({ length }) => length > MAX_RESPONSE_LENGTH))
      this.stop(
        `a line of output exceeds the limit of ${MAX_RESPONSE_LENGTH.toLocaleString("en")} characters`,
      );
    else if (responses.length > (this.pending === undefined ? 0 : 1))
      this.stop(
        `expected one line of output for each request, got more: ${formatValue(responses[0])}; write logs to stderr`,
      );
    else if (responses.length === 1) {
      this.pending?.resolve(responses[0]);
      this.pending = undefined;
    }
  }

  private readLog(text: string): void {
    if (process.env.NEGYM_AGENT_LOG) process.stderr.write(text);
    this.logTail = (this.logTail + text).slice(-LOG_TAIL_LENGTH);
    this.logLength += text.length;
    if (this.logLength > MAX_LOG_LENGTH)
      this.stop(
        `the log of one request exceeds the limit of ${MAX_LOG_LENGTH.toLocaleString("en")} characters`,
      );
  }

  private formatLastLogLine(): string {
    // Java's stack frames and Node's version follow the line that names the error.
    const line = this.logTail
      .split("\n")
      .findLast((candidate) => /^[^\s}]/.test(candidate) && !candidate.startsWith("Node.js v"));
    return line === undefined ? "" : `: ${line.trim().slice(0, 300)}`;
  }
}

function parseResponse(line: string): ProtocolResponse {
  let data: unknown;
  try {
    data = JSON.parse(line);
  } catch {
    throw new InputError(`expected a line of JSON, got ${formatValue(line)}`);
  }
  return withErrorContext("invalid response", () => parseWithSchema(RESPONSE_SCHEMA, data));
}
