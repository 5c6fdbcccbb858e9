#include "formats/checkpoint/writer.h"

#include <algorithm>
#include <array>
#include <map>

#include "checksums/crc32c.h"
#include "core/tensor/encode.h"
#include "core/tensor/message_parts.h"
#include "core/tensor/strings.h"
#include "core/wire/message.h"
#include "core/wire/output.h"
#include "tensorflow/checkpoint.pb.h"

namespace tensorproto {
namespace {

constexpr size_t kBlockBytes = 256 << 10;
constexpr size_t kFooterHandleBytes = 40;
constexpr uint64_t kTableMagic = 0xdb4775248b80fb57;

template <typename Number>
std::string_view BytesOf(const Number& number) {
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::string Varint(uint64_t value) {
  std::array<uint8_t, kMaxVarintBytes> bytes;
  return {reinterpret_cast<const char*>(bytes.data()), WriteVarint(value, bytes.data())};
}

// No key shares its start with the one before, so every entry is a point to restart from.
class Block {
 public:
  void Add(const std::string& key, const std::string& value) {
    restarts_.push_back(static_cast<uint32_t>(entries_.size()));
    entries_ += Varint(0) + Varint(key.size()) + Varint(value.size()) + key + value;
  }

  size_t size() const { return entries_.size(); }

  // Appends the block and its trailer to the table, empties it, and returns its handle.
  std::string MoveTo(std::string& table) {
    if (restarts_.empty()) restarts_.push_back(0);
    for (const uint32_t restart : restarts_) entries_ += BytesOf(restart);
    entries_ += BytesOf(static_cast<uint32_t>(restarts_.size()));
    std::string handle = Varint(table.size()) + Varint(entries_.size());
    entries_ += '\0';  // It is not compressed.
    table += entries_;
    table += BytesOf(Crc32c().Add(entries_.data(), entries_.size()).masked());
    *this = {};
    return handle;
  }

 private:
  std::string entries_;
  std::vector<uint32_t> restarts_;
};

std::string WriteTable(const std::map<std::string, std::string>& values) {
  std::string table;
  Block block;
  Block index;
  for (const auto& [key, value] : values) {
    block.Add(key, value);
    if (block.size() >= kBlockBytes || key == values.rbegin()->first)
      index.Add(key, block.MoveTo(table));
  }
  std::string footer = Block().MoveTo(table);
  footer += index.MoveTo(table);
  footer.resize(kFooterHandleBytes);
  return table.append(footer).append(BytesOf(kTableMagic));
}

// All the lengths, a checksum of them, then all the bytes.
Status WriteStrings(const Tensor& tensor, Handle* stored, Crc32c& crc) {
  std::string lengths;
  uint64_t total = 0;
  StringSizeStream measured(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count; ++i) {
    const uint32_t length = measured.Next();
    crc.Add(&length, sizeof length);
    lengths += Varint(length);
    total += length;
  }
  const Range rest{lengths.size(), sizeof(uint32_t) + total};
  TP_TRY(CheckEncodedSize(rest.end()));
  Output out(ArrayType::kUint8, rest.end());
  out.Append(lengths.append(BytesOf(crc.masked())));
  StringSizeStream sizes(tensor.data, tensor.count);
  for (uint64_t i = 0; i < tensor.count && !out.failed(); ++i) {
    if (const uint32_t length = sizes.Next(); length != 0)
      out.AppendArray(host::StringAt(tensor.data, i), length);
  }
  TP_TRY(out.Finish(stored));
  Reader written(*stored, rest.end());
  crc.Add(written, rest);
  return {};
}

}  // namespace

Status WriteBundleData(const Tensor& tensor, Handle* stored, uint32_t* checksum) {
  Crc32c crc;
  if (tensor.dtype->kind == Kind::kString) {
    TP_TRY(WriteStrings(tensor, stored, crc));
  } else {
    TP_TRY(RequireNumeric(tensor, "write to a checkpoint"));
    *stored = tensor.data;
    Reader numbers(tensor.data, tensor.byte_size());
    crc.Add(numbers, {0, numbers.size()});
  }
  *checksum = crc.masked();
  return {};
}

std::string WriteBundleIndex(const std::vector<BundleEntry>& entries) {
  // A BundleHeaderProto of one shard, from producer 1, lies under the empty key.
  std::map<std::string, std::string> values{{"", "\x08\x01\x1a\x02\x08\x01"}};
  for (const BundleEntry& entry : entries) {
    tensorflow::BundleEntryProto proto;
    proto.set_dtype(static_cast<tensorflow::DataType>(entry.dtype));
    WritePartialShape(entry.shape, proto.mutable_shape());
    proto.set_offset(static_cast<int64_t>(entry.place.offset));
    proto.set_size(static_cast<int64_t>(entry.place.size));
    proto.set_crc32c(entry.checksum);
    values[entry.name] = SerializeMessage(proto);
  }
  return WriteTable(values);
}

}  // namespace tensorproto
