import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { AsyncNegotiator, AsyncNegotiatorFactory } from "../../envs/core/async-negotiator.ts";
import type { Game } from "../../envs/core/game.ts";
import { OffersGame } from "../../envs/offers/game.ts";
import { getErrorMessage, InputError, withErrorContext } from "../../src/errors.ts";
import { UnsupportedRoleError } from "../../src/negotiators/negotiator.ts";
import type { OffersView } from "../../src/negotiators/offers-view.ts";
import type { Message } from "../../src/protocol/frame.ts";
import type { Scenario } from "../../src/scenarios/scenario.ts";
import { computeDigest } from "../support/digest.ts";
import type { FrameworkAdapter } from "./adapter.ts";
import { ExternalNegotiator, type ExternalSide } from "./external-negotiator.ts";
import { ProcessPool } from "./process-pool.ts";
import { TemporaryDirectory } from "./reaper.ts";

type Adapter = Pick<FrameworkAdapter, "getCommand"> & Partial<FrameworkAdapter>;

/** By the prefix of an agent's name. */
const ADAPTERS: Readonly<Record<string, () => Promise<Adapter>>> = {
  process: async () => ({ getCommand: splitCommandLine }),
  genius: async () => (await import("./genius.ts")).GENIUS_ADAPTER,
  geniusweb: async () => (await import("./geniusweb.ts")).GENIUSWEB_ADAPTER,
  negmas: async () => (await import("./negmas.ts")).NEGMAS_ADAPTER,
};

/** Tests whether `name` is that of an agent in another process, such as `genius:CLASS`. */
export function isExternalName(name: string): boolean {
  return Object.keys(ADAPTERS).some((prefix) => name.startsWith(`${prefix}:`));
}

/** An agent in another process. Its processes start when they are needed, and run until `close`. */
export class ExternalAgent implements AsyncNegotiatorFactory<unknown, Message> {
  readonly name: string;
  private readonly adapter: Adapter;
  private readonly timeoutSeconds: number;
  private readonly directory = new TemporaryDirectory();
  private readonly pool: ProcessPool;
  private hasStarted = false;

  /** @throws InputError If `name` is malformed, or its framework's environment variable is not set. */
  static async create(name: string, timeoutSeconds: number): Promise<ExternalAgent> {
    const adapter = await ADAPTERS[name.slice(0, name.indexOf(":"))]();
    return withErrorContext(name, () => new ExternalAgent(name, adapter, timeoutSeconds));
  }

  private constructor(name: string, adapter: Adapter, timeoutSeconds: number) {
    this.name = name;
    this.adapter = adapter;
    this.timeoutSeconds = timeoutSeconds;
    this.pool = new ProcessPool(
      adapter.getCommand(name.slice(name.indexOf(":") + 1)),
      this.directory,
      timeoutSeconds,
    );
  }

  /** Starts a process, so that a missing framework or class is reported before any work is done. */
  async checkStartup(): Promise<void> {
    (await this.acquireProcess()).release();
  }

  create(view: unknown, game: Game<unknown, Message>): AsyncNegotiator<Message> {
    if (!(game instanceof OffersGame))
      throw new UnsupportedRoleError(`${this.name}: an external agent plays only the offers environment`);
    const { name, attributes, profiles } = game.scenario;
    if (game.isMultilateral)
      throw new UnsupportedRoleError(
        `${this.name}: an external agent needs 2 parties, got ${profiles.length}`,
      );
    const scenario = { name, attributes, profiles: [profiles[(view as OffersView).side]] };
    const key = computeDigest(scenario);
    return new ExternalNegotiator(view as OffersView, game, {
      description: { scenario, key, files: this.writeScenarioFiles(scenario, key) },
      timeoutSeconds: this.timeoutSeconds,
      acquireProcess: () => this.acquireProcess(),
    });
  }

  async close(): Promise<void> {
    await this.pool.close();
    this.directory.remove();
  }

  /** A process that has never started is a fault of the setup. One that fails to restart forfeits a session. */
  private async acquireProcess(): ReturnType<ExternalSide["acquireProcess"]> {
    const lease = await this.pool.acquire().catch((error: unknown) => {
      throw this.hasStarted ? error : new UnsupportedRoleError(`${this.name}: ${getErrorMessage(error)}`);
    });
    this.hasStarted = true;
    return lease;
  }

  private writeScenarioFiles(
    scenario: Scenario,
    key: string,
  ): { domain: string; profile: string } | undefined {
    try {
      const written = this.adapter.writeScenario?.(scenario);
      if (written === undefined) return undefined;
      const directory = join(this.directory.path, key);
      if (mkdirSync(directory, { recursive: true }) !== undefined)
        for (const [fileName, text] of written.files) writeFileSync(join(directory, fileName), text);
      return {
        domain: join(directory, written.domainFile),
        profile: join(directory, written.profileFiles[0]),
      };
    } catch (error) {
      throw new UnsupportedRoleError(`${this.name} cannot play ${scenario.name}: ${getErrorMessage(error)}`);
    }
  }
}

/** Splits at spaces outside quotes. No shell runs, so nothing is expanded. */
function splitCommandLine(commandLine: string): string[] {
  const words = commandLine.match(/(?:"[^"]*"|'[^']*'|\S)+/g);
  if (words === null) throw new InputError("expected a command after process:");
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
