// An agent of the line protocol for tests. It plays the pie scenario, and misbehaves as its first argument says.
// With a second argument, it appends each request, its process ids and its storage directory to that file.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const [behaviour, logPath] = process.argv.slice(2);
const writeLine = (data) => console.log(JSON.stringify(data));
const writeLog = (data) => logPath && appendFileSync(logPath, `${JSON.stringify(data)}\n`);
const loopForever = () => {
  for (;;);
};

const FAULTS = {
  crash() {
    throw new Error("out of ideas");
  },
  hang: loopForever,
  flood() {
    for (let count = 0; count < 100; count++) process.stdout.write("x".repeat(100_000));
  },
  chatter: () => process.stdout.write('{"type":"move","primitive":"Reject"}\n'.repeat(3)),
  nonsense: () => console.log("hello there"),
  "wrong-type": () => writeLine({ type: "ready" }),
  "unknown-primitive": () => writeLine({ type: "move", primitive: "Haggle" }),
  "bad-offer": () => writeLine({ type: "move", primitive: "ModifReq", object: { slices: 99 } }),
  "wrong-utility": () =>
    writeLine({ type: "move", primitive: "Propose", object: { slices: 5 }, utilities: { offered: 0.4 } }),
  error: () => writeLine({ type: "error", message: "no bid found" }),
};

let markerPath;
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  writeLog(request);
  if (request.type === "hello") {
    markerPath = join(request.storage, "has-failed");
    const child =
      behaviour === "stubborn" ? spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]) : undefined;
    writeLog({ pids: [process.pid, child?.pid].filter(Boolean) });
    writeLine(
      behaviour === "missing"
        ? { type: "error", message: "set FRAMEWORK_PATH" }
        : { type: "hello", version: 1 },
    );
  } else if (request.type !== "turn") writeLine({ type: "ready" });
  else if (behaviour === "stubborn") loopForever();
  else if (behaviour === "always-crash") FAULTS.crash();
  else if (behaviour in FAULTS && !existsSync(markerPath)) {
    // The storage directory outlives the process, so each agent fails once.
    writeFileSync(markerPath, "");
    FAULTS[behaviour]();
  } else if (request.messages[0]?.object?.slices === 5) writeLine({ type: "move", primitive: "Accept" });
  else writeLine({ type: "move", primitive: "Propose", object: { slices: 5 }, utilities: { offered: 0.5 } });
}
