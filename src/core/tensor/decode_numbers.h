// The elements of numeric and bool tensors.
#pragma once

#include "core/tensor/header.h"
#include "core/tensor/runs.h"
#include "core/tensor/tensor.h"

namespace tensorproto {

// Sets `tensor->data` to the `tensor->count` elements that `runs` selects. If it names an
// array already, that one is filled.
Status DecodeNumbers(Reader& reader, const Header& header, const Runs& runs, bool copy,
                     Tensor* tensor, Warnings& warnings);

// Checks and counts the stored elements.
Status AuditNumbers(Reader& reader, const Header& header, uint64_t* stored, Warnings& warnings);

}  // namespace tensorproto
