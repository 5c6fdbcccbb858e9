// Receives what EMSCRIPTEN_BINDINGS registers, and tells js/wasm/instance.ts. embind's own library
// does that with a registry of types in each module's JavaScript, but only numbers and handles
// cross here.
#include "bindings/bridge/embind.h"

#include "bindings/bridge/js_value.h"

namespace emscripten::internal {
namespace {

using tensorproto::JsValue;
using tensorproto::ResultKind;

ResultKind KindOf(TYPEID type) {
  if (type == TypeID<JsValue>::get()) return ResultKind::kValue;
  if (type == TypeID<bool>::get()) return ResultKind::kBoolean;
  const bool is_unsigned = type == TypeID<uint32_t>::get() || type == TypeID<size_t>::get();
  return is_unsigned ? ResultKind::kUnsigned : ResultKind::kNumber;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, modernize-avoid-c-arrays)

// `values` has a bit for each parameter that is a JsValue.
extern "C" [[clang::import_module("loader"), clang::import_name("bind")]]
void js_bind(const char* name, GenericFunction invoker, GenericFunction function, uint32_t values,
             ResultKind result);

// The first type is the result's.
extern "C" void _embind_register_function(const char* name, unsigned count, const TYPEID types[],
                                          const char* /*signature*/, GenericFunction invoker,
                                          GenericFunction function, bool /*is_async*/,
                                          bool /*is_never_null*/) {
  uint32_t values = 0;
  for (unsigned i = 1; i < count; ++i) {
    if (KindOf(types[i]) == ResultKind::kValue) values |= 1U << (i - 1);
  }
  js_bind(name, invoker, function, values, KindOf(types[0]));
}

// Only a program with threads registers its bindings a second time.
extern "C" void _embind_register_bindings(InitFunc* /*bindings*/) {}

// NOLINTEND(bugprone-reserved-identifier, modernize-avoid-c-arrays)

}  // namespace emscripten::internal
