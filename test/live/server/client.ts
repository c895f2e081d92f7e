import type { Move, Status } from "../../../live/index.ts";
import type { RecordedEpisode } from "../fixtures.ts";

type Send = (path: string, init: RequestInit) => Response | Promise<Response>;

/** A counterpart, over `app.request` or `fetch`. */
export class Client {
  private readonly send: Send;
  private readonly headers: Record<string, string>;

  constructor(send: Send, headers: Record<string, string> = {}) {
    this.send = send;
    this.headers = headers;
  }

  withHeaders(headers: Record<string, string>): Client {
    return new Client(this.send, headers);
  }

  withToken(token: string): Client {
    return this.withHeaders({ authorization: `Bearer ${token}` });
  }

  /** Sends a request, by default a POST if there is a body. A string body is sent unchanged. */
  async sendRequest(path: string, body?: unknown, method = body === undefined ? "GET" : "POST") {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await this.send(path, { method, body: text, headers: this.headers });
    const isJson = response.headers.get("content-type") === "application/json";
    return { code: response.status, body: await (isJson ? response.json() : response.text()) };
  }

  /** Returns the response body, and throws unless the status is 200. */
  async requestJson(path: string, body?: unknown) {
    const response = await this.sendRequest(path, body);
    if (response.code !== 200) throw new Error(`${path} answered ${response.code}: ${response.body.error}`);
    return response.body;
  }

  async openSession(opens = false): Promise<string> {
    return (await this.requestJson("/sessions", { opens })).id;
  }

  sendMove(id: string, turn: number, move: object) {
    return this.sendRequest(`/sessions/${id}/moves`, { ...move, turn });
  }

  readSession(id: string): Promise<{ moves: Move[]; status: Status }> {
    return this.requestJson(`/sessions/${id}`);
  }

  /** Sends an episode's counterpart moves, and returns the session reconstructed from the responses. */
  async replayEpisode({
    opens,
    moves,
  }: RecordedEpisode): Promise<{ id: string; moves: Move[]; status: Status }> {
    const { id, move: opening } = await this.requestJson("/sessions", { opens });
    const transcript: Move[] = opening ? [opening] : [];
    let status: Status = "running";
    while (status === "running") {
      const turn = transcript.length;
      const reply = await this.requestJson(`/sessions/${id}/moves`, { ...moves[turn], turn });
      transcript.push(moves[turn], ...(reply.move ? [reply.move] : []));
      status = reply.status;
    }
    return { id, moves: transcript, status };
  }
}
