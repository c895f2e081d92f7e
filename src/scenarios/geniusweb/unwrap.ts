import type { Field } from "../../parsing/field.ts";

/** Returns the value of the wrapper's only key, a Java class name that differs between GeniusWeb versions. */
export function unwrapObject(wrapper: Field): Field {
  return (
    wrapper.getEntries()[0]?.[1] ?? wrapper.throwError("expected a class name as key, got an empty object")
  );
}
