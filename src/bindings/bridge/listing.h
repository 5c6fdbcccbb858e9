#pragma once

#include "bindings/bridge/convert.h"
#include "listing/listing.h"

namespace tensorproto {

// The RawListing of js/files/listing/raw.ts, or undefined after giving the failure to JavaScript.
JsValue ListingToJs(const Status& status, const Listing& listing);

JsValue RangeToJs(Range range);

// The numbers in a Uint8Array that holds their bytes.
template <typename Number>
std::vector<Number> NumbersIn(const JsValue& bytes) {
  std::vector<Number> numbers(LengthOf(bytes) / sizeof(Number));
  if (numbers.empty()) return numbers;
  host::Read(HandleOf(bytes), {0, numbers.size() * sizeof(Number)},
             reinterpret_cast<uint8_t*>(numbers.data()));
  return numbers;
}

// The array that `make` puts in the handle it is given, or kNoHandle after a failure.
template <typename Make>
Handle ArrayFrom(const Make& make) {
  Handle array = kNoHandle;
  return Succeeded(make(&array)) ? array : kNoHandle;
}

}  // namespace tensorproto
