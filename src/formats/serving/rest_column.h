#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include "core/tensor/decode.h"
#include "text/json_cursor.h"

namespace tensorproto {

// Whether {"b64": "..."} comes next. The cursor stays where it is.
bool IsAtBase64(JsonCursor& json);

// Gathers one tensor from nested JSON arrays, whose shape is known only at their end.
class RestColumn {
 public:
  // Without a dtype, the values decide it.
  RestColumn(const DType* dtype, Budget& budget)
      : dtype_(dtype), is_inferred_(dtype == nullptr), budget_(budget) {}

  // Reads the whole tensor or, with an `axis` of 1, one row.
  Status Read(JsonCursor& json, size_t axis);
  // Says that the rows have ended.
  void SetRows(int64_t rows);

  Status Finish(Tensor* tensor);

 private:
  static constexpr size_t kUnknownRank = SIZE_MAX;

  Status ReadArray(JsonCursor& json, size_t axis);
  Status ReadString(JsonCursor& json);
  Status ReadNumber(JsonCursor& json);
  // Reads the floats that follow one in an array, and adds their number to `size`.
  Status ReadMoreFloats(JsonCursor& json, int64_t* size);
  // Changes an inferred dtype to one that also holds `number`.
  void Widen(const Decimal& number);
  // Returns false if the dtype cannot hold the number.
  bool ToBits(const Decimal& number, uint64_t* bits) const;
  void Append(uint64_t bits, size_t width);
  Status Store(uint64_t bits);

  const DType* dtype_;
  bool is_inferred_;
  bool has_negative_ = false;
  Budget& budget_;
  size_t rank_ = kUnknownRank;
  Shape shape_;
  size_t count_ = 0;
  struct Free {
    void operator()(char* memory) const { std::free(memory); }
  };
  std::unique_ptr<char, Free> numbers_;
  size_t room_ = 0;
  std::string bytes_;            // These are the strings'.
  std::vector<uint32_t> spans_;  // The offset and size of each string.
};

}  // namespace tensorproto
