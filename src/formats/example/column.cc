#include "formats/example/column.h"

#include <algorithm>
#include <array>
#include <bit>

#include "core/tensor/decode_numbers.h"
#include "core/wire/output.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::example {
namespace {

uint64_t ElementsIn(const Shape& shape) {
  uint64_t count = 1;
  for (const int64_t size : shape) count = SaturatingProduct(count, size);
  return count;
}

Status AdoptIntegers(const std::vector<int32_t>& values, Handle* array) {
  const size_t size = values.size() * sizeof(int32_t);
  *array = host::Adopt(ArrayType::kInt32, reinterpret_cast<const uint8_t*>(values.data()), size);
  return *array == kNoHandle ? OutOfMemory(size) : Status();
}

// Offsets and row splits have 32 bits, as in Arrow.
Status CheckIndexable(uint64_t size) {
  if (size <= INT32_MAX) return {};
  return Fail(Code::kLimitExceeded, "a column is over the limit of 2 GiB; use smaller batches");
}

// Whether a stored tensor is a whole row, or one step along the row's first axis.
bool FitsRow(const Shape& found, const FeatureSpec& spec) {
  Shape row = spec.shape;
  if (spec.form != Form::kFixed) row.insert(row.begin(), found.empty() ? 0 : found[0]);
  return found == row || (!row.empty() && found == Shape(row.begin() + 1, row.end()));
}

}  // namespace

ListKind ListKindOf(const DType& dtype) {
  if (dtype.is_integer()) return ListKind::kInt64;
  if (dtype.kind == Kind::kString) return ListKind::kBytes;
  return dtype.number == tensorflow::DT_FLOAT ? ListKind::kFloat : ListKind::kNone;
}

Column::Column(const FeatureSpec& spec, size_t rows)
    : spec_(spec),
      is_text_(spec.dtype->kind == Kind::kString),
      kind_(spec.encoding == Encoding::kList ? ListKindOf(*spec.dtype) : ListKind::kBytes),
      step_elements_(ElementsIn(spec.shape)),
      element_amount_(is_text_ ? 1 : spec.dtype->width()),
      fixed_amount_(spec.form == Form::kFixed ? step_elements_ * element_amount_ : UINT64_MAX),
      integers_(*spec.dtype),
      pile_(rows * step_elements_ * (is_text_ ? 16 : element_amount_)) {
  if (is_text_) offsets_.reserve(rows + 1);
  if (spec.form != Form::kFixed) row_splits_.reserve(rows + 1);
}

std::string Column::RowShapeText() const {
  std::string text = ShapeText(spec_.shape);
  if (spec_.form != Form::kFixed) text.insert(1, spec_.shape.empty() ? "null" : "null, ");
  return text;
}

void Column::AddBytes(ExampleParser& example, ShortRange piece) {
  constexpr uint32_t kMaxInHeap = 2048;
  if (spec_.is_viewed) {
    const ShortRange range{static_cast<uint32_t>(example.RangeOf(piece).offset), piece.size};
    Store(range, pile_.Reserve(sizeof range));
    pile_.Commit(sizeof range);
  } else if (example.bytes() != nullptr && piece.size <= kMaxInHeap) {
    pile_.Add(example.bytes() + piece.offset, piece.size);
  } else if (piece.size <= kMaxInHeap) {
    pile_.Add(example.reader().Peek(example.RangeOf(piece).offset, piece.size), piece.size);
  } else {
    pile_.Add(example.reader().array(), example.RangeOf(piece));
  }
}

Status Column::Add(ExampleParser& example, Budget& budget) {
  if (example.kind() == ListKind::kNone) return AddMissing();
  if (example.kind() != kind_) {
    return Fail(Code::kDTypeMismatch, "expected {} values in {}, found {}",
                {spec_.dtype->name, Describe(kind_), Describe(example.kind())});
  }
  const uint64_t before = Amount();
  for (const ShortRange piece : example.pieces()) {
    if (kind_ == ListKind::kInt64) {
      TP_TRY(integers_.Add(example, piece, pile_));
    } else if (is_text_) {
      AddBytes(example, piece);
      offsets_.push_back(static_cast<int32_t>(pile_.size()));
    } else {
      TP_TRY(AddFixedWidth(example, piece, budget));
    }
  }
  const uint64_t amount = Amount() - before;
  return amount == fixed_amount_ ? Status() : EndRow(amount);
}

void Column::MarkMissing() {
  missing_.resize(row_splits_.size());
  missing_.back() = 1;
}

Status Column::AddMissing() {
  if (spec_.form == Form::kRagged) MarkMissing();
  if (spec_.form != Form::kFixed) return EndRow(0);
  if (spec_.fallback.empty()) {
    return Fail(Code::kNotFound, "expected {} {}, found no such feature, and it has no default",
                {spec_.dtype->name, RowShapeText()});
  }
  for (const std::string& bytes : spec_.fallback) {
    std::memcpy(pile_.Reserve(bytes.size()), bytes.data(), bytes.size());
    pile_.Commit(bytes.size());
    if (is_text_) offsets_.push_back(static_cast<int32_t>(pile_.size()));
  }
  return {};
}

Status Column::EndRow(uint64_t amount) {
  const uint64_t count = amount >> std::countr_zero(element_amount_);
  if (spec_.form == Form::kFixed) {
    return Fail(Code::kSizeMismatch, "expected {} for {} {}, found {}",
                {Plural(step_elements_, "value"), spec_.dtype->name, RowShapeText(), count});
  }
  const uint64_t steps =
      step_elements_ == 1 ? count : count / std::max<uint64_t>(step_elements_, 1);
  if (steps * step_elements_ != count) {
    return Fail(Code::kSizeMismatch, "expected a multiple of {} for {} {}, found {}",
                {Plural(step_elements_, "value"), spec_.dtype->name, RowShapeText(), count});
  }
  row_splits_.push_back(static_cast<int32_t>(row_splits_.back() + steps));
  return CheckIndexable(Amount());
}

// This does without DecodeTensor, whose handles and variants would bring in all of protobuf. A
// column has nowhere to carry warnings, so what would raise one is refused.
Status Column::AddTensor(ExampleParser& example, ShortRange piece, Budget& budget) {
  Reader& reader = example.reader();
  const Range message = example.RangeOf(piece);
  Header header;
  TP_TRY(ScanTensor(reader, message, 0, &header));
  header.type = FindDType(header.dtype);
  if (header.type != spec_.dtype || !FitsRow(header.shape, spec_)) {
    return Fail(header.type != spec_.dtype ? Code::kDTypeMismatch : Code::kSizeMismatch,
                "expected a tensor of {} {}, found one of {} {}",
                {spec_.dtype->name, RowShapeText(),
                 header.type == nullptr ? "no dtype" : header.type->name, ShapeText(header.shape)});
  }
  TP_TRY(CountElements(header.shape, &header.count));
  Tensor tensor{header.type, header.shape, header.count};
  header.source = header.present == 0 ? 0 : std::countr_zero(header.present);
  const bool is_whole = header.is_content()
                            ? header.stored[kTensorContent].bytes == tensor.byte_size()
                            : header.source == 0 || header.source == header.type->field;
  if (!is_whole || std::popcount(header.present) > 1 || header.mistyped != 0) {
    return Fail(Code::kMalformed, "expected the tensor's {} in one field, found other data",
                {Plural(header.count, "element")});
  }
  if (header.is_content() && !header.type->has_spare_bits()) {
    Range content;
    Pieces(reader, header, kTensorContent).Next(&content);
    AddBytes(example, {static_cast<uint32_t>(piece.offset + (content.offset - message.offset)),
                       static_cast<uint32_t>(content.size)});
    return {};
  }
  TP_TRY(budget.Spend(header.count, header.type->width()));
  Warnings warnings;
  TP_TRY(DecodeNumbers(reader, header, Runs(header.count), true, &tensor, warnings));
  pile_.Add(tensor.data, {0, tensor.byte_size()});
  if (warnings.list().empty()) return {};
  return Fail(Code::kDataLoss, "{}", {warnings.list()[0].message});
}

Status Column::AddFixedWidth(ExampleParser& example, ShortRange piece, Budget& budget) {
  if (spec_.encoding == Encoding::kTensor) return AddTensor(example, piece, budget);
  if ((piece.size & (element_amount_ - 1)) != 0) {
    return Fail(spec_.encoding == Encoding::kRaw ? Code::kSizeMismatch : Code::kMalformed,
                "expected whole {} values of {} bytes, found {}",
                {spec_.dtype->name, element_amount_, Plural(piece.size, "byte")});
  }
  AddBytes(example, piece);
  return {};
}

// Moves the rows to an array, and fills each up to the longest.
Status Column::Pad(Budget& budget, ColumnArrays* arrays) {
  const size_t rows = row_splits_.size() - 1;
  int32_t longest = 0;
  for (size_t row = 0; row < rows; ++row) {
    longest = std::max(longest, row_splits_[row + 1] - row_splits_[row]);
  }
  arrays->steps = longest;
  const uint64_t row_elements = SaturatingProduct(longest, step_elements_);
  const uint64_t elements = SaturatingProduct(rows, row_elements);
  const uint64_t missing = elements - Amount() / element_amount_;
  if (missing == 0) return pile_.Finish(spec_.dtype->array, &arrays->data);

  const std::string filler =
      spec_.padding.empty() ? std::string(spec_.dtype->width(), '\0') : spec_.padding;
  TP_TRY(budget.Spend(missing, filler.size() + (is_text_ ? sizeof(int32_t) : 0)));
  const uint64_t size = pile_.size() + missing * filler.size();
  TP_TRY(CheckIndexable(size));
  Output out(spec_.dtype->array, size);
  std::vector<int32_t> offsets{0};
  for (size_t row = 0; row < rows; ++row) {
    const uint64_t first = row_splits_[row] * step_elements_;
    const uint64_t end = row_splits_[row + 1] * step_elements_;
    if (!is_text_) {
      TP_TRY(pile_.MoveTo(out, (end - first) * element_amount_));
      out.Repeat(reinterpret_cast<const uint8_t*>(filler.data()), filler.size(),
                 row_elements - (end - first));
      continue;
    }
    TP_TRY(pile_.MoveTo(out, offsets_[end] - offsets_[first]));
    for (uint64_t i = first; i < first + row_elements; ++i) {
      if (i >= end) out.Append(filler);
      const size_t length = i < end ? offsets_[i + 1] - offsets_[i] : filler.size();
      offsets.push_back(static_cast<int32_t>(offsets.back() + length));
    }
  }
  offsets_ = std::move(offsets);
  return out.Finish(&arrays->data);
}

Status Column::Finish(Budget& budget, ColumnArrays* arrays) {
  if (spec_.form == Form::kRagged && !missing_.empty()) {
    missing_.resize(row_splits_.size() - 1);
    arrays->missing = host::Adopt(ArrayType::kUint8, missing_.data(), missing_.size());
  }
  return FinishRows(spec_.form == Form::kPadded, budget, arrays);
}

Status Column::FinishSteps(const std::vector<int32_t>& step_splits, Budget& budget,
                           ColumnArrays* arrays) {
  TP_TRY(AdoptIntegers(step_splits, &arrays->step_splits));
  if (spec_.form == Form::kFixed) row_splits_ = step_splits;
  return FinishRows(spec_.form == Form::kFixed, budget, arrays);
}

Status Column::FinishRows(bool pads, Budget& budget, ColumnArrays* arrays) {
  TP_TRY(CheckIndexable(pile_.size()));
  TP_TRY(pads ? Pad(budget, arrays) : pile_.Finish(spec_.dtype->array, &arrays->data));
  if (spec_.encoding == Encoding::kRaw && spec_.dtype->has_spare_bits()) {
    // Such a dtype has a byte for each element.
    const uint64_t count =
        pads ? (row_splits_.size() - 1) * step_elements_ * arrays->steps : pile_.size();
    TP_TRY(CheckSpareBits({spec_.dtype, {static_cast<int64_t>(count)}, count, arrays->data}));
  }
  if (spec_.form == Form::kRagged) {
    arrays->steps = row_splits_.back();
    TP_TRY(AdoptIntegers(row_splits_, &arrays->row_splits));
  }
  return is_text_ ? AdoptIntegers(offsets_, &arrays->offsets) : Status();
}

}  // namespace tensorproto::example
