import { Counter, Gauge, Histogram, Registry, Summary } from "@prometheus-io/client";

const LATENCY_BUCKETS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

/** One instance's Prometheus metrics. They have their own registry, so a host program's are unaffected. */
export class Metrics {
  readonly registry = new Registry();
  private readonly registers = [this.registry];
  readonly openedSessions = this.createCounter("sessions_opened_total", "Sessions opened.");
  readonly endedSessions = this.createCounter("sessions_ended_total", "Sessions ended.", ["status"]);
  readonly deals = this.createCounter("deals_total", "Sessions that ended in a deal.");
  readonly dealValue = this.createSum("deal_value", "The agent's payoff from deals, in the user's units.");
  readonly dealGain = this.createSum("deal_gain", "The agent's payoff from deals, less that of no deal.");
  readonly moves = this.createCounter("moves_total", "Counterpart moves stored, excluding retries.");
  readonly decisions = this.createCounter("decisions_total", "Decisions of the agent.");
  readonly fallbacks = this.createCounter("fallbacks_total", "Decisions made by the fallback heuristic.");
  readonly requestDuration = this.createHistogram("request_duration_seconds", "Request latency.", [
    "operation",
    "code",
  ]);
  readonly commitDuration = this.createHistogram("commit_duration_seconds", "Transaction latency.");
  readonly storedSessions = this.createGauge("sessions", "Sessions stored by all instances.", ["status"]);
  readonly storageUp = this.createGauge("storage_up", "1 if the database is available, else 0.");
  readonly residentMemory = this.createGauge("resident_memory_bytes", "The process's resident memory.");

  private createCounter(name: string, help: string, labelNames: string[] = []): Counter<string> {
    return new Counter({ name: `negym_${name}`, help, labelNames, registers: this.registers });
  }

  private createGauge(name: string, help: string, labelNames: string[] = []): Gauge<string> {
    return new Gauge({ name: `negym_${name}`, help, labelNames, registers: this.registers });
  }

  private createHistogram(name: string, help: string, labelNames: string[] = []): Histogram<string> {
    const { registers } = this;
    return new Histogram({ name: `negym_${name}`, help, labelNames, buckets: LATENCY_BUCKETS, registers });
  }

  /** A summary without quantiles has a sum and a count, and unlike a counter it accepts negative values. */
  private createSum(name: string, help: string): Summary {
    return new Summary({ name: `negym_${name}`, help, percentiles: [], registers: this.registers });
  }
}

/** Returns the value of a counter without labels. */
export async function readCounter(counter: Counter<string>): Promise<number> {
  return (await counter.get()).values[0].value;
}
