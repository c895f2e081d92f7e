import { getErrorMessage, InputError } from "../../../src/errors.ts";
import { Membrane } from "../../../src/negotiators/membrane.ts";
import { type BaseComponent, formatComponent, type Registration } from "./registry.ts";

/** The failure of a user's component. The message names the component. */
export class ComponentError extends InputError {
  override readonly name: string = "ComponentError";

  constructor(component: BaseComponent, detail: string, options?: ErrorOptions) {
    super(`${formatComponent(component)} ${detail}`, options);
  }
}

/** Calls a component's code. @throws ComponentError If that code throws or returns a promise. */
export function callComponent<Result>(component: BaseComponent, call: () => Result): Result {
  let result: Result;
  try {
    result = call();
  } catch (cause) {
    if (cause instanceof ComponentError) throw cause;
    throw new ComponentError(component, `threw: ${getErrorMessage(cause)}`, { cause });
  }
  if (!(result instanceof Promise)) return result;
  // An unhandled rejection would terminate the process.
  result.catch(() => {});
  throw new ComponentError(component, "returned a promise; a component cannot be async");
}

type Wrapper = <Value>(value: Value) => Value;

const passThrough: Wrapper = (value) => value;

/** An instance of a component, which sees the game's objects only through a `Membrane`. A failure discards it. */
export class IsolatedInstance<Instance> {
  private readonly registration: Registration;
  private readonly create: (wrap: Wrapper) => Instance;
  private membrane = new Membrane();
  private instance: Instance | undefined = undefined;
  private readonly wrap: Wrapper = (value) => this.membrane.wrapValue(value);

  /** @param create Called at the first use. It passes each of the game's objects through `wrap`. */
  constructor(registration: Registration, create: (wrap: Wrapper) => Instance) {
    this.registration = registration;
    this.create = create;
  }

  /** Starts a session: calls the instance's `reset`, or discards an instance that has none. */
  reset(this: IsolatedInstance<Instance & { reset?(): void }>): void {
    if (this.instance?.reset === undefined) this.instance = undefined;
    else this.call((instance) => instance.reset?.());
  }

  /** Returns a copy of the result of `use`. @throws ComponentError If the component throws or writes to its input. */
  call<Result>(use: (instance: Instance, wrap: Wrapper) => Result): Result {
    const { membrane, wrap } = this;
    const { component, isBuiltIn } = this.registration;
    if (isBuiltIn) {
      this.instance ??= this.create(passThrough);
      return use(this.instance, passThrough);
    }
    try {
      const instance = this.instance ?? callComponent(component, () => this.create(wrap));
      this.instance = instance;
      const result = callComponent(component, () => use(instance, wrap));
      const copy = callComponent(component, () => membrane.unwrapValue(result));
      if (membrane.isModified) throw new ComponentError(component, "modified its input, which is read-only");
      return copy;
    } catch (error) {
      this.membrane = new Membrane();
      this.instance = undefined;
      throw error;
    }
  }
}
