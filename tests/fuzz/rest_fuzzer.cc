// The reader of REST responses, that what it reads is written and read back unchanged, and the
// conversions of numbers against the C library's.
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "formats/serving/rest.h"
#include "native_host.h"
#include "tensorflow/types.pb.h"
#include "text/decimal.h"
#include "text/json_arrays.h"

namespace tensorproto::fuzz {
namespace {

// Reads a response and writes its outputs as another. `expected` is given the dtypes that it had.
bool Rewrite(std::string_view input, RestExpectation& expected, std::string* output) {
  Reader reader(Hold(input), input.size());
  std::vector<NamedTensor> tensors;
  if (!ReadRestResponse(reader, expected, &tensors).ok()) return false;
  for (const NamedTensor& named : tensors) expected.dtypes[named.name] = named.tensor.dtype;
  std::string json;
  FUZZ_CHECK(WriteRestTensors(tensors, {}, &json).ok());
  *output = "{\"outputs\":" + json + "}";
  return true;
}

void CheckNumbers(std::string_view input) {
  if (const Decimal number = ScanDecimal(input); !number.text.empty() && number.is_finite) {
    const std::string text(number.text);
    FUZZ_CHECK(ToFloat(number) == std::strtof(text.c_str(), nullptr));
    FUZZ_CHECK(ToDouble(number) == std::strtod(text.c_str(), nullptr));
  }
  for (; input.size() >= sizeof(float); input.remove_prefix(sizeof(float))) {
    float value = 0;
    std::memcpy(&value, input.data(), sizeof value);
    std::array<char, kMaxNumberText> text;
    FloatDigits digits{};
    FindDigits(reinterpret_cast<const uint8_t*>(input.data()), 1, &digits);
    *PrintFloat(digits, text.data()) = 0;
    if (std::isnan(value)) continue;
    FUZZ_CHECK(std::strtof(text.data(), nullptr) == value);
    FUZZ_CHECK(static_cast<float>(std::strtod(text.data(), nullptr)) == value);
  }
}

void Run(std::string_view input) {
  CheckNumbers(input);
  Reader array(Hold(input), input.size());
  ReadNumberList(array);
  ReadBase64(array);
  RestExpectation expected{
      "y", {{"f", FindDType(tensorflow::DT_FLOAT)}, {"i", FindDType(tensorflow::DT_INT8)}}};
  std::string once;
  std::string twice;
  if (!Rewrite(input, expected, &once)) return;
  FUZZ_CHECK(Rewrite(once, expected, &twice) && once == twice);
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Run(tensorproto::fuzz::View(data, size));
  return 0;
}
