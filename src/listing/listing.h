// What every reader makes of its bytes: a row for each tensor, saying where it lies and in what
// form. No values are read.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "checksums/crc32c.h"
#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"
#include "core/tensor/slice.h"
#include "core/wire/message_view.h"
#include "signatures/metadata.h"

namespace tensorproto {

// @typescript SOURCES
enum class Source : uint8_t {
  kTensor,
  kRecord,
  kFeature,
  kEmbedded,
  kSimpleValue,
  kHistogram,  // "histo"
  kImage,
  kAudio,
  kConst,
  kDefault,
  kVariable,
  kInput,
  kOutput,
  kArray,
  kHparam,
  kSlice,  // Not a tensor, but a part of the variable before it. Its name is its key in the table.
};

// How the bytes that a row points at hold its tensor.
// @typescript FORMS
enum class Form : uint8_t {
  kProto,
  kString,
  kFloat,
  kHparam,
  kFeature,
  kHistogram,
  kImage,
  kAudio,
  kLabels,
  kScores,
  kRegressions,
};

// Only doubles, so that rows cross to JavaScript as one array.
// @typescript
struct Row {
  static constexpr double kAbsent = std::numeric_limits<double>::quiet_NaN();

  double source = 0;
  double form = 0;
  double dtype = 0;
  double shape = kAbsent;  // Where in the listing's shapes the rank is, followed by the sizes.
  double offset = 0;
  double size = 0;
  double error = kAbsent;  // The position in the listing's errors.
  // Positions in the listing's texts.
  double name = kAbsent;
  double function = kAbsent;
  double signature = kAbsent;
  double plugin = kAbsent;
  // Numbers.
  double record = kAbsent;
  double step = kAbsent;
  double wall_time = kAbsent;
  double index = kAbsent;
  double meta_graph = kAbsent;
  double shard = kAbsent;
  double checksum = kAbsent;

  Row With(Source new_source, Range bytes, Form new_form = Form::kProto) const;
};

struct MetaGraph {
  std::vector<std::string> tags;
  std::string version;
  std::vector<SignatureOutline> signatures;
};

// What a message holds besides tensors, so that it can be told of and compared.
struct Unlisted {
  const char* what;  // A plural noun.
  uint32_t count = 0;
  uint32_t digest = 0;  // The sum of the parts' checksums, so their order does not matter.
};

class Listing {
 public:
  // Equal texts share a position.
  double Intern(const std::string& text);

  // These fail only at a limit. A bad dtype or shape makes a row with an error.
  Status Add(Row row, int32_t dtype, const Shape& shape);
  Status AddBroken(Row row, Status fault);
  // Adds the TensorProto that `row` points at.
  Status AddProto(Reader& reader, Row row);
  // Adds each TensorProto of a map under its key.
  Status AddProtos(Reader& reader, const NamedRanges& map, Source source, Row place);
  // Adds a row that stands for no tensor.
  Status AddBare(const Row& row);
  // Adds a part of the variable before it. Its shape has the start and length of each axis.
  Status AddSlice(const std::string& key, const Slice& slice);
  void AddUnlisted(const char* what, const Crc32c& content);

  // Drops the rows after the first `count`.
  void Truncate(size_t count) { rows_.resize(count); }

  // Counts parts of `meta_graphs` against their limit.
  Status CountSignatureParts(size_t count);

  const std::vector<Row>& rows() const { return rows_; }
  const std::vector<double>& shapes() const { return shapes_; }
  const std::vector<Error>& errors() const { return errors_; }
  // All the texts in a row, and where each one ends.
  const std::string& texts() const { return texts_; }
  const std::vector<double>& text_ends() const { return text_ends_; }
  const std::vector<Unlisted>& unlisted() const { return unlisted_; }

  std::vector<MetaGraph> meta_graphs;
  std::optional<ModelSpec> model_spec;
  // A graph has nodes whose values lie in a checkpoint.
  bool has_variables = false;

 private:
  std::vector<Row> rows_;
  std::vector<double> shapes_;
  std::vector<Error> errors_;
  std::vector<Unlisted> unlisted_;
  std::string texts_;
  std::vector<double> text_ends_;
  std::map<std::string, double> text_positions_;
  uint64_t text_bytes_ = 0;  // Messages of errors included.
  size_t signature_parts_ = 0;
};

// The one interface of the readers of messages. `place` has the columns that the containers around
// the message have filled in.
using Lister = Status (*)(MessageView message, Row place, Listing& listing);

}  // namespace tensorproto
