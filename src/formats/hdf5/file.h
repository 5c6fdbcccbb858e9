// An HDF5 file, of which the host has loaded some parts.
//
// Its structures lie scattered among the values, and each says where the next ones are. The host
// cannot load while we run, so a reader goes as far as it can, and is run again once the host has
// loaded what it missed. It goes on past a miss wherever it can, so that few runs are needed.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>

#include "core/base/host.h"
#include "core/base/status.h"

namespace tensorproto::hdf5 {

inline constexpr uint64_t kNoAddress = UINT64_MAX;
inline constexpr uint64_t kChecksumBytes = 4;

class Source {
 public:
  virtual ~Source() = default;
  // False if some of the range is not loaded. Then the source notes that it is wanted.
  virtual bool Read(Range range, uint8_t* to) = 0;
};

// The bytes in an address and in a length, which each file chooses.
struct Widths {
  size_t address = 8;
  size_t length = 8;
};

// Reads little-endian fields in order. Past the end it gives zeros, and Check then fails.
class Cursor {
 public:
  Cursor() = default;
  Cursor(std::string_view bytes, Widths widths) : bytes_(bytes), widths_(widths) {}

  std::string_view Bytes(uint64_t size);
  Cursor Part(uint64_t size) { return {Bytes(size), widths_}; }
  void Skip(uint64_t size) { Bytes(size); }
  uint64_t Number(size_t size);
  // These two give kNoAddress if all bits are set.
  uint64_t Address() { return NumberOrNone(widths_.address); }
  uint64_t Limit() { return NumberOrNone(widths_.length); }
  uint64_t Length() { return Number(widths_.length); }
  // Up to a zero byte, which is passed too.
  std::string_view Name();

  std::string_view rest() const { return bytes_; }
  bool is_overrun() const { return is_overrun_; }
  Status Check(const char* what) const;

 private:
  uint64_t NumberOrNone(size_t size);

  std::string_view bytes_;
  Widths widths_;
  bool is_overrun_ = false;
};

class File {
 public:
  // A fuzzer turns the checksums off, as few of its inputs would get past them.
  File(Source* source, uint64_t size, bool verifies = true);

  // Finds and reads the superblock.
  Status Open();

  // The bytes last as long as the file. An address counts from the superblock.
  Status Read(uint64_t address, uint64_t size, Cursor* bytes);
  // Reads a structure that starts with `signature`, and gives what follows that.
  Status ReadSigned(std::string_view signature, uint64_t address, uint64_t size, Cursor* bytes);
  // The same, for a structure that has a checksum after its `size` bytes.
  Status ReadChecked(std::string_view signature, uint64_t address, uint64_t size, Cursor* bytes);
  Status Verify(std::string_view bytes, uint64_t checksum) const;

  // Counts work against a limit that grows with the file. Cycles and shared structures hit it.
  Status Spend(uint64_t bytes);

  // The offset in the file. It is past the end if the address is.
  uint64_t OffsetOf(uint64_t address) const;

  Widths widths() const { return widths_; }
  uint64_t root() const { return root_; }

 private:
  Status ReadSuperblock();

  Source* source_;
  uint64_t size_;
  bool verifies_;
  uint64_t budget_;
  uint64_t base_ = 0;
  uint64_t root_ = kNoAddress;
  Widths widths_;
  std::deque<std::string> blocks_;
};

// Lets a loop go on to its next item if this one is only not loaded yet.
Status UnlessMissed(Status status);

[[gnu::cold]] Status Damaged(const char* what);

// These give kNoAddress where the result does not fit, which no file can hold.
uint64_t Times(uint64_t a, uint64_t b);
uint64_t Plus(uint64_t a, uint64_t b);

inline uint64_t PaddedTo8(uint64_t size) { return Plus(size, 7) & ~uint64_t{7}; }

// Rounded down, and 0 for 0.
size_t Log2(uint64_t number);

// The bytes in a field for numbers up to `most`.
inline size_t WidthFor(uint64_t most) { return Log2(most) / 8 + 1; }

}  // namespace tensorproto::hdf5
