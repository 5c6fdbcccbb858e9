// Lists all that an HDF5 file holds, without its datasets' values.
#pragma once

#include <vector>

#include "formats/hdf5/dataset.h"
#include "formats/hdf5/members.h"

namespace tensorproto::hdf5 {

// @typescript OBJECT_KINDS
enum class ObjectKind : uint8_t {
  kGroup,
  kDataset,
  kDatatype,
};

// Its texts and bytes last as long as the file.
struct StoredObject {
  uint64_t address = kNoAddress;
  ObjectKind kind = ObjectKind::kGroup;
  std::vector<Attribute> attributes;
  std::vector<Link> links;
  Dataset dataset;
};

// Each object that hard links lead to comes once, and the root first. The file must be open.
Status ListObjects(File& file, std::vector<StoredObject>* objects);

}  // namespace tensorproto::hdf5
