import { getErrorMessage, InputError } from "../errors.ts";
import { assertSupportedVersion } from "./schemas.ts";
import { decodeText } from "./source-file.ts";

/** Parses `bytes` as JSON. `kind` names the file type in the error message. */
export function parseJson(bytes: Uint8Array, kind: string): unknown {
  try {
    return JSON.parse(decodeText(bytes));
  } catch (error) {
    throw new InputError(`the ${kind} file is cut off or is not JSON (${getErrorMessage(error)})`);
  }
}

/** Parses a JSON file written by this package. Throws on another `format` or a version above `maxVersion`. */
export function parseVersioned(bytes: Uint8Array, format: string, maxVersion: number): unknown {
  const data = parseJson(bytes, format.slice(format.indexOf("/") + 1));
  assertSupportedVersion(data, format, maxVersion);
  return data;
}
