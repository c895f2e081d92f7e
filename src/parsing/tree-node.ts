/** A YAML or JSON value with its line number, key order and the source text of each scalar. */
export type Tree = { readonly line: number } & (
  | { readonly kind: "scalar"; readonly text: string; readonly value: unknown }
  | { readonly kind: "list"; readonly items: readonly Tree[] }
  | { readonly kind: "map"; readonly entries: ReadonlyMap<string, Tree> }
);
