#include "core/tensor/decode.h"

#include <algorithm>

#include "core/base/limits.h"
#include "core/tensor/decode_numbers.h"
#include "core/tensor/decode_strings.h"
#include "core/tensor/field_numbers.h"
#include "core/tensor/numpy_slice.h"
#include "core/tensor/plain.h"
#include "core/tensor/runs.h"
#include "core/wire/output.h"

namespace tensorproto {
namespace {

// What a JavaScript engine spends on an element besides its bytes, rounded up.
constexpr uint64_t kStringOverhead = 128;
constexpr uint64_t kObjectOverhead = 512;
// A parsed handle can take this many times its encoded size.
constexpr uint64_t kHandleGrowth = 64;

// A message is gone through in one of three ways.
enum class Pass : uint8_t {
  kMeasure,  // Only spend the budget.
  kAudit,    // Only look for faults and warnings.
  kBuild,
};

class Decoder {
 public:
  Decoder(Reader& reader, const DecodeOptions& options, Pass pass, Budget& budget,
          Warnings& warnings)
      : reader_(reader), options_(options), pass_(pass), budget_(budget), warnings_(warnings) {}

  // Sets the tensor's count and data, and `stored` if auditing.
  Status Elements(const Header& header, const Runs& runs, Tensor* tensor, uint64_t* stored) {
    if (!header.type->is_numeric()) return Objects(header, runs, tensor, stored);
    if (pass_ == Pass::kAudit) return AuditNumbers(reader_, header, stored, warnings_);
    TP_TRY(budget_.Spend(tensor->count, header.type->width()));
    if (pass_ == Pass::kMeasure) return {};
    const bool copy = options_.copy || options_.into.array != kNoHandle;
    tensor->data = options_.into.array;
    return DecodeNumbers(reader_, header, runs, copy, tensor, warnings_);
  }

 private:
  Status Spend(uint64_t count, uint64_t bytes_each) {
    return pass_ == Pass::kAudit ? Status() : budget_.Spend(count, bytes_each);
  }

  Status Objects(const Header& header, const Runs& runs, Tensor* tensor, uint64_t* stored);
  Status Strings(const Header& header, const Runs& runs, Tensor* tensor);
  Status ReadHandle(const Place& place, Tensor* tensor);
  Status ReadVariant(const Place& place, Tensor* tensor);
  Status ReadNested(const Place& place, Variant* variant);

  Reader& reader_;
  const DecodeOptions& options_;
  Pass pass_;
  Budget& budget_;
  Warnings& warnings_;
};

[[gnu::noinline]] Status Decoder::Objects(const Header& header, const Runs& runs, Tensor* tensor,
                                          uint64_t* stored) {
  Payloads payloads(reader_, header);
  *stored = payloads.stored();
  WarnOfExtraValues(header, *stored, warnings_);
  if (header.type->kind == Kind::kString) return Strings(header, runs, tensor);

  TP_TRY(Spend(tensor->count, kObjectOverhead));
  // In tensor_content an element is just bytes, which nothing has parsed yet.
  Place element{{}, header.depth + 1, !header.is_content()};
  uint64_t index = 0;
  Runs rest = runs;
  for (Range run; index < *stored && rest.Next(&run);) {
    for (; index < run.end() && payloads.Next(&element.message); ++index) {
      if (index < run.offset) continue;
      TP_TRY(header.type->kind == Kind::kVariant ? ReadVariant(element, tensor)
                                                 : ReadHandle(element, tensor));
    }
  }
  return {};
}

Status Decoder::Strings(const Header& header, const Runs& runs, Tensor* tensor) {
  if (pass_ == Pass::kAudit) return {};
  TP_TRY(
      budget_.Spend(tensor->count, options_.packed == nullptr ? kStringOverhead : sizeof(int32_t)));
  const StringSizes sizes = MeasureStrings(reader_, header, runs, tensor->count);
  TP_TRY(budget_.Spend(1, sizes.bytes));
  TP_TRY(budget_.Spend(tensor->count - sizes.distinct, sizes.last));
  if (pass_ == Pass::kMeasure) return {};
  if (options_.packed != nullptr)
    return PackStrings(reader_, header, runs, sizes, tensor->count, options_.packed);
  return DecodeStrings(reader_, header, runs, sizes, options_.copy, tensor);
}

Status Decoder::ReadHandle(const Place& place, Tensor* tensor) {
  TP_TRY(Spend(place.message.size, kHandleGrowth));
  if (pass_ == Pass::kMeasure) return {};
  Resource resource;
  TP_TRY(DecodeResource(reader_, place.message, place.depth, &resource));
  for (const Resource::Part& part : resource.parts) {
    if (part.shape) TP_TRY(CheckPartialSizes(*part.shape));
  }
  if (pass_ == Pass::kBuild) tensor->resources.push_back(std::move(resource));
  return {};
}

Status Decoder::ReadVariant(const Place& place, Tensor* tensor) {
  if (!place.checked) TP_TRY(CheckVariant(reader_, place.message, place.depth));
  Variant variant;
  Range type_name;
  Range metadata;
  Fields field(reader_, place.message, place.depth);
  while (field.Next()) {
    if (field.Is(kVariantTypeName)) type_name = field.payload();
    if (field.Is(kVariantMetadata)) metadata = field.payload();
    if (field.Is(kVariantTensors))
      TP_TRY(ReadNested({field.payload(), place.depth + 1, true}, &variant));
  }
  TP_TRY(field.Finish());
  TP_TRY(Spend(1, type_name.size + metadata.size));
  if (pass_ != Pass::kBuild) return {};
  variant.type_name = reader_.ReadString(type_name);
  variant.metadata_size = metadata.size;
  variant.metadata = host::Clone(ArrayType::kUint8, reader_.array(), metadata);
  if (variant.metadata == kNoHandle) return OutOfMemory(metadata.size);
  tensor->variants.push_back(std::move(variant));
  return {};
}

Status Decoder::ReadNested(const Place& place, Variant* variant) {
  Header header;
  Tensor tensor;
  Status status = ReadHeader(reader_, place, &header, warnings_);
  if (status.ok()) status = Spend(1, kObjectOverhead + header.shape.size() * sizeof(int64_t));
  if (status.ok()) {
    tensor.dtype = header.type;
    tensor.count = header.count;
    uint64_t stored = 0;
    status = Elements(header, Runs(header.count), &tensor, &stored);
  }
  if (status.ok()) {
    tensor.shape = std::move(header.shape);
    if (pass_ == Pass::kBuild) variant->tensors.push_back(std::move(tensor));
    return {};
  }
  const Code code = status.error().code;
  if (code == Code::kLimitExceeded || code == Code::kOutOfMemory) return status;
  warnings_.Add("DROPPED_TENSOR", place.message.offset, "a tensor is left out of its variant: {}",
                {status.error().message});
  return {};
}

// Tensors inside variants add up, so they are all measured before the first is allocated.
[[gnu::noinline]] Status MeasureNested(Reader& reader, const Header& header, const Runs& runs,
                                       Budget budget, Tensor* tensor) {
  Warnings repeated_later;
  uint64_t stored = 0;
  return Decoder(reader, {}, Pass::kMeasure, budget, repeated_later)
      .Elements(header, runs, tensor, &stored);
}

// Sets the tensor's shape and count, and the runs of stored elements that it is made of.
Status Select(const Header& header, const DecodeOptions& options, Tensor* tensor, Runs* runs) {
  ResolvedSlice resolved;
  const Slice* slice = options.slice;
  if (slice != nullptr) {
    TP_TRY(SliceShape(*slice, header.shape, &tensor->shape));
  } else if (!options.numpy_slice.empty()) {
    TP_TRY(ResolveNumpySlice(options.numpy_slice, header.shape, &resolved));
    TP_TRY(RequireNoSteps(resolved));
    tensor->shape = resolved.shape;
    slice = &resolved.box;
  } else {
    tensor->shape = header.shape;
  }
  TP_TRY(CountElements(tensor->shape, &tensor->count));
  *runs = slice == nullptr ? Runs(tensor->count) : Runs(header.shape, *slice);
  return {};
}

Status CheckInto(const IntoArray& into, const Tensor& tensor) {
  const DType& dtype = *tensor.dtype;
  if (!dtype.is_numeric() || dtype.array != into.type) {
    return Fail(Code::kDTypeMismatch, "`into` is not the kind of array that holds {}",
                {dtype.name});
  }
  if (tensor.count <= into.length / dtype.parts()) return {};
  return Fail(Code::kSizeMismatch, "expected room in `into` for {} {}, found {}",
              {dtype.name, ShapeText(tensor.shape), Plural(into.length, "value")});
}

// Whether the short cut of plain.h gives all that the options ask for.
bool IsPlain(Reader& reader, Range message, const DecodeOptions& options, PlainLayout* layout) {
  const bool wants_a_whole_copy = options.copy && options.slice == nullptr &&
                                  options.numpy_slice.empty() && options.into.array == kNoHandle;
  if (!wants_a_whole_copy || message.size == 0 || message.size > kMaxEncodedBytes) return false;
  const auto size = static_cast<size_t>(message.size);
  return FindPlain(reader.Peek(message.offset, std::min(size, kMaxPlainHead)), size, layout) &&
         (options.dtype == nullptr || options.dtype == layout->dtype);
}

[[gnu::noinline]] Status CopyPlain(Reader& reader, Range message, const PlainLayout& layout,
                                   Tensor* tensor) {
  tensor->dtype = layout.dtype;
  tensor->shape = Shape(layout.rank);
  for (size_t axis = 0; axis < layout.rank; ++axis) tensor->shape[axis] = layout.shape[axis];
  tensor->count = layout.size / layout.dtype->width();
  Output out(layout.dtype->array, layout.size);
  out.Append(reader, {message.offset + layout.offset, layout.size});
  return out.Finish(&tensor->data);
}

}  // namespace

Status Budget::Spend(uint64_t count, uint64_t bytes_each) {
  const uint64_t bytes = SaturatingProduct(count, bytes_each);
  if (bytes <= left_) {
    left_ -= bytes;
    return {};
  }
  const uint64_t needed = std::min<uint64_t>(bytes, INT64_MAX / 2) + (max_bytes_ - left_);
  return Fail(Code::kLimitExceeded,
              "expected a decoded size of at most {} bytes (maxBytes), found at least {}",
              {max_bytes_, needed});
}

Status DecodeTensor(Reader& reader, Range message, const DecodeOptions& options, Tensor* tensor,
                    Warnings& warnings) {
  Budget budget(options.max_bytes);
  return DecodeTensor(reader, message, options, budget, tensor, warnings);
}

Status DecodeTensor(Reader& reader, Range message, const DecodeOptions& options, Budget& budget,
                    Tensor* tensor, Warnings& warnings) {
  if (PlainLayout plain; IsPlain(reader, message, options, &plain)) {
    TP_TRY(budget.Spend(1, plain.size));
    return CopyPlain(reader, message, plain, tensor);
  }
  Header header;
  TP_TRY(ReadHeader(reader, {message}, &header, warnings));
  if (options.dtype != nullptr && options.dtype != header.type) {
    return FailAt(Code::kDTypeMismatch, header.dtype_offset, "expected dtype {}, found {}",
                  {options.dtype->name, header.type->name});
  }
  tensor->dtype = header.type;
  Runs runs(0);
  TP_TRY(Select(header, options, tensor, &runs));
  if (options.into.array != kNoHandle) TP_TRY(CheckInto(options.into, *tensor));
  if (header.type->kind >= Kind::kResource)
    TP_TRY(MeasureNested(reader, header, runs, budget, tensor));
  uint64_t stored = 0;
  TP_TRY(Decoder(reader, options, Pass::kBuild, budget, warnings)
             .Elements(header, runs, tensor, &stored));
  if (!options.strict || warnings.list().empty()) return {};
  const Warning& first = warnings.list().front();
  return FailAt(Code::kDataLoss, first.offset, "{}", {first.message});
}

Status AuditTensor(Reader& reader, Range message, Header* header, uint64_t* stored,
                   Warnings& warnings) {
  TP_TRY(ReadHeader(reader, {message}, header, warnings));
  Budget unused(0);
  Tensor tensor;
  return Decoder(reader, {}, Pass::kAudit, unused, warnings)
      .Elements(*header, Runs(header->count), &tensor, stored);
}

}  // namespace tensorproto
