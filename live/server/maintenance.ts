import { abbreviateId, formatErrorOrigin } from "./logger.ts";
import type { SessionService, SessionServiceDependencies } from "./session-service.ts";
import { type Storage, StorageError } from "./storage/storage.ts";

const INTERVAL_MS = 5_000;

interface MaintenanceDependencies extends Pick<SessionServiceDependencies, "registry" | "limits" | "logger"> {
  readonly storage: Storage;
  readonly sessionService: SessionService;
}

/** Periodically expires idle sessions, deletes excess ones, and applies what other instances have learned. */
export class Maintenance {
  private readonly dependencies: MaintenanceDependencies;
  private readonly stopController = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  private currentPass: Promise<void> | undefined;
  /** The sessions that could not be expired, so that each is logged once. */
  private readonly failedIds = new Set<string>();

  constructor(dependencies: MaintenanceDependencies) {
    this.dependencies = dependencies;
  }

  /** Runs one pass, and schedules the later ones. */
  async startPasses(idleSeconds: number): Promise<void> {
    await this.runPass();
    this.timer = setInterval(
      () => {
        this.currentPass ??= this.runPass()
          .catch((error) => this.logFailure(error))
          .finally(() => {
            this.currentPass = undefined;
          });
      },
      Math.min(1000 * idleSeconds, INTERVAL_MS),
    ).unref();
  }

  async stopPasses(): Promise<void> {
    clearInterval(this.timer);
    this.stopController.abort();
    await this.currentPass;
  }

  private async runPass(): Promise<void> {
    const { storage, sessionService, registry, limits } = this.dependencies;
    const { signal } = this.stopController;
    await storage.checkHealth();
    for await (const page of limits.scanIdleSessions()) {
      if (signal.aborted) return;
      const rows = page.filter(({ id }) => !this.failedIds.has(id));
      await Promise.all(
        rows.map((row) => sessionService.expireSession(row).catch((error) => this.logFailure(error, row.id))),
      );
    }
    await limits.deleteExcessSessions(signal);
    await registry.updateLearners();
  }

  /** The storage logs its own failures, and the next pass retries. */
  private logFailure(error: unknown, id?: string): void {
    if (error instanceof StorageError) return;
    if (id !== undefined) this.failedIds.add(id);
    this.dependencies.logger.logEvent("error", "maintenance-failed", {
      session: id && abbreviateId(id),
      error: formatErrorOrigin(error),
    });
  }
}
