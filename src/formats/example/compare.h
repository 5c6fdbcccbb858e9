// Says whether two Examples hold the same, without decoding their values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/example/reader.h"

namespace tensorproto::example {

// Compares the current records of two readers. Python writes the features of equal Examples in an
// order that changes from one process to the next, so their order does not count.
class ExampleComparer {
 public:
  ExampleComparer(ExampleParser& first, ExampleParser& second) : first_(first), second_(second) {}

  // `last` is the last map that the records may have. Equal values that are stored in different
  // layouts, such as packed and unpacked, give false.
  bool HaveSameFeatures(MapField last);
  bool HaveSameBytes(ShortRange first, ShortRange second);

 private:
  // The entries of one record's map in the order of their names.
  class SortedMap {
   public:
    explicit SortedMap(ExampleParser& record) : record_(record) {}

    ExampleParser& record() { return record_; }
    // Gives false unless the record holds nothing but maps up to `last`, and no name comes twice.
    bool Read(MapField map, MapField last);
    size_t size() const { return order_.size(); }
    const std::string& NameAt(size_t rank) const { return names_[order_[rank]]; }
    Stored ValueAt(size_t rank) const { return record_.entries()[order_[rank]].value; }

   private:
    bool IsInOrder() const;

    ExampleParser& record_;
    std::vector<std::string> names_;
    // It is kept for the next record, which usually has the same order and then needs no sorting.
    std::vector<uint32_t> order_;
  };

  bool HaveSameMap(MapField map, MapField last);

  SortedMap first_;
  SortedMap second_;
};

}  // namespace tensorproto::example
