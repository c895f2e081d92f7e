// `npm run conformance -- DIR`: checks the product against public files with answers from independent tools.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { startVitest } from "vitest/node";

const [directory, ...filters] = process.argv.slice(2);
const data = resolve(process.env.INIT_CWD ?? ".", directory ?? "");
if (directory === undefined || !existsSync(join(data, "genius", "expected.json"))) {
  console.error(
    "usage: npm run conformance -- DIR, where DIR is the data directory (with genius/expected.json)",
  );
  process.exit(2);
}
process.env.CONFORMANCE_DATA = data;
await startVitest("test", filters, { run: true, project: ["conformance"] });
