// The input is taken as lines of JSON, as a record to print as one, and as values to tally.
#include <google/protobuf/stubs/logging.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "formats/example/number_tally.h"
#include "formats/example/string_tally.h"
#include "formats/jsonl/lines.h"
#include "formats/jsonl/print.h"
#include "listed.h"
#include "native_host.h"
#include "tensorflow/example.pb.h"

namespace tensorproto::fuzz {
namespace {

// Gives the records before any fault.
std::vector<std::string> Convert(std::string_view lines) {
  Reader text = ReaderOf(lines);
  jsonl::LineFeatures features;
  const bool is_surveyed = SurveyLines(text, features);
  jsonl::ConvertedLines converted;
  const bool is_converted = ConvertLines(text, features, &converted).ok();
  FUZZ_CHECK(is_surveyed || !is_converted);
  std::vector<std::string> records;
  const std::vector<uint32_t>& offsets = converted.offsets;
  for (size_t i = 1; i < offsets.size(); ++i) {
    records.push_back(BytesOf(converted.bytes).substr(offsets[i - 1], offsets[i] - offsets[i - 1]));
  }
  return records;
}

std::string Print(std::string_view record) {
  Reader reader = ReaderOf(record);
  std::string line;
  jsonl::AppendRecord(MessageView(reader), line);
  return line;
}

// Any record comes back from its line as one that the generated class reads the same.
void CheckRoundTrip(const std::string& record) {
  const std::string line = Print(record);
  const std::vector<std::string> again = Convert(line);
  FUZZ_CHECK(IsUtf8(line) && again.size() == 1 && Print(again[0]) == line);
  if (line.starts_with(R"({"@bytes":)")) FUZZ_CHECK(again[0] == record);
  tensorflow::SequenceExample before;
  tensorflow::SequenceExample after;
  if (line.starts_with(R"({"@examples":)") || !before.ParseFromString(record)) return;
  FUZZ_CHECK(after.ParseFromString(again[0]));
  FUZZ_CHECK(after.context().feature_size() == before.context().feature_size());
  for (const auto& [name, feature] : before.context().feature()) {
    FUZZ_CHECK(after.context().feature().at(name).SerializeAsString() ==
               feature.SerializeAsString());
  }
  for (const auto& [name, list] : before.feature_lists().feature_list()) {
    FUZZ_CHECK(after.feature_lists().feature_list().at(name).SerializeAsString() ==
               list.SerializeAsString());
  }
}

// A tab at the end of each line keeps the lines from the path for plain ones.
void CheckPlainLines(const std::string& lines) {
  std::string with_tabs;
  for (const char byte : lines) with_tabs += byte == '\n' ? "\t\n" : std::string(1, byte);
  const std::vector<std::string> plain = Convert(lines);
  const std::vector<std::string> general = Convert(with_tabs);
  // After a fault, the two surveys may have stopped at different lines.
  if (std::cmp_equal(general.size(), std::ranges::count(lines, '\n'))) FUZZ_CHECK(plain == general);
}

void CheckTallies(std::string_view bytes) {
  const size_t half = bytes.size() / 16 * 8;
  for (const ArrayType type : {ArrayType::kFloat32, ArrayType::kInt64}) {
    example::NumberTally tally;
    for (const size_t start : {size_t{0}, half}) {
      Reader part = ReaderOf(bytes.substr(start, half));
      tally.Add(part, type);
    }
    const Stats stats = tally.Finish(7);
    const double binned = std::accumulate(stats.counts.begin(), stats.counts.end(), 0.0);
    FUZZ_CHECK(static_cast<uint64_t>(binned) + stats.nans + stats.infinities == tally.count());
  }
  std::vector<int32_t> offsets;
  for (size_t at = 0; at <= bytes.size(); at += 2) offsets.push_back(static_cast<int32_t>(at));
  example::StringTally tally("");
  Reader pairs = ReaderOf(bytes);
  tally.Add(pairs, offsets);
  const example::StringTally restored(tally.Save());
  for (const auto& [text, count] : restored.Commonest(1)) {
    uint64_t exact = 0;
    for (size_t at = 0; at + 2 <= bytes.size(); at += 2)
      exact += bytes.substr(at, 2) == text ? 1 : 0;
    FUZZ_CHECK(count <= exact && exact - count <= offsets.size() / 1000);
  }
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace tensorproto::fuzz;  // NOLINT(*-using-namespace)
  Reset();
  const google::protobuf::LogSilencer silencer;
  const std::string input(View(data, size));
  CheckRoundTrip(input);
  for (const std::string& record : Convert(input)) CheckRoundTrip(record);
  CheckPlainLines(input + "\n" + input + "\n");
  CheckTallies(input);
  return 0;
}
