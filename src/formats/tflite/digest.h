// Checksums of a model's tables that depend on what they say, and not on where they lie. The schema
// tells which fields lead elsewhere. Any other field is a number, and counts by its own bytes.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>

#include "checksums/crc32c.h"
#include "core/base/status.h"
#include "flatbuffers/flatbuffers.h"

namespace tensorproto::lite {

class Digester {
 public:
  // `image` has passed the verifier.
  explicit Digester(std::span<const uint8_t> image) : image_(image) {}

  // Adds all of a table but the fields in the slots `skipped`.
  template <typename Table>
  Status Add(const Table& table, Crc32c& crc,
             std::initializer_list<flatbuffers::voffset_t> skipped = {}) {
    Inspect(table);
    return AddTable(reinterpret_cast<const uint8_t*>(&table), Table::MiniReflectTypeTable(), crc,
                    skipped);
  }

  // Notes whether a table that is not added has a field that the schema lacks.
  template <typename Table>
  void Inspect(const Table& table) {
    NoteUnknownFields(reinterpret_cast<const uint8_t*>(&table), Table::MiniReflectTypeTable());
  }

  // Reads the fields of a table of numbers that `Add` has accepted. An absent one is NaN.
  Status ReadNumbers(const void* table, std::vector<double>* numbers);

  // Whether a table had a field that may lead to something which no checksum covers.
  bool has_unknown_fields() const { return has_unknown_fields_; }

  // Counts work or memory against the limit. Many tables may point at the same long list, so a
  // small file can ask for much of both.
  Status Spend(uint64_t bytes);

 private:
  void NoteUnknownFields(const uint8_t* table, const flatbuffers::TypeTable* type);
  Status AddTable(const uint8_t* table, const flatbuffers::TypeTable* type, Crc32c& crc,
                  std::initializer_list<flatbuffers::voffset_t> skipped = {});
  Status AddInner(const uint8_t* table, const flatbuffers::TypeTable* type, Crc32c& crc);
  Status ReadNumber(const uint8_t* table, flatbuffers::voffset_t offset, uint64_t* number);
  Status AddNumber(const uint8_t* table, flatbuffers::voffset_t offset, Crc32c& crc);
  Status AddTarget(const uint8_t* table, const flatbuffers::TypeTable& type, size_t field,
                   Crc32c& crc);
  Status AddList(const uint8_t* list, size_t width, Crc32c& crc);

  std::span<const uint8_t> image_;
  uint64_t spent_ = 0;
  bool has_unknown_fields_ = false;
};

Status Damaged();

}  // namespace tensorproto::lite
