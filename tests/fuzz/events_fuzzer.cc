// Reads the input as an Event. It holds the walk by pointer to the walk by Fields, and both to the
// generated parser.
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "formats/events/event.h"
#include "formats/events/series.h"
#include "listed.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

using events::Value;

// The event comes twice, since only a tag that is known takes the short way.
bool Read(const std::string& event, events::Scalars* scalars) {
  const auto size = static_cast<uint32_t>(event.size());
  const std::vector<ShortRange> records{{0, size}, {size, size}};
  const Handle bytes = Hold(event + event);
  size_t row = 0;
  std::vector<events::SessionStart> starts;
  (void)events::FindSessionStarts(bytes, 2 * event.size(), records, &starts, &row);
  return events::ReadScalars(bytes, 2 * event.size(), records, scalars, &row).ok();
}

void CheckBothWalks(const std::string& event) {
  // An unknown field with a long tag makes the layout unusual.
  events::Scalars quick;
  events::Scalars general;
  const bool is_valid = Read("\xf8\x01\x01" + event, &general);
  FUZZ_CHECK(Read(event, &quick) == is_valid);
  if (!is_valid) return;
  FUZZ_CHECK(quick.is_scalar == general.is_scalar && quick.points.size() == general.points.size());
  FUZZ_CHECK(quick.points.empty() || std::memcmp(quick.points.data(), general.points.data(),
                                                 quick.points.size() * sizeof(events::Point)) == 0);
}

template <typename Number>
bool HaveSameBits(Number a, Number b) {
  using Bytes = std::array<uint8_t, sizeof(Number)>;
  return std::bit_cast<Bytes>(a) == std::bit_cast<Bytes>(b);
}

Status CheckValue(MessageView value, const Value& expected) {
  events::ValueFields found;
  FUZZ_CHECK(events::ReadValue(value, &found).ok());
  FUZZ_CHECK(value.reader().ReadString(found.tag) == expected.tag());
  FUZZ_CHECK(value.reader().ReadString(found.node_name) == expected.node_name());
  FUZZ_CHECK(found.value.number == static_cast<uint32_t>(expected.value_case()));
  FUZZ_CHECK(!expected.has_simple_value() ||
             HaveSameBits(found.simple_value, expected.simple_value()));
  FUZZ_CHECK((found.metadata.number != 0) == expected.has_metadata());
  return {};
}

void CheckAgainstGenerated(const std::string& bytes) {
  tensorflow::Event expected;
  if (!expected.ParseFromString(bytes)) return;
  Reader reader = ReaderOf(bytes);
  const MessageView event(reader);
  events::EventFields found;
  if (!events::ReadEvent(event, &found).ok()) {
    FUZZ_CHECK(found.foreign_field != 0);
    return;
  }
  FUZZ_CHECK(HaveSameBits(found.wall_time, expected.wall_time()));
  FUZZ_CHECK(found.step == static_cast<double>(expected.step()));
  FUZZ_CHECK(found.what.number == static_cast<uint32_t>(expected.what_case()));
  int seen = 0;
  const auto check = [&](MessageView value) {
    FUZZ_CHECK(seen < expected.summary().value_size());
    return CheckValue(value, expected.summary().value(seen++));
  };
  FUZZ_CHECK(EachValue(event, found, check).ok() && seen == expected.summary().value_size());
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  const std::string event(tensorproto::fuzz::View(data, size));
  tensorproto::fuzz::CheckBothWalks(event);
  tensorproto::fuzz::CheckAgainstGenerated(event);
  return 0;
}
