import { once } from "node:events";
import { connect, type Socket } from "node:net";

/** A minimal HTTP client. Node's client spends more time per request than the server under test. */
export class Connection {
  private readonly socket: Socket;
  private received = "";
  private pendingRequest: { resolve(body: string): void; reject(error: Error): void } | undefined;

  private constructor(socket: Socket) {
    this.socket = socket.setNoDelay().setEncoding("latin1").setTimeout(10_000);
    socket.on("data", (text: string) => this.handleData(text));
    socket.on("timeout", () => socket.destroy(new Error("the request timed out after 10 seconds")));
    socket.on("error", (error) => this.pendingRequest?.reject(error));
    socket.on("close", () => this.pendingRequest?.reject(new Error("the server closed the connection")));
  }

  /** Connects to `port` on the loopback interface. */
  static async open(port: number): Promise<Connection> {
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect");
    return new Connection(socket);
  }

  /** Sends a POST request and returns the response body. Rejects unless the status is 200. */
  post(path: string, body: string, token: string): Promise<string> {
    return new Promise((resolve, reject) => {
      this.pendingRequest = { resolve, reject };
      this.socket.write(
        `POST ${path} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\ncontent-type: application/json\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
      );
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private handleData(text: string): void {
    const received = this.received + text;
    const bodyOffset = received.indexOf("\r\n\r\n") + 4;
    const isComplete =
      bodyOffset >= 4 && received.length >= bodyOffset + Number(/content-length: (\d+)/i.exec(received)?.[1]);
    this.received = isComplete ? "" : received;
    if (!isComplete) return;
    if (received.startsWith("HTTP/1.1 200")) this.pendingRequest?.resolve(received.slice(bodyOffset));
    else
      this.pendingRequest?.reject(
        new Error(`expected status 200, got the error ${received.slice(bodyOffset)}`),
      );
  }
}
