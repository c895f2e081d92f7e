import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, globSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

/** PostgreSQL refuses to run as root, so root runs it as `nobody`. */
const OWNER = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

/** The directory of PostgreSQL's server programs: on the PATH, or where Debian installs them. */
export const POSTGRES_DIRECTORY: string | undefined = [
  ...(process.env.PATH ?? "").split(delimiter),
  ...globSync("/usr/lib/postgresql/*/bin"),
].find((directory) => existsSync(join(directory, "initdb")));

/** A temporary PostgreSQL cluster on loopback, with default settings and password authentication. */
export class PostgresServer {
  readonly password = randomUUID();
  readonly port: number;
  private readonly directory = mkdtempSync(join(tmpdir(), "negym-postgres-"));

  private constructor(port: number) {
    this.port = port;
  }

  /** Creates and starts a cluster. Call `deleteCluster` afterwards. */
  static async createCluster(): Promise<PostgresServer> {
    const listener = createServer().listen(0, "127.0.0.1");
    await once(listener, "listening");
    const server = new PostgresServer((listener.address() as AddressInfo).port);
    await once(listener.close(), "close");
    if (OWNER !== undefined) chownSync(server.directory, OWNER.uid, OWNER.gid);
    writeFileSync(join(server.directory, "password"), server.password, { mode: 0o644 });
    const flags = "--username=negym --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --no-sync";
    await server.runProgram("initdb", flags.split(" "));
    await server.startServer();
    return server;
  }

  getUrl(database = "postgres"): string {
    return `postgres://negym:${this.password}@127.0.0.1:${this.port}/${database}`;
  }

  async startServer(): Promise<void> {
    const settings = `-p ${this.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories=`;
    await this.runProgram("pg_ctl", ["start", "--log=log", `--options=${settings}`]);
  }

  /** Stops the server as a crash does, without a checkpoint. */
  async crashServer(): Promise<void> {
    await this.runProgram("pg_ctl", ["stop", "--mode=immediate"]);
  }

  async deleteCluster(): Promise<void> {
    if (existsSync(join(this.directory, "data", "postmaster.pid"))) await this.crashServer();
    rmSync(this.directory, { recursive: true });
  }

  private runProgram(name: string, args: string[]): Promise<unknown> {
    if (POSTGRES_DIRECTORY === undefined) throw new Error("initdb is not on the PATH; install PostgreSQL");
    const options = { ...OWNER, cwd: this.directory, env: { PGDATA: join(this.directory, "data") } };
    return promisify(execFile)(join(POSTGRES_DIRECTORY, name), args, options);
  }
}
