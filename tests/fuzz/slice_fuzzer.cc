// Reads the input as a TensorSliceProto, as a spec string and as NumPy's notation.
#include <algorithm>
#include <numeric>

#include "core/tensor/cover.h"
#include "core/tensor/message_parts.h"
#include "core/tensor/numpy_slice.h"
#include "core/tensor/runs.h"
#include "native_host.h"
#include "ops/select.h"
#include "tensorflow/types.pb.h"

namespace tensorproto::fuzz {
namespace {

bool Decode(std::string_view bytes, Slice* slice) {
  Reader reader(Hold(bytes), bytes.size());
  return DecodeSlice(reader, {0, bytes.size()}, slice).ok();
}

void Check(const Slice& slice) {
  const std::string spec = FormatSlice(slice);
  Slice again;
  FUZZ_CHECK(ParseSlice(spec, &again).ok() && FormatSlice(again) == spec);
  FUZZ_CHECK(Decode(EncodeSlice(slice), &again) && FormatSlice(again) == spec);
  FUZZ_CHECK(FormatSlice(Intersect(slice, Slice(slice.size())).value_or(Slice())) == spec);

  Shape shape;
  for (const Extent& extent : slice) shape.push_back(extent.is_whole() ? 2 : extent.end());
  Shape part;
  uint64_t whole = 0;
  uint64_t count = 0;
  if (!CountElements(shape, &whole).ok()) return;
  FUZZ_CHECK(SliceShape(slice, shape, &part).ok() && CountElements(part, &count).ok());
  FUZZ_CHECK(CheckCover(shape, {slice}).ok() == (count == whole));
  FUZZ_CHECK(!CheckCover(shape, {slice, slice}).ok());
  if (count > 4096) return;
  Range run;
  uint64_t passed = 0;
  for (Runs runs(shape, slice); runs.Next(&run); passed = run.end(), count -= run.size) {
    FUZZ_CHECK(run.offset >= passed && run.end() <= whole);
  }
  FUZZ_CHECK(count == 0);
}

void CheckBrackets(std::string_view text) {
  Slice box;
  if (ParseNumpySlice(text, &box).ok()) Check(box);
  // Each element is its own position, so the copy shows which were taken.
  Tensor whole{FindDType(tensorflow::DT_UINT8), {3, 1, 4, 19}, 228};
  std::string positions(whole.count, '\0');
  std::iota(positions.begin(), positions.end(), '\0');
  whole.data = Hold(positions);
  ResolvedSlice resolved;
  Tensor part;
  if (!ResolveNumpySlice(text, whole.shape, &resolved).ok()) return;
  FUZZ_CHECK(Cut(whole, resolved, &part).ok());
  std::string taken(BytesOf(part.data));
  if (resolved.steps.empty()) {
    std::string expected;
    Range run;
    for (Runs runs(whole.shape, resolved.box); runs.Next(&run);)
      expected += positions.substr(run.offset, run.size);
    FUZZ_CHECK(taken == expected);
  }
  std::ranges::sort(taken);
  FUZZ_CHECK(taken.size() == part.count && std::ranges::adjacent_find(taken) == taken.end());
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace fuzz = tensorproto::fuzz;
  fuzz::Reset();
  tensorproto::Slice slice;
  if (fuzz::Decode(fuzz::View(data, size), &slice)) fuzz::Check(slice);
  if (tensorproto::ParseSlice(fuzz::View(data, size), &slice).ok()) fuzz::Check(slice);
  if (tensorproto::IsNumpySlice(fuzz::View(data, size)))
    fuzz::CheckBrackets(fuzz::View(data, size));
  return 0;
}
