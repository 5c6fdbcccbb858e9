// Starts a module. It stands in for the JavaScript that Emscripten would write anew for each one.
import { RESULT_KINDS, type ResultKind } from "../generated/bindings/bridge/embind.js";
import { Host } from "./host.js";

/** What a generated module exports. `bindings` is there only to carry their type. */
export type Compile<Bindings> = (() => WebAssembly.Module) & { bindings?: Bindings };

export interface Instance<Bindings> {
  wasm: Bindings;
  host: Host;
}

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
}

type Call = (...args: unknown[]) => unknown;
type Invoker = (target: number, ...args: unknown[]) => number;

/** `values` has a bit for each argument that crosses by its handle. */
function wrap(host: Host, invoke: Invoker, target: number, values: number, kind: ResultKind): Call {
  if (values === 0 && kind === "number") return invoke.bind(undefined, target);
  const pass = (bit: number, value: unknown): unknown =>
    values & bit ? host.holdAny(value) : value;
  // A list of arguments would double the cost, and WebAssembly ignores those that it has no use for.
  return (a, b, c, d, e, f, g, h) => {
    const result = invoke(
      target,
      pass(1, a),
      pass(2, b),
      pass(4, c),
      pass(8, d),
      pass(16, e),
      pass(32, f),
      pass(64, g),
      pass(128, h),
    );
    if (kind === "value") return host.value(result);
    if (kind === "boolean") return result !== 0;
    return kind === "unsigned" ? result >>> 0 : result;
  };
}

/** The C library links in calls for files and an environment. Each fails, as a module has neither. */
const ENOSYS = 52;
const NO_SYSTEM = /* @__PURE__ */ new Proxy({}, { get: () => () => ENOSYS });

export function instantiate<Bindings>(compile: Compile<Bindings>): Instance<Bindings> {
  const host = new Host();
  const bindings: [name: string, call: Call][] = [];
  /** src/bindings/bridge/embind.cc calls this for each bound function. */
  function bind(name: number, invoker: number, target: number, values: number, kind: number): void {
    const invoke = exports.__indirect_function_table.get(invoker) as Invoker;
    const call = wrap(host, invoke, target, values, RESULT_KINDS[kind] as ResultKind);
    bindings.push([host.word(name), call]);
  }
  const instance = new WebAssembly.Instance(compile(), {
    host: host as unknown as WebAssembly.ModuleImports,
    loader: { bind },
    wasi_snapshot_preview1: NO_SYSTEM,
  });
  const exports = instance.exports as unknown as Exports;
  host.memory = exports.memory;
  exports._initialize();
  return { wasm: Object.fromEntries(bindings) as Bindings, host };
}
