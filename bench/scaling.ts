// How a run's memory and time grow with its scenarios, seeds and agents.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../src/random.ts";
import { type Row, timeCall, timeCommand } from "./subprocess.ts";

/** Measures `bench` with default settings, and `train` with fewer episodes and no held-out opponents. */
export function measureScenarioGrowth(directory: string): Row[] {
  const commands = [
    ["bench"],
    ["train", "--episodes", "50000", "--hold-out-opponents", "none", "--sessions", "1"],
  ];
  return commands.flatMap((command) =>
    [100, 1000].map((scenarios) => {
      const out = join(directory, `${command[0]}-${scenarios}`);
      const { seconds, megabytes } = timeCommand([
        ...command,
        "--scenario",
        `generated:1-${scenarios}`,
        "--out",
        out,
      ]);
      return { command: command[0], scenarios, seconds, megabytes };
    }),
  );
}

/** Times a benchmark of one session for each pairing, which is mostly statistics. */
export function measureStatisticsGrowth(): Row[] {
  return [
    ...[100, 1000].map((seeds) => ({ agents: "basic", seeds })),
    ...["basic", "league"].map((agents) => ({ agents, seeds: 30 })),
  ].map((options) => {
    const { result, seconds } = timeCall<{ agents: unknown[] }>("../index.js", "bench", {
      ...options,
      opponents: "linear",
      sessions: 1,
      save: false,
    });
    const agents = result.agents.length;
    return {
      agents,
      seeds: options.seeds,
      seconds,
      millisecondsPerAgentAndSeed: (1000 * seconds) / agents / options.seeds,
    };
  });
}

/** Times `inspect` on ten attributes and up to the limit of rectangles, each with bounds on two attributes. */
export function measureRectangleGrowth(directory: string): Row[] {
  const random = new Random(0);
  const names = Array.from({ length: 10 }, (_, i) => `a${i}`);
  return [200, 2000].map((rectangles) => {
    const createRectangle = (): object => {
      const [first, second] = random.shuffle([...names]);
      return {
        worth: 1 + random.nextInt(100),
        when: { [first]: { min: random.nextInt(10) }, [second]: { max: random.nextInt(10) } },
      };
    };
    const createParty = (): object => ({ rectangles: Array.from({ length: rectangles }, createRectangle) });
    const path = join(directory, `rectangles-${rectangles}.json`);
    const attributes = Object.fromEntries(names.map((name) => [name, { min: 0, max: 9 }]));
    writeFileSync(path, JSON.stringify({ attributes, parties: { a: createParty(), b: createParty() } }));
    const { seconds, megabytes } = timeCommand(["inspect", path]);
    return { rectangles, seconds, megabytes };
  });
}
