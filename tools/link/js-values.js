// An Emscripten library that makes embind pass values through the host's table, as the JsValue of
// src/bindings/bridge/js_value.h, in place of emscripten::val's own table.
// @ts-nocheck
/* global addToLibrary */

addToLibrary({
  $EmValType__deps: [],
  $EmValType: `{
    fromWireType: (handle) => Module["host"].value(handle),
    toWireType: (destructors, value) => Module["host"].holdAny(value),
    destructorFunction: null,
  }`,
});
