#include "core/tensor/tensor_map.h"

#include "core/wire/map_entry.h"
#include "core/wire/named_ranges.h"

namespace tensorproto {
namespace {

// A tensor lies in a map entry, which lies in the message.
constexpr int kTensorDepth = 2;

uint64_t EntrySize(const std::string& name, const TensorWriter& writer) {
  return DelimitedSize(kMapKey, name.size()) + DelimitedSize(kMapValue, writer.size());
}

}  // namespace

Status EncodeInEnvelope(const Envelope& envelope, const std::vector<NamedTensor>& tensors,
                        const char* noun, Storage storage, Handle* message) {
  std::vector<TensorWriter> writers(tensors.size());
  uint64_t size = envelope.before.size() + envelope.after.size();
  for (size_t i = 0; i < tensors.size(); ++i) {
    const auto& [name, tensor] = tensors[i];
    TP_TRY(InEntry(noun, name, writers[i].Plan(tensor, storage, kTensorDepth)));
    size += DelimitedSize(envelope.map_field, EntrySize(name, writers[i]));
  }
  TP_TRY(CheckEncodedSize(size));

  Output out(ArrayType::kUint8, size);
  out.Append(envelope.before);
  for (size_t i = 0; i < tensors.size(); ++i) {
    const std::string& name = tensors[i].name;
    out.BeginField(envelope.map_field, EntrySize(name, writers[i]));
    out.BeginField(kMapKey, name.size());
    out.Append(name);
    out.BeginField(kMapValue, writers[i].size());
    writers[i].Write(out);
  }
  out.Append(envelope.after);
  return out.Finish(message);
}

}  // namespace tensorproto
