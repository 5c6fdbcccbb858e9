#include "bindings/bridge/listing.h"

#include "bindings/bridge/serving_parts.h"

namespace tensorproto {
namespace {

// Doubles, or structs of them, cross in one copy.
template <typename Item>
val Doubles(const std::vector<Item>& items) {
  return ValueOf(host::Adopt(ArrayType::kFloat64, reinterpret_cast<const uint8_t*>(items.data()),
                             items.size() * sizeof(Item)));
}

val MetaGraphToJs(const MetaGraph& meta_graph) {
  const val tags = val::array();
  for (const std::string& tag : meta_graph.tags) Push(tags, Text(tag));
  const val signatures = val::array();
  for (const SignatureOutline& signature : meta_graph.signatures) {
    Push(signatures, SignatureToJs(signature));
  }
  return Object({{"tags", tags},
                 {"tensorflowVersion", Text(meta_graph.version)},
                 {"signatures", signatures}});
}

}  // namespace

val RangeToJs(Range range) {
  return Object({{"offset", Number(range.offset)}, {"size", Number(range.size)}});
}

val ListingToJs(const Status& status, const Listing& listing) {
  if (!Succeeded(status)) return {};
  const val errors = val::array();
  for (const Error& error : listing.errors()) Push(errors, ErrorToJs(error));
  const val meta_graphs = val::array();
  for (const MetaGraph& meta_graph : listing.meta_graphs) {
    Push(meta_graphs, MetaGraphToJs(meta_graph));
  }
  const val unlisted = val::array();
  for (const auto& [what, count, digest] : listing.unlisted()) {
    Push(unlisted,
         Object({{"what", Text(what)}, {"count", Number(count)}, {"digest", Number(digest)}}));
  }
  return Object({{"rows", Doubles(listing.rows())},
                 {"shapes", Doubles(listing.shapes())},
                 {"texts", Bytes(listing.texts())},
                 {"textEnds", Doubles(listing.text_ends())},
                 {"errors", errors},
                 {"unlisted", unlisted},
                 {"hasVariables", val(listing.has_variables)},
                 {"metaGraphs", meta_graphs},
                 {"modelSpec", listing.model_spec ? ModelSpecToJs(*listing.model_spec) : val()}});
}

}  // namespace tensorproto
