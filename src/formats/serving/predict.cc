#include "formats/serving/predict.h"

#include "core/wire/map_entry.h"
#include "tensorflow/serving/predict.pb.h"

namespace tensorproto {
namespace {

using Request = tensorflow::serving::PredictRequest;
using Response = tensorflow::serving::PredictResponse;

constexpr uint32_t kOutputFilter = Request::kOutputFilterFieldNumber;

// A tensor lies in a map entry, which lies in the message.
constexpr int kTensorDepth = 2;

struct FieldNumbers {
  const char* name;
  uint32_t spec;
  uint32_t tensors;
  uint32_t last;
};

FieldNumbers NumbersOf(Direction direction) {
  if (direction == Direction::kRequest) {
    return {"PredictRequest", Request::kModelSpecFieldNumber, Request::kInputsFieldNumber,
            kOutputFilter};
  }
  return {"PredictResponse", Response::kModelSpecFieldNumber, Response::kOutputsFieldNumber,
          Response::kModelSpecFieldNumber};
}

uint64_t EntrySize(const std::string& name, const TensorWriter& writer) {
  return DelimitedSize(kMapKey, name.size()) + DelimitedSize(kMapValue, writer.size());
}

}  // namespace

const char* NounOf(Direction direction) {
  return direction == Direction::kRequest ? "input" : "output";
}

Status OutlinePredict(Reader& reader, Range message, Direction direction, PredictOutline* outline) {
  const FieldNumbers numbers = NumbersOf(direction);
  TP_TRY(CheckNotFramed(reader, message, numbers.name));
  Fields field(reader, message);
  while (field.Next()) {
    TP_TRY(CheckDelimited(field, numbers.last, numbers.name));
    if (field.Is(numbers.spec)) {
      TP_TRY(ReadModelSpec(reader, field, numbers.name, &outline->spec));
    } else if (field.Is(numbers.tensors)) {
      TP_TRY(outline->tensors.Add(reader, field.Nested()));
    } else if (field.Is(kOutputFilter) && direction == Direction::kRequest) {
      TP_TRY(CheckUtf8(reader, field.payload(), "an output's name"));
      outline->output_filter.push_back(reader.ReadString(field.payload()));
      TP_TRY(CheckNameCount(outline->output_filter.size(), field.start()));
    }
  }
  return field.Finish();
}

Status EncodePredict(const PredictMessage& message, Direction direction, Storage storage,
                     Handle* bytes) {
  const FieldNumbers numbers = NumbersOf(direction);
  const std::string spec = EncodeModelSpec(message.spec);
  uint64_t size = spec.empty() ? 0 : DelimitedSize(numbers.spec, spec.size());
  std::vector<TensorWriter> writers(message.tensors.size());
  for (size_t i = 0; i < writers.size(); ++i) {
    const auto& [name, tensor] = message.tensors[i];
    TP_TRY(InEntry(NounOf(direction), name, writers[i].Plan(tensor, storage, kTensorDepth)));
    size += DelimitedSize(numbers.tensors, EntrySize(name, writers[i]));
  }
  for (const std::string& name : message.output_filter)
    size += DelimitedSize(kOutputFilter, name.size());
  TP_TRY(CheckEncodedSize(size));

  Output out(ArrayType::kUint8, size);
  // Fields go in the order of their numbers.
  if (!spec.empty() && numbers.spec < numbers.tensors) out.BytesField(numbers.spec, spec);
  for (size_t i = 0; i < writers.size(); ++i) {
    const std::string& name = message.tensors[i].name;
    out.BeginField(numbers.tensors, EntrySize(name, writers[i]));
    out.BytesField(kMapKey, name);
    out.BeginField(kMapValue, writers[i].size());
    writers[i].Write(out);
  }
  if (!spec.empty() && numbers.spec > numbers.tensors) out.BytesField(numbers.spec, spec);
  for (const std::string& name : message.output_filter) out.BytesField(kOutputFilter, name);
  return out.Finish(bytes);
}

}  // namespace tensorproto
