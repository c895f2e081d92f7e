import { InputError } from "../errors.ts";
import { Outcome } from "../outcomes/outcome.ts";
import { Random } from "../random.ts";
import { MUTATING_METHODS } from "./mutating-methods.ts";

type Method = (...parameters: unknown[]) => unknown;

/** Methods that modify their receiver or an argument on the caller's behalf, so they run outside the membrane. */
const UNWRAPPED_FUNCTIONS = new Set<unknown>([
  Object,
  Random.prototype.shuffle,
  Random.prototype.pick,
  ...[Array.prototype, Object.prototype].flatMap((prototype) =>
    Object.values(Object.getOwnPropertyDescriptors(prototype)).map(({ value }) => value),
  ),
]);

/** `console.log` bypasses a proxy's traps, and would print an empty object. */
const INSPECTABLE = {
  [Symbol.for("nodejs.util.inspect.custom")](this: object): object {
    return Array.isArray(this) || Symbol.iterator in this ? [...(this as unknown[])] : { ...this };
  },
};

const handlersByProxy = new WeakMap<object, CopyOnWriteHandler>();

/**
 * Separates a user's code from a game's objects. That code gets copy-on-write proxies, and the game gets copies of
 * that code's objects. It prevents accidents and is no sandbox: code can still patch a class or a global.
 */
export class Membrane {
  /** Whether any of its proxies has been written to. */
  isModified = false;
  private readonly proxiesByTarget = new WeakMap<object, object>();

  /** Returns the stand-in for a game's value. One object always has the same proxy. */
  wrapValue<Value>(value: Value): Value {
    if (!isReference(value)) return value;
    const cached = this.proxiesByTarget.get(value);
    if (cached !== undefined) return cached as Value;
    if (ArrayBuffer.isView(value)) return structuredClone(value);
    const isShareable = UNWRAPPED_FUNCTIONS.has(value) || isConstant(value);
    const proxy = isShareable ? value : new CopyOnWriteHandler(this, value).proxy;
    this.proxiesByTarget.set(value, proxy);
    return proxy as Value;
  }

  /** Returns the game's object behind an unmodified proxy, and a deep copy of any other object. */
  unwrapValue<Value>(value: Value, copies?: Map<object, unknown>): Value {
    if (!isReference(value)) return value;
    const handler = handlersByProxy.get(value);
    if (handler !== undefined && !handler.hasModifiedData()) return handler.target as Value;
    return (copies?.get(value) ?? this.copyObject(value, copies ?? new Map())) as Value;
  }

  /** Unwraps a method's argument. An instance of the caller's own class keeps its methods and getters. */
  unwrapArgument(value: unknown): unknown {
    const isOwnInstance =
      typeof value === "object" &&
      value !== null &&
      !handlersByProxy.has(value) &&
      !(isPlainData(value) || value instanceof Outcome || Symbol.iterator in value);
    if (!isOwnInstance) return this.unwrapValue(value);
    const getProperty = (_: object, key: string | symbol): unknown => this.unwrapProperty(value, key);
    return new Proxy(this.unwrapValue(value), { get: getProperty });
  }

  private unwrapProperty(owner: object, key: string | symbol, copies?: Map<object, unknown>): unknown {
    const value: unknown = Reflect.get(owner, key);
    const isOwnMethod = typeof value === "function" && !handlersByProxy.has(value);
    return this.unwrapValue(isOwnMethod ? value.bind(owner) : value, copies);
  }

  private copyObject(value: object, copies: Map<object, unknown>): unknown {
    const unwrapItem = (item: unknown): unknown => this.unwrapValue(item, copies);
    if (typeof value === "function") {
      return (...parameters: unknown[]) =>
        this.unwrapValue(value(...parameters.map((parameter) => this.wrapValue(parameter))));
    }
    if (value instanceof Outcome) return this.unwrapValue(value.space).parseOutcome(value.toJSON());
    if (ArrayBuffer.isView(value)) return structuredClone(value);
    if (value instanceof Set) return new Set([...value].map(unwrapItem));
    if (value instanceof Map)
      return new Map([...value].map(([key, item]) => [unwrapItem(key), unwrapItem(item)]));
    if (isConstant(value)) return value;
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      copies.set(value, items);
      for (const item of value) items.push(unwrapItem(item));
      return items;
    }
    const copy = {};
    copies.set(value, copy);
    for (const key of Object.keys(value))
      Object.defineProperty(copy, key, createDescriptor(this.unwrapProperty(value, key, copies)));
    return copy;
  }

  /** Returns the handler of a game's object, if that object has been wrapped. */
  findHandler(target: unknown): CopyOnWriteHandler | undefined {
    const proxy = isReference(target) ? this.proxiesByTarget.get(target) : undefined;
    return proxy && handlersByProxy.get(proxy);
  }
}

/** Reads from the game's object, and writes to an overlay, which is the proxy's own target. */
class CopyOnWriteHandler implements ProxyHandler<object> {
  readonly target: object;
  readonly proxy: object;
  private readonly membrane: Membrane;
  private isWritten = false;
  /** Whether the overlay holds every property, so that `target` is no longer read. */
  private isDetached = false;

  constructor(membrane: Membrane, target: object) {
    this.membrane = membrane;
    this.target = target;
    const overlay = Array.isArray(target)
      ? Object.setPrototypeOf([], INSPECTABLE)
      : typeof target === "function"
        ? () => {}
        : Object.create(INSPECTABLE);
    this.proxy = new Proxy(overlay, this);
    handlersByProxy.set(this.proxy, this);
  }

  /** Checks for writes to an array or a plain object, at any depth. A class instance has no modified copy. */
  hasModifiedData(visited?: Set<object>): boolean {
    const { target, membrane } = this;
    if (!membrane.isModified || !isPlainData(target) || visited?.has(target)) return false;
    const ancestors = (visited ?? new Set()).add(target);
    return (
      this.isWritten ||
      Object.values(target).some((child) => membrane.findHandler(child)?.hasModifiedData(ancestors))
    );
  }

  get(overlay: object, key: string | symbol): unknown {
    if (this.isOverlaid(overlay, key)) return Reflect.get(overlay, key, this.proxy);
    const value: unknown = Reflect.get(this.target, key);
    if (typeof value !== "function") return this.membrane.wrapValue(value);
    const className = this.target.constructor?.name;
    if (Object.hasOwn(MUTATING_METHODS, className) && MUTATING_METHODS[className].includes(key as string)) {
      return () => {
        throw new InputError(
          `the view is read-only, and ${className}.${String(key)}() would modify the game`,
        );
      };
    }
    // A copy and not a proxy, which `structuredClone` would reject.
    if (key === "toJSON") return () => structuredClone(value.call(this.target));
    return this.membrane.wrapValue(value);
  }

  apply(_: object, receiver: unknown, parameters: unknown[]): unknown {
    const { membrane } = this;
    const self = handlersByProxy.get(receiver as object)?.target ?? membrane.unwrapArgument(receiver);
    const unwrapped = parameters.map((parameter) => membrane.unwrapArgument(parameter));
    return membrane.wrapValue(Reflect.apply(this.target as Method, self, unwrapped));
  }

  has(overlay: object, key: string | symbol): boolean {
    return Reflect.has(this.isOverlaid(overlay, key) ? overlay : this.target, key);
  }

  ownKeys(overlay: object): (string | symbol)[] {
    const inherited = this.isDetached ? [] : Reflect.ownKeys(this.target);
    return [...new Set([...inherited, ...Reflect.ownKeys(overlay)])];
  }

  getOwnPropertyDescriptor(overlay: object, key: string | symbol): PropertyDescriptor | undefined {
    if (this.isOverlaid(overlay, key)) return Reflect.getOwnPropertyDescriptor(overlay, key);
    const descriptor = Reflect.getOwnPropertyDescriptor(this.target, key);
    if (descriptor === undefined) return undefined;
    const configurable = !(Array.isArray(overlay) && key === "length");
    return { value: this.get(overlay, key), writable: true, enumerable: descriptor.enumerable, configurable };
  }

  getPrototypeOf(overlay: object): object | null {
    return Reflect.getPrototypeOf(this.isDetached ? overlay : this.target);
  }

  set(overlay: object, key: string | symbol, value: unknown): boolean {
    this.prepareWrite(overlay, Array.isArray(overlay));
    return Object.hasOwn(overlay, key)
      ? Reflect.set(overlay, key, value)
      : Reflect.defineProperty(overlay, key, createDescriptor(value));
  }

  defineProperty(overlay: object, key: string | symbol, descriptor: PropertyDescriptor): boolean {
    this.prepareWrite(overlay, true);
    return Reflect.defineProperty(overlay, key, descriptor);
  }

  deleteProperty(overlay: object, key: string | symbol): boolean {
    this.prepareWrite(overlay, true);
    return Reflect.deleteProperty(overlay, key);
  }

  preventExtensions(overlay: object): boolean {
    this.prepareWrite(overlay, true);
    return Reflect.preventExtensions(overlay);
  }

  setPrototypeOf(overlay: object, prototype: object | null): boolean {
    this.prepareWrite(overlay, true);
    return Reflect.setPrototypeOf(overlay, prototype);
  }

  private isOverlaid(overlay: object, key: string | symbol): boolean {
    return this.isDetached || (this.isWritten && Object.hasOwn(overlay, key));
  }

  /** @param shouldDetach Whether the write can affect more than one property's value. */
  private prepareWrite(overlay: object, shouldDetach: boolean): void {
    if (shouldDetach && !this.isDetached) {
      const descriptors = Object.getOwnPropertyDescriptors(this.proxy);
      Object.defineProperties(overlay, descriptors);
      Reflect.setPrototypeOf(overlay, Reflect.getPrototypeOf(this.target));
      this.isDetached = true;
    }
    this.isWritten = true;
    this.membrane.isModified = true;
  }
}

function isReference(value: unknown): value is object {
  return typeof value === "function" || (typeof value === "object" && value !== null);
}

function isPlainData(value: object): boolean {
  return Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
}

/** Checks for frozen data such as `ACCEPT`, which is shared so that `===` works on it. */
function isConstant(value: object): boolean {
  return (
    Object.isFrozen(value) &&
    isPlainData(value) &&
    Object.values(Object.getOwnPropertyDescriptors(value)).every(
      (descriptor) => "value" in descriptor && !isReference(descriptor.value),
    )
  );
}

function createDescriptor(value: unknown): PropertyDescriptor {
  return { value, writable: true, enumerable: true, configurable: true };
}
