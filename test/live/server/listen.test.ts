import { expect, onTestFinished, test } from "vitest";
import { MAX_BODY_BYTES } from "../../../live/server/defaults.ts";
import { serve } from "../../../live/server/index.ts";
import { EMPTY_POLICY, SCENARIO } from "./fixtures.ts";

async function startServer(): Promise<string> {
  const { url, close } = await serve({ policy: EMPTY_POLICY, scenario: SCENARIO, port: 0 });
  onTestFinished(close);
  return url;
}

test("serve leaves the global Request and Response unchanged", async () => {
  const original = { Request, Response };
  const response = await fetch(`${await startServer()}/health`);
  expect(await response.json()).toEqual({ status: "ok" });
  expect(response).toBeInstanceOf(Response);
  expect(Request).toBe(original.Request);
  expect(Response).toBe(original.Response);
});

test.each([
  [MAX_BODY_BYTES, 200],
  [MAX_BODY_BYTES + 1, 413],
])("a chunked body of %i bytes gets status %i", async (byteCount, expectedStatus) => {
  const body = new Blob(['{"opens": true}'.padEnd(byteCount)]).stream();
  const response = await fetch(`${await startServer()}/sessions`, { method: "POST", body, duplex: "half" });
  expect(response.status).toBe(expectedStatus);
  expect(await response.json()).toHaveProperty(expectedStatus === 200 ? "move" : "error");
});
