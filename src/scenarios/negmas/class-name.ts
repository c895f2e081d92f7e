import type { Field } from "../../parsing/field.ts";

/** Returns the Python class name of `object` without the module, or "". The class is never executed. */
export function getClassName(object: Field): string {
  const type = (object.getOptional("type") ?? object.getOptional("__python_class__"))?.value;
  return typeof type === "string" ? type.slice(type.lastIndexOf(".") + 1) : "";
}
