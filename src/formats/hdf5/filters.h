// Undoes the filters that a chunk went through, but for deflate, which the host has.
#pragma once

#include "core/wire/reader.h"
#include "formats/hdf5/dataset.h"

namespace tensorproto::hdf5 {

// No filter gives more than `max_size` bytes.
Status UndoFilter(Filter filter, Reader& stored, uint64_t element_size, uint64_t max_size,
                  Handle* result);

}  // namespace tensorproto::hdf5
