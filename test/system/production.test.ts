import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectoryFactory } from "../training/fixtures.ts";
import { readCodeBlocks, runShell } from "./manual.ts";
import { MAIN, writeFiles } from "./negym.ts";

const createDirectory = createTemporaryDirectoryFactory();

test("the commands of docs/production.md lead from one side in money to a deal, its metrics and a fit", async () => {
  const cwd = createDirectory();
  const bin = writeFiles(createDirectory(), { negym: `#!/bin/sh\nexec node "${MAIN}" "$@"\n` });
  const setup = `chmod +x "${bin}/negym"; export PATH="${bin}:$PATH" no_proxy='*'; trap 'kill $(jobs -p) 2>/dev/null || true' EXIT`;
  const stdout = await runShell(
    cwd,
    [setup, ...readCodeBlocks("docs/production.md").map(({ code }) => code)].join("\n"),
  );
  const [{ deal, payoff, ...session }] = JSON.parse(`${/^\{"sessions".*$/m.exec(stdout)}`).sessions;
  expect(session).toMatchObject({ status: "deal", reference: "PO-1041", noDealPayoff: 30_000 });
  const support = { basic: 0, business: 5000, premium: 8000 }[deal.support];
  expect(payoff).toBeCloseTo(2000 * (130 - deal.price) + 40 * deal["payment days"] + support);
  expect(stdout).toContain(`negym_deal_value_sum ${payoff}\n`);
  expect(Object.keys(JSON.parse(readFileSync(join(cwd, "session.json"), "utf8")))).toEqual(["id", "token"]);
  expect(readFileSync(join(cwd, "fitted/counterpart.fitted.json"), "utf8")).toContain('"sessions":1');
});
