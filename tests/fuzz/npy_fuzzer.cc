// Reads the input as an .npy file: all of it, and by spans the second half of each axis.
#include <string>

#include "core/tensor/runs.h"
#include "formats/npy/npy.h"
#include "listed.h"
#include "listing/spans.h"
#include "native_host.h"

namespace tensorproto::fuzz {
namespace {

constexpr uint64_t kMaxGap = 16;

void CheckSpans(const NpyHeader& header, std::string_view items) {
  Selection selection{header.shape, {}, header.item_size};
  for (const int64_t size : header.shape) selection.slice.push_back({size / 2, size - size / 2});
  std::string expected;
  Runs runs(selection.shape, selection.slice);
  for (Range run; runs.Next(&run);) {
    expected += items.substr(run.offset * selection.width, run.size * selection.width);
  }
  std::string picked;
  uint64_t next_run = 0;
  for (auto spans = PlanSpans(selection, 0, kMaxGap); !spans.empty();
       spans = PlanSpans(selection, next_run, kMaxGap)) {
    for (const Span& span : spans) {
      Reader fetched = ReaderOf(items.substr(span.bytes.offset, span.bytes.size));
      Handle bytes = kNoHandle;
      FUZZ_CHECK(span.target == picked.size() && PickRuns(selection, span, fetched, &bytes).ok());
      picked += BytesOf(bytes);
      next_run = span.first_run + span.runs;
    }
  }
  FUZZ_CHECK(picked == expected);
}

void Check(std::string_view bytes) {
  Reader reader = ReaderOf(bytes);
  NpyHeader header;
  if (!ReadNpyHeader(reader, bytes.size(), &header).ok()) return;
  FUZZ_CHECK(header.data_offset + header.data_size <= bytes.size());
  const std::string_view items = bytes.substr(header.data_offset, header.data_size);
  if (!items.empty()) CheckSpans(header, items);
  for (const NpyField& each : header.fields) FUZZ_CHECK(each.place.end() <= header.item_size);
  if (header.fields.size() != 1) return;
  const NpyField& field = header.fields[0];
  if (field.dtype == nullptr || field.place.size != header.item_size) return;
  Handle result = kNoHandle;
  const bool converted = ConvertNpyItems(header, field, Hold(items), &result).ok();
  FUZZ_CHECK(converted || field.is_unicode);
  header.shape.insert(header.shape.end(), field.shape.begin(), field.shape.end());
  if (!field.dtype->is_numeric()) {
    if (converted) CheckProto(result, field.dtype->number, header.shape);
    return;
  }
  Tensor tensor{.dtype = field.dtype, .shape = header.shape, .data = result};
  if (!CountElements(tensor.shape, &tensor.count).ok()) return;
  Handle file = kNoHandle;
  if (!WriteNpy(tensor, &file).ok()) return;
  Reader written(file, BytesOf(file).size());
  NpyHeader again;
  FUZZ_CHECK(ReadNpyHeader(written, written.size(), &again).ok());
  FUZZ_CHECK(again.fields[0].dtype == field.dtype && again.shape == header.shape);
  FUZZ_CHECK(BytesOf(file).substr(again.data_offset) == BytesOf(result));
}

}  // namespace
}  // namespace tensorproto::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tensorproto::fuzz::Reset();
  tensorproto::fuzz::Check(tensorproto::fuzz::View(data, size));
  return 0;
}
