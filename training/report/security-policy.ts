import { createHash } from "node:crypto";

/**
 * Creates a Content-Security-Policy that blocks the network and every script except `scripts`.
 * Plotly needs inline styles, and image URLs for heat maps and downloads.
 */
export function createSecurityPolicy(scripts: readonly string[]): string {
  const hashes = scripts.map((script) => `'sha256-${createHash("sha256").update(script).digest("base64")}'`);
  return [
    "default-src 'none'",
    `script-src ${hashes.join(" ")}`,
    "style-src 'unsafe-inline'",
    "img-src data: blob:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}
