interface ArrayConstructor<Values> {
  readonly BYTES_PER_ELEMENT: number;
  new (length: number): Values;
  new (buffer: ArrayBufferLike): Values;
}

/** Allocates the typed arrays of a learner. */
export interface Memory {
  /** @param initialise Fills a new array. It is not called for one that another thread has allocated. */
  allocate<Values>(
    type: ArrayConstructor<Values>,
    length: number,
    initialise?: (values: Values) => void,
  ): Values;
}

/** Allocates arrays for one thread. */
export const LOCAL_MEMORY: Memory = {
  allocate(type, length, initialise) {
    const values = new type(length);
    initialise?.(values);
    return values;
  },
};

/** Lets each thread construct a replica of one object: the same sequence of allocations gives the same arrays. */
export class SharedMemory implements Memory {
  readonly buffers: SharedArrayBuffer[];
  private allocationCount = 0;

  /** @param buffers Those of the original, for a replica. */
  constructor(buffers: readonly SharedArrayBuffer[] = []) {
    this.buffers = [...buffers];
  }

  allocate<Values>(
    type: ArrayConstructor<Values>,
    length: number,
    initialise?: (values: Values) => void,
  ): Values {
    const index = this.allocationCount++;
    if (index < this.buffers.length) return new type(this.buffers[index]);
    this.buffers.push(new SharedArrayBuffer(length * type.BYTES_PER_ELEMENT));
    const values = new type(this.buffers[index]);
    initialise?.(values);
    return values;
  }
}
