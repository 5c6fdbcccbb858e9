#include "formats/hdf5/file.h"

#include <algorithm>
#include <bit>

#include "core/base/limits.h"
#include "formats/hdf5/checksums.h"

namespace tensorproto::hdf5 {
namespace {

constexpr std::string_view kSignature = "\x89HDF\r\n\x1a\n";
constexpr uint64_t kSmallestUserBlock = 512;
// An intact file has each structure read about once.
constexpr uint64_t kBudgetPerByte = 8;
constexpr uint64_t kLeastBudget = uint64_t{1} << 20;
constexpr uint64_t kMostBudget = uint64_t{1} << 28;
// What keeping a block takes besides its bytes.
constexpr uint64_t kCostOfBlock = 64;
// No other failure here has this code.
constexpr Code kMissed = Code::kIoError;

bool IsWidth(size_t width) { return width == 2 || width == 4 || width == 8; }

}  // namespace

std::string_view Cursor::Bytes(uint64_t size) {
  if (size > bytes_.size()) {
    is_overrun_ = true;
    bytes_ = {};
    return {};
  }
  const std::string_view taken = bytes_.substr(0, size);
  bytes_.remove_prefix(size);
  return taken;
}

uint64_t Cursor::Number(size_t size) {
  const std::string_view bytes = Bytes(size);
  uint64_t number = 0;
  for (size_t i = bytes.size(); i-- > 0;) number = number << 8 | static_cast<uint8_t>(bytes[i]);
  return number;
}

uint64_t Cursor::NumberOrNone(size_t size) {
  const uint64_t number = Number(size);
  return number == kNoAddress >> (64 - 8 * size) ? kNoAddress : number;
}

std::string_view Cursor::Name() {
  const std::string_view name = Bytes(std::min(bytes_.find('\0'), bytes_.size()));
  Skip(1);
  return name;
}

Status Cursor::Check(const char* what) const { return is_overrun_ ? Damaged(what) : Status(); }

File::File(Source* source, uint64_t size, bool verifies)
    : source_(source),
      size_(size),
      verifies_(verifies),
      budget_(std::clamp(Times(size, kBudgetPerByte), kLeastBudget, kMostBudget)) {}

Status File::Open() {
  for (uint64_t at = 0; at + kSignature.size() <= size_;
       at = std::max(2 * at, kSmallestUserBlock)) {
    Cursor start;
    TP_TRY(Read(at, kSignature.size(), &start));
    if (start.rest() != kSignature) continue;
    base_ = at;
    return ReadSuperblock();
  }
  return Fail(Code::kWrongFormat, "expected an HDF5 file, found no HDF5 signature");
}

Status File::ReadSuperblock() {
  constexpr uint64_t kHeadBytes = 16;
  Cursor head;
  if (size_ - base_ < kHeadBytes) return Damaged("the superblock");
  TP_TRY(ReadSigned(kSignature, 0, kHeadBytes, &head));
  const uint64_t version = head.Number(1);
  if (version > 3) {
    return Fail(Code::kUnsupported, "expected an HDF5 superblock of version 0 to 3, found {}",
                {version});
  }
  if (version < 2) head.Skip(4);  // The versions of other structures.
  const Widths widths{static_cast<size_t>(head.Number(1)), static_cast<size_t>(head.Number(1))};
  if (!IsWidth(widths.address) || !IsWidth(widths.length)) return Damaged("the superblock");
  widths_ = widths;

  Cursor fields;
  if (version < 2) {
    // The root's entry follows four addresses, and starts with the place of its name.
    const uint64_t root_at = (version == 0 ? 24 : 28) + 4 * widths.address + widths.length;
    TP_TRY(Read(root_at, widths.address, &fields));
  } else {
    TP_TRY(ReadChecked(kSignature, 0, 12 + 4 * widths.address, &fields));
    fields.Skip(4 + 3 * widths.address);
  }
  root_ = fields.Address();
  return {};
}

uint64_t File::OffsetOf(uint64_t address) const {
  return std::min<uint64_t>(Plus(base_, address), kMaxSafeInteger);
}

Status File::Read(uint64_t address, uint64_t size, Cursor* bytes) {
  const uint64_t offset = OffsetOf(address);
  if (Plus(offset, size) > size_) {
    return Fail(Code::kTruncated,
                "the HDF5 file is cut short or damaged: its structure goes on past its {} bytes; "
                "copy it again",
                {size_});
  }
  TP_TRY(Spend(size + kCostOfBlock));
  std::string& block = blocks_.emplace_back(size, '\0');
  if (!source_->Read({offset, size}, reinterpret_cast<uint8_t*>(block.data()))) {
    blocks_.pop_back();
    return Fail(kMissed, "a part of the HDF5 file is not loaded");
  }
  *bytes = {block, widths_};
  return {};
}

Status File::ReadSigned(std::string_view signature, uint64_t address, uint64_t size,
                        Cursor* bytes) {
  TP_TRY(Read(address, size, bytes));
  if (bytes->Bytes(signature.size()) == signature) return {};
  return FailAt(Code::kMalformed, OffsetOf(address),
                "the HDF5 file is damaged: expected the signature {}; copy it again",
                {Quote(signature)});
}

Status File::ReadChecked(std::string_view signature, uint64_t address, uint64_t size,
                         Cursor* bytes) {
  Cursor block;
  TP_TRY(ReadSigned(signature, address, Plus(size, kChecksumBytes), &block));
  if (size < signature.size()) return Damaged("the size of a structure");
  *bytes = block.Part(size - signature.size());
  return Verify(std::string_view(blocks_.back()).substr(0, size), block.Number(kChecksumBytes));
}

Status File::Verify(std::string_view bytes, uint64_t checksum) const {
  if (!verifies_ || Lookup3(bytes) == checksum) return {};
  return Fail(Code::kChecksumMismatch,
              "the structure of the HDF5 file fails its checksum: copy it again");
}

Status File::Spend(uint64_t bytes) {
  if (bytes > budget_) {
    return Fail(Code::kLimitExceeded,
                "the structure of the HDF5 file has a cycle, or is past the limit of {} times the "
                "file's size and {} bytes",
                {kBudgetPerByte, kMostBudget});
  }
  budget_ -= bytes;
  return {};
}

Status UnlessMissed(Status status) {
  if (!status.ok() && status.error().code == kMissed) return {};
  return status;
}

Status Damaged(const char* what) {
  return Fail(Code::kMalformed, "the HDF5 file is damaged in {}: copy it again", {what});
}

uint64_t Times(uint64_t a, uint64_t b) { return b != 0 && a > kNoAddress / b ? kNoAddress : a * b; }

uint64_t Plus(uint64_t a, uint64_t b) { return a > kNoAddress - b ? kNoAddress : a + b; }

size_t Log2(uint64_t number) { return std::bit_width(number | 1) - 1; }

}  // namespace tensorproto::hdf5
