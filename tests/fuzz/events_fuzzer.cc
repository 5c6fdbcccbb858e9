// Reads the input as an Event, and holds the scalar reader's walk by pointer to its walk by Fields.
#include <cstring>
#include <string>
#include <vector>

#include "formats/events/series.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

// The event comes twice, since only a tag that is known takes the short way.
bool Read(const std::string& event, events::Scalars* scalars) {
  const auto size = static_cast<uint32_t>(event.size());
  const std::vector<ShortRange> records{{0, size}, {size, size}};
  const Handle bytes = Hold(event + event);
  size_t row = 0;
  bool is_found = false;
  std::vector<events::Hparam> hparams;
  (void)events::FindHparams(bytes, 2 * event.size(), records, &is_found, &hparams, &row);
  return events::ReadScalars(bytes, 2 * event.size(), records, scalars, &row).ok();
}

void Check(const std::string& event) {
  // An unknown field at the front makes the layout unusual.
  events::Scalars quick;
  events::Scalars general;
  const bool is_valid = Read("\x78\x01" + event, &general);
  FUZZ_CHECK(Read(event, &quick) == is_valid);
  if (!is_valid) return;
  FUZZ_CHECK(quick.is_scalar == general.is_scalar && quick.points.size() == general.points.size());
  FUZZ_CHECK(quick.points.empty() || std::memcmp(quick.points.data(), general.points.data(),
                                                 quick.points.size() * sizeof(events::Point)) == 0);
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Check(std::string(tensorproto::fuzz::View(data, size)));
  return 0;
}
