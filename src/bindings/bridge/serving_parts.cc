#include "bindings/bridge/serving_parts.h"

#include "core/base/limits.h"

namespace tensorproto {
namespace {

// A number, unless that would round it.
JsValue Integer(int64_t value) {
  return value >= -kMaxSafeInteger && value <= kMaxSafeInteger ? Number(value) : BigInt(value);
}

}  // namespace

JsValue RangesToJs(const NamedRanges& ranges) {
  JsValue list = JsValue::array();
  for (const auto& [name, range] : ranges.list()) {
    Push(list, Object({{"name", Text(name)},
                       {"offset", Number(range.offset)},
                       {"size", Number(range.size)}}));
  }
  return list;
}

JsValue ModelSpecToJs(const ModelSpec& spec) {
  return Object(
      {{"model", Text(spec.name)},
       {"version", spec.version ? Integer(*spec.version) : JsValue()},
       {"versionLabel", spec.version_label ? Text(*spec.version_label) : JsValue()},
       {"signature", spec.signature_name.empty() ? JsValue() : Text(spec.signature_name)}});
}

JsValue SignatureToJs(const SignatureOutline& signature) {
  return Object({{"name", Text(signature.name)},
                 {"methodName", Text(signature.method_name)},
                 {"inputs", RangesToJs(signature.inputs)},
                 {"outputs", RangesToJs(signature.outputs)},
                 {"defaults", RangesToJs(signature.defaults)}});
}

ModelSpec ModelSpecFromJs(JsValue value) {
  ModelSpec spec{.name = TextOf(Get(value, "model")),
                 .signature_name = TextOf(Get(value, "signature"))};
  if (const JsValue version = Get(value, "version"); !version.isUndefined())
    spec.version = static_cast<int64_t>(BitsOf(version));
  if (const JsValue label = Get(value, "versionLabel"); !label.isUndefined())
    spec.version_label = TextOf(label);
  return spec;
}

}  // namespace tensorproto
