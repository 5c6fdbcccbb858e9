#include "listing/listing.h"

#include <algorithm>
#include <string_view>

#include "core/tensor/header.h"
#include "core/tensor/sniff.h"
#include "listing/limits.h"

namespace tensorproto {

Row Row::With(Source new_source, Range bytes, Form new_form) const {
  Row row = *this;
  row.source = static_cast<double>(new_source);
  row.form = static_cast<double>(new_form);
  row.offset = static_cast<double>(bytes.offset);
  row.size = static_cast<double>(bytes.size);
  return row;
}

double Listing::Intern(const std::string& text) {
  const auto [found, is_new] = text_positions_.try_emplace(text, text_ends_.size());
  if (is_new) {
    texts_ += text;
    text_ends_.push_back(texts_.size());
    text_bytes_ += text.size();
  }
  return found->second;
}

Status Listing::AddBare(const Row& row) {
  if (rows_.size() >= kMaxRows || text_bytes_ + shapes_.size() * sizeof(double) > kMaxTextBytes) {
    return Fail(Code::kLimitExceeded,
                "one message is past the limit of {} tensors, or of {} bytes of names and shapes",
                {kMaxRows, kMaxTextBytes});
  }
  rows_.push_back(row);
  return {};
}

Status Listing::Add(Row row, int32_t dtype, const Shape& shape) {
  if (FindDType(dtype) == nullptr) {
    return AddBroken(
        row, Fail(Code::kInvalidDType, "expected a tensor's dtype, found the number {}", {dtype}));
  }
  row.dtype = dtype;
  uint64_t count = 0;
  if (Status status = CountElements(shape, &count); !status.ok()) {
    return AddBroken(row, std::move(status));
  }
  row.shape = shapes_.size();
  shapes_.push_back(shape.size());
  for (const int64_t size : shape) shapes_.push_back(static_cast<double>(size));
  return AddBare(row);
}

Status Listing::AddSlice(const std::string& key, const Slice& slice) {
  Row row = Row().With(Source::kSlice, {});
  row.name = Intern(key);
  row.shape = shapes_.size();
  shapes_.push_back(2 * slice.size());
  for (const Extent& extent : slice) {
    shapes_.push_back(static_cast<double>(extent.start));
    shapes_.push_back(static_cast<double>(extent.length));
  }
  return AddBare(row);
}

void Listing::AddUnlisted(const char* what, const Crc32c& content) {
  auto found = std::ranges::find(unlisted_, std::string_view(what), &Unlisted::what);
  if (found == unlisted_.end()) found = unlisted_.insert(found, {what});
  ++found->count;
  found->digest += content.masked();
}

Status Listing::AddBroken(Row row, Status fault) {
  row.error = errors_.size();
  text_bytes_ += fault.error().message.size();
  errors_.push_back(std::move(fault.error()));
  return AddBare(row);
}

Status Listing::AddProto(Reader& reader, Row row) {
  const Range message{static_cast<uint64_t>(row.offset), static_cast<uint64_t>(row.size)};
  Header header;
  Warnings unused;
  Status status = ReadHeader(reader, {message}, &header, unused);
  if (status.ok()) return Add(row, header.dtype, header.shape);
  if (status.error().code == Code::kWrongFormat) {
    // What the decoder tells its callers to use instead does not help one who has opened a file.
    const char* name = FindOtherFormat(reader, message, true).name;
    if (name != nullptr) status = RefuseOtherFormat({name, ""}, message.offset);
  } else if (header.type != nullptr) {
    row.dtype = header.dtype;
  }
  return AddBroken(row, std::move(status));
}

Status Listing::AddProtos(Reader& reader, const NamedRanges& map, Source source, Row place) {
  for (const auto& [name, tensor] : map.list()) {
    place.name = Intern(name);
    TP_TRY(AddProto(reader, place.With(source, tensor)));
  }
  return {};
}

Status Listing::CountSignatureParts(size_t count) {
  signature_parts_ += count;
  if (signature_parts_ <= kMaxSignatureParts) return {};
  return Fail(Code::kLimitExceeded,
              "the file is past the limit of {} meta graphs, tags, signatures, inputs and outputs",
              {kMaxSignatureParts});
}

}  // namespace tensorproto
