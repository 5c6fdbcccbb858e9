import { TensorProtoError } from "../base/errors.js";
import type { Host } from "./host.js";
import { type Compile, type Instance, instantiate } from "./instance.js";

/** A heap never shrinks, so an instance that has grown past this is dropped after the call. */
const MAX_KEPT_HEAP = 32 << 20;

/** What it means when an exception comes out of the C++, which throws none itself. */
function interruption(cause: unknown): TensorProtoError {
  if (cause instanceof TensorProtoError) return cause;
  // Errors may come from another realm, as under Jest.
  const { name, message } = Object(cause) as Partial<Error>;
  if (name === "RangeError") {
    return new TensorProtoError("OUT_OF_MEMORY", "there is not enough memory for this input", {
      cause,
    });
  }
  // The host throws a TypeError on reading an array that is detached or was resized.
  if (name === "TypeError") {
    return new TensorProtoError("INVALID_ARGUMENT", `could not read the input: ${message}`, {
      cause,
    });
  }
  return new TensorProtoError(
    "INTERNAL",
    `a bug in tensorproto stopped this call: ${String(cause)}`,
    { cause },
  );
}

/** A WebAssembly module that starts on first use and keeps nothing from one call to the next. */
export class Module<Exports> {
  readonly #compile: Compile<Exports>;
  #instance: Instance<Exports> | undefined;

  constructor(compile: Compile<Exports>) {
    this.#compile = compile;
  }

  #start(): Instance<Exports> {
    try {
      return instantiate(this.#compile);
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
      throw interruption(cause);
    }
    const { failure } = host;
    host.failure = undefined;
    host.release();
    if (host.heap().length <= MAX_KEPT_HEAP) this.#instance = instance;
    if (failure) throw new TensorProtoError(failure.code, failure.message, failure);
    return result;
  }
}
