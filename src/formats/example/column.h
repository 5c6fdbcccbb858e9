// Gathers one feature of many records into one array, by the rules of tf.io.parse_example.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/tensor/decode.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"
#include "formats/example/integers.h"
#include "formats/example/pile.h"
#include "formats/example/reader.h"

namespace tensorproto::example {

// @typescript FORMS
enum class Form : uint8_t { kFixed, kPadded, kRagged };

// How the values are stored: as the list of their kind, or in a bytes_list.
// @typescript ENCODINGS
enum class Encoding : uint8_t { kList, kRaw, kTensor };

struct FeatureSpec {
  std::string name;
  const DType* dtype = nullptr;
  Form form = Form::kFixed;
  Encoding encoding = Encoding::kList;
  // Of one record if the form is fixed, and otherwise of one step along its first axis.
  Shape shape;
  // What stands in for a missing fixed feature: each string, or all the numbers as one. It is empty
  // if there is no default.
  std::vector<std::string> fallback;
  // The element that fills short rows, unless that is 0 or the empty string.
  std::string padding;
  // Whether the strings stay in the records. The column's data is then a ShortRange for each. Such
  // a feature has no fallback, and is not padded.
  bool is_viewed = false;
};

// @typescript
struct ColumnArrays {
  Handle data = kNoHandle;     // The numbers, or the bytes of the strings.
  Handle offsets = kNoHandle;  // Of the strings.
  Handle row_splits = kNoHandle;
  // For a ragged feature that some rows lack, a byte for each row, which is 1 for those.
  Handle missing = kNoHandle;
  // For a feature list, the step at which each record starts, and the last ends.
  Handle step_splits = kNoHandle;
  int32_t steps = 0;  // In each row if padded, and in all if ragged.
};

class Column {
 public:
  // The spec must outlive the column.
  Column(const FeatureSpec& spec, size_t rows);

  const FeatureSpec& spec() const { return spec_; }

  // Adds a row from the list that `example` has just read.
  Status Add(ExampleParser& example, Budget& budget);

  // Adds rows for as long as each is a short list in one piece, or missing: the usual kinds, for
  // which Add takes several times as long. Row i has its Feature at features[i * stride] in
  // `bytes`. Gives the number of rows done. Any other, every fault included, is for Add or
  // AddMissing.
  size_t AddShortRows(const uint8_t* bytes, const ShortRange* features, size_t stride, size_t rows);

  // As AddShortRows, for the steps at the front of a FeatureList, which it takes off. Finding and
  // decoding them in one loop is several times as fast, so it does that for fixed numbers.
  size_t AddShortSteps(const uint8_t* bytes, ShortRange* list);

  Status AddMissing();

  Status Finish(Budget& budget, ColumnArrays* arrays);
  // As Finish, where the rows were the steps of a feature list. Fixed steps are padded to the same
  // number for each record.
  Status FinishSteps(const std::vector<int32_t>& step_splits, Budget& budget, ColumnArrays* arrays);

 private:
  // The strings so far, or the bytes of the numbers.
  uint64_t Amount() const { return is_text_ ? offsets_.size() - 1 : pile_.size(); }

  template <ListKind kKind>
  size_t AddShortLists(const uint8_t* bytes, const ShortRange* features, size_t stride,
                       size_t rows);

  void AddBytes(ExampleParser& example, ShortRange piece);
  Status AddFixedWidth(ExampleParser& example, ShortRange piece, Budget& budget);
  Status AddTensor(ExampleParser& example, ShortRange piece, Budget& budget);
  Status FinishRows(bool pads, Budget& budget, ColumnArrays* arrays);
  void MarkMissing();
  Status EndRow(uint64_t amount);
  Status Pad(Budget& budget, ColumnArrays* arrays);
  std::string RowShapeText() const;

  const FeatureSpec& spec_;
  bool is_text_;
  ListKind kind_;
  uint64_t step_elements_;
  // What Amount grows by for one element, and for a fixed row (or UINT64_MAX).
  uint64_t element_amount_;
  uint64_t fixed_amount_;
  IntegerDecoder integers_;
  Pile pile_;
  std::vector<int32_t> offsets_{0};
  std::vector<int32_t> row_splits_{0};
  std::vector<uint8_t> missing_;
};

// The list that holds values of this dtype, or kNone if there is none.
ListKind ListKindOf(const DType& dtype);

}  // namespace tensorproto::example
