import { createUnknownNameError, InputError } from "../errors.ts";

/** Returns the 0-based index of `side`: a party name, with or without file extension, or a 1-based number. */
export function getSideIndex(side: string | number, partyNames: readonly string[]): number {
  const text = String(side).normalize();
  const nameIndex = partyNames
    .map((name) => name.normalize())
    .findIndex((name) => name === text || name.replace(/\.\w+$/, "") === text);
  if (nameIndex >= 0) return nameIndex;
  if (!/^\d+$/.test(text)) throw createUnknownNameError("side", text, partyNames);
  if (partyNames[Number(text) - 1] === undefined)
    throw new InputError(`side must be from 1 to ${partyNames.length}, got ${text}`);
  return Number(text) - 1;
}

/** Returns the name of an unknown counterpart of the party `ownName`. */
export function getDefaultCounterpartName(ownName: string): string {
  return ownName === "counterpart" ? "other side" : "counterpart";
}
