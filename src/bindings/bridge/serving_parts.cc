#include "bindings/bridge/serving_parts.h"

namespace tensorproto {
namespace {

val RangesToJs(const NamedRanges& ranges) {
  val list = val::array();
  for (const auto& [name, range] : ranges.list()) {
    Push(list, Object({{"name", Text(name)},
                       {"offset", Number(range.offset)},
                       {"size", Number(range.size)}}));
  }
  return list;
}

}  // namespace

val ModelSpecToJs(const ModelSpec& spec) {
  return Object({{"model", Text(spec.name)},
                 {"version", spec.version ? val(*spec.version) : val()},
                 {"versionLabel", spec.version_label ? Text(*spec.version_label) : val()},
                 {"signature", spec.signature_name.empty() ? val() : Text(spec.signature_name)}});
}

val SignatureToJs(const SignatureOutline& signature) {
  return Object({{"name", Text(signature.name)},
                 {"methodName", Text(signature.method_name)},
                 {"inputs", RangesToJs(signature.inputs)},
                 {"outputs", RangesToJs(signature.outputs)},
                 {"defaults", RangesToJs(signature.defaults)}});
}

val NamedTensorsToJs(const std::vector<NamedTensor>& tensors) {
  val entries = val::array();
  for (const auto& [name, tensor, warnings] : tensors) {
    Push(entries,
         Object({{"name", Text(name)}, {"value", ValueOf(TensorToJs({}, tensor, warnings))}}));
  }
  return entries;
}

Status NamedTensorsFromJs(const val& entries, const char* noun, std::vector<NamedTensor>* tensors) {
  tensors->resize(LengthOf(entries));
  for (size_t i = 0; i < tensors->size(); ++i) {
    NamedTensor& named = (*tensors)[i];
    named.name = TextOf(Get(At(entries, i), "name"));
    const Handle tensor = HandleOf(Get(At(entries, i), "value"));
    TP_TRY(InEntry(noun, named.name, TensorFromJs(tensor, &named.tensor)));
  }
  return {};
}

}  // namespace tensorproto
