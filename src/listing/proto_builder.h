// Restates values that a file keeps in another form as a TensorProto, so that the one decoder, with
// its rules and limits, reads them all.
#pragma once

#include <string_view>

#include "core/tensor/dtype.h"
#include "core/tensor/encode.h"
#include "core/tensor/shape.h"
#include "core/wire/output.h"
#include "tensorflow/types.pb.h"

namespace tensorproto {

// Writes fields, or without an output only adds up their sizes.
class ProtoBuilder {
 public:
  ProtoBuilder(Reader& reader, Output* out) : reader_(reader), out_(out) {}

  void Header(int32_t dtype, const Shape& shape);
  // The tag and length of a field whose payload follows.
  void Begin(uint32_t number, uint64_t size);
  void Varint(uint64_t value);
  void Append(Range bytes);
  void Append(std::string_view bytes);

  void Field(uint32_t number, Range bytes);
  void Field(uint32_t number, std::string_view bytes);

  uint64_t size() const { return size_; }

 private:
  Reader& reader_;
  Output* out_;
  uint64_t size_ = 0;
};

// Calls `write` twice with a ProtoBuilder: to measure, and to fill a new array.
template <typename Write>
Status BuildProto(Reader& reader, const Write& write, Handle* proto) {
  ProtoBuilder measured(reader, nullptr);
  TP_TRY(write(measured));
  TP_TRY(CheckEncodedSize(measured.size()));
  Output out(ArrayType::kUint8, measured.size());
  ProtoBuilder builder(reader, &out);
  TP_TRY(write(builder));
  return out.Finish(proto);
}

// A tensor whose field `number` is all of the reader's bytes.
Status WrapAsProto(Reader& reader, int32_t dtype, const Shape& shape, TensorField number,
                   Handle* proto);

}  // namespace tensorproto
