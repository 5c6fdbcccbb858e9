import { TensorProtoError } from "../errors.js";
import { Host } from "./host.js";

/** A heap never shrinks, so an instance that has grown past this is dropped after the call. */
const MAX_KEPT_HEAP = 32 << 20;

/** A WebAssembly module that starts on first use and keeps nothing from one call to the next. */
export class Module<Exports> {
  readonly #instantiate: (settings: object) => unknown;
  #instance: { wasm: Exports; host: Host } | undefined;

  constructor(instantiate: (settings: object) => unknown) {
    this.#instantiate = instantiate;
  }

  #start(): { wasm: Exports; host: Host } {
    const host = new Host();
    const silence = (): void => undefined;
    try {
      const wasm = this.#instantiate({ host, print: silence, printErr: silence });
      host.memory = (wasm as { wasmMemory: WebAssembly.Memory }).wasmMemory;
      return { wasm: wasm as Exports, host };
    } catch (cause) {
      throw new TensorProtoError(
        "UNSUPPORTED",
        "could not start WebAssembly with SIMD; a content security policy must allow 'wasm-unsafe-eval'",
        { cause },
      );
    }
  }

  /** Runs `use`, which must not call users' code or throw, and throws the failure it reports. */
  call<Result>(use: (wasm: Exports, host: Host) => Result): Result {
    const instance = this.#instance ?? this.#start();
    // Whatever interrupts the C++ leaves its stack and heap in doubt, so the instance is put back
    // only if the call returns.
    this.#instance = undefined;
    const { wasm, host } = instance;
    let result: Result;
    try {
      result = use(wasm, host);
    } catch (cause) {
      const outOfMemory = cause instanceof RangeError || /abort/i.test(String(cause));
      throw outOfMemory
        ? new TensorProtoError("OUT_OF_MEMORY", "there is not enough memory for this input", {
            cause,
          })
        : new TensorProtoError("INVALID_ARGUMENT", `could not read the input: ${String(cause)}`, {
            cause,
          });
    }
    const { failure } = host;
    host.release();
    if (host.heapSize <= MAX_KEPT_HEAP) this.#instance = instance;
    if (failure) throw new TensorProtoError(failure.code, failure.message, failure);
    return result;
  }
}
