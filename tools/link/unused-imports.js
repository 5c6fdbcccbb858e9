// An Emscripten library that empties imports which the C and C++ runtimes link but no module needs.
// @ts-nocheck
/* global addToLibrary, abort, HEAPU32, Module */

const ignored = () => {};
const unreachable = () => abort("");

const imports = {
  // These types never cross: see src/bindings/bridge/js_value.h.
  _embind_register_bigint: ignored,
  _embind_register_memory_view: ignored,
  _embind_register_std_string: ignored,
  _embind_register_std_wstring: ignored,
  // No function is overloaded. These would also report a type that embind does not know, which
  // the generated declarations rule out.
  $exposePublicSymbol: ignored,
  $replacePublicSymbol: (name, value) => (Module[name] = value),
  $throwBindingError: unreachable,
  $throwInternalError: unreachable,
  $throwUnboundTypeError: unreachable,
  $getTypeName: unreachable,
  // Only emscripten::val reads values through pointers.
  $integerReadValueFromPointer: ignored,
  $floatReadValueFromPointer: ignored,
  // There are no signals, files or environment variables.
  _setitimer_js: unreachable,
  proc_exit: unreachable,
  fd_write: unreachable,
  fd_seek: unreachable,
  environ_get: () => 0,
  environ_sizes_get: (count, size) => (HEAPU32[count >> 2] = HEAPU32[size >> 2] = 0),
};

for (const [name, body] of Object.entries(imports)) {
  addToLibrary({ [name]: body, [`${name}__deps`]: [] });
}
