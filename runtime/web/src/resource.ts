import { LimberError } from "./error.js";
import type { Pointer } from "./wasm/abi.js";

type Free = (pointer: Pointer) => void;

const forgotten = new FinalizationRegistry<{ pointer: Pointer; free: Free }>(({ pointer, free }) => free(pointer));

/** An object in WebAssembly memory. Its memory is freed by {@link dispose}, or some time after it is unreachable. */
export abstract class Resource {
  #pointer: Pointer;
  readonly #kind: string;
  readonly #free: Free;

  /** @internal */
  constructor(kind: string, pointer: Pointer, free: Free) {
    this.#pointer = pointer;
    this.#kind = kind;
    this.#free = free;
    forgotten.register(this, { pointer, free }, this);
  }

  /** @internal */
  get pointer(): Pointer {
    if (this.#pointer === 0) throw new LimberError("disposed", `the ${this.#kind} has been disposed of; make another`);
    return this.#pointer;
  }

  /** Whether {@link dispose} has been called. */
  get disposed(): boolean {
    return this.#pointer === 0;
  }

  /** Frees its memory now. Using it afterwards throws, and disposing of it again does nothing. */
  dispose(): void {
    if (this.#pointer === 0) return;
    forgotten.unregister(this);
    this.#free(this.#pointer);
    this.#pointer = 0;
  }
}
