#include "bindings/bridge/listing.h"

#include "bindings/bridge/serving_parts.h"

namespace tensorproto {
namespace {

// Doubles, or structs of them, cross in one copy.
template <typename Item>
JsValue Doubles(const std::vector<Item>& items) {
  return ValueOf(host::Adopt(ArrayType::kFloat64, reinterpret_cast<const uint8_t*>(items.data()),
                             items.size() * sizeof(Item)));
}

JsValue MetaGraphToJs(const MetaGraph& meta_graph) {
  const JsValue tags = JsValue::array();
  for (const std::string& tag : meta_graph.tags) Push(tags, Text(tag));
  const JsValue signatures = JsValue::array();
  for (const SignatureOutline& signature : meta_graph.signatures) {
    Push(signatures, SignatureToJs(signature));
  }
  return Object({{"tags", tags},
                 {"tensorflowVersion", Text(meta_graph.version)},
                 {"signatures", signatures}});
}

}  // namespace

JsValue RangeToJs(Range range) {
  return Object({{"offset", Number(range.offset)}, {"size", Number(range.size)}});
}

JsValue ListingToJs(const Status& status, const Listing& listing) {
  if (!Succeeded(status)) return {};
  const JsValue errors = JsValue::array();
  for (const Error& error : listing.errors()) Push(errors, ErrorToJs(error));
  const JsValue meta_graphs = JsValue::array();
  for (const MetaGraph& meta_graph : listing.meta_graphs) {
    Push(meta_graphs, MetaGraphToJs(meta_graph));
  }
  const JsValue unlisted = JsValue::array();
  for (const auto& [what, count, digest] : listing.unlisted()) {
    Push(unlisted,
         Object({{"what", Text(what)}, {"count", Number(count)}, {"digest", Number(digest)}}));
  }
  return Object(
      {{"rows", Doubles(listing.rows())},
       {"shapes", Doubles(listing.shapes())},
       {"texts", Bytes(listing.texts())},
       {"textEnds", Doubles(listing.text_ends())},
       {"errors", errors},
       {"unlisted", unlisted},
       {"hasVariables", JsValue(listing.has_variables)},
       {"metaGraphs", meta_graphs},
       {"modelSpec", listing.model_spec ? ModelSpecToJs(*listing.model_spec) : JsValue()}});
}

}  // namespace tensorproto
