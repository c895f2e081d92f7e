import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** A file's name and content, independent of the file system. */
export interface SourceFile {
  /** The path or base name shown in error messages. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** Decodes `bytes` by their byte-order mark or as UTF-8, and as Windows-1252 if that fails. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return legacyHookDecode(bytes, "windows-1252");
  }
}

/** Returns a file's text with LF line endings. Throws if the file exceeds `maxBytes` or contains NUL. */
export function getFileText({ name, bytes }: SourceFile, maxBytes: number = LIMITS.fileBytes): string {
  if (bytes.length > maxBytes) throw createFileSizeError(name, bytes.length, maxBytes);
  const text = decodeText(bytes);
  if (text.includes("\0"))
    throw new InputError(`${name}: the file contains a NUL character; save as UTF-8 text`);
  return text.replace(/\r\n?/g, "\n");
}

/** Creates the error for a file whose `byteCount` exceeds `maxBytes`. */
export function createFileSizeError(name: string, byteCount: number, maxBytes: number): InputError {
  return new InputError(
    `${name}: the file has ${byteCount.toLocaleString("en")} bytes; the limit is ${maxBytes.toLocaleString("en")}`,
  );
}

/** Returns the last segment of the path `name`, NFC-normalised. */
export function getBaseName(name: string): string {
  return name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1).normalize();
}

/** Returns the base name without the extension. */
export function getFileStem(name: string): string {
  return getBaseName(name).replace(/(?<=.)\.[^.]*$/, "");
}

/** Creates an error at `line`, or adds the location to `cause`. Truncates the message, which may quote the file. */
export function createFileError(
  fileName: string,
  line: number,
  cause: string | InputError,
  column?: number,
): InputError {
  const error = typeof cause === "string" ? new InputError(cause) : cause;
  const { message } = error;
  const text = message.length > 400 ? `${message.slice(0, 397)}...` : message;
  error.setMessage(text.replace(/[\p{Cc}\u2028\u2029]+/gu, " "));
  return error.addContext(`${fileName}, line ${line}${column === undefined ? "" : `, column ${column}`}`);
}
