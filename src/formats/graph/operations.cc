#include "formats/graph/operations.h"

#include "core/wire/map_entry.h"
#include "tensorflow/graph.pb.h"

namespace tensorproto {
namespace {

namespace tf = tensorflow;

// Adds each occurrence of a field, in order.
Status AddEach(MessageView message, uint32_t number, Crc32c& content) {
  return message.Each(number, [&](MessageView part) {
    content.Add(message.reader(), part.range()).Add(&number, sizeof number);
    return Status();
  });
}

// Adds a map, whose entries come in any order. `digest(value, entry)` adds one value.
template <typename Digest>
Status AddMap(MessageView message, uint32_t number, Crc32c& content, const Digest& digest) {
  uint32_t sum = 0;
  TP_TRY(message.Each(number, [&](MessageView stored) -> Status {
    std::string key;
    Range value;
    TP_TRY(stored.Text(kMapKey, &key));
    TP_TRY(stored.Bytes(kMapValue, &value));
    // Hints differ from one trace to the next, and the names of resources carry counters.
    if (key.starts_with('_') || key.ends_with("_name") || key == "config_proto") return {};
    Crc32c entry;
    TP_TRY(digest(message.At(value), entry.Add(key.c_str(), key.size() + 1)));
    sum += entry.masked();
    return {};
  }));
  content.Add(&sum, sizeof sum);
  return {};
}

Status AddBytes(MessageView value, Crc32c& content) {
  content.Add(value.reader(), value.range());
  return {};
}

// Adds the functions that the field `number` refers to, and counts them.
Status AddCallees(MessageView holder, uint32_t number, Crc32c& content, int* count) {
  return holder.Each(number, [&](MessageView callee) -> Status {
    std::string name;
    TP_TRY(callee.Text(tf::NameAttrList::kNameFieldNumber, &name));
    const uint32_t checksum = ChecksumOfFunctionName(name).masked();
    content.Add(&checksum, sizeof checksum);
    ++*count;
    return {};
  });
}

Status AddAttribute(MessageView value, Crc32c& content) {
  int callees = 0;
  const Status own = AddCallees(value, tf::AttrValue::kFuncFieldNumber, content, &callees);
  const Status listed = value.Each(tf::AttrValue::kListFieldNumber, [&](MessageView list) {
    return AddCallees(list, tf::AttrValue::ListValue::kFuncFieldNumber, content, &callees);
  });
  // A broken attribute spoils no tensor, so it counts by its bytes.
  return own.ok() && listed.ok() && callees > 0 ? Status() : AddBytes(value, content);
}

// The names of a function's arguments carry counters, so only their types count.
Status AddArgumentTypes(MessageView signature, uint32_t number, Crc32c& content) {
  return signature.Each(number, [&](MessageView argument) {
    uint64_t type = 0;
    Status status = argument.Varint(tf::OpDef::ArgDef::kTypeFieldNumber, &type);
    content.Add(&number, sizeof number).Add(&type, sizeof type);
    return status;
  });
}

}  // namespace

Crc32c ChecksumOfFunctionName(const std::string& name) {
  return Crc32c().Add(name.data(), name.find_last_not_of("0123456789") + 1);
}

Status AddOperation(MessageView node, Crc32c scope, Listing& listing) {
  for (const uint32_t number : {tf::NodeDef::kOpFieldNumber, tf::NodeDef::kNameFieldNumber,
                                tf::NodeDef::kInputFieldNumber, tf::NodeDef::kDeviceFieldNumber}) {
    TP_TRY(AddEach(node, number, scope));
  }
  TP_TRY(AddMap(node, tf::NodeDef::kAttrFieldNumber, scope, AddAttribute));
  listing.AddUnlisted("operations", scope);
  return {};
}

Status AddFunctionEnds(MessageView function, Crc32c scope, Listing& listing) {
  TP_TRY(function.Each(tf::FunctionDef::kSignatureFieldNumber, [&](MessageView signature) {
    TP_TRY(AddArgumentTypes(signature, tf::OpDef::kInputArgFieldNumber, scope));
    return AddArgumentTypes(signature, tf::OpDef::kOutputArgFieldNumber, scope);
  }));
  TP_TRY(AddMap(function, tf::FunctionDef::kRetFieldNumber, scope, AddBytes));
  listing.AddUnlisted("operations", scope);
  return {};
}

Status AddCollections(MessageView meta_graph, Listing& listing) {
  return meta_graph.Each(tf::MetaGraphDef::kCollectionDefFieldNumber, [&](MessageView entry) {
    Crc32c content;
    TP_TRY(AddEach(entry, kMapKey, content));
    TP_TRY(AddEach(entry, kMapValue, content));
    listing.AddUnlisted("collections", content);
    return Status();
  });
}

Status AddTrainableFlags(MessageView meta_graph, Listing& listing) {
  const auto add_variable = [&](MessageView variable) {
    Crc32c content;
    uint64_t is_trainable = 0;
    TP_TRY(AddEach(variable, tf::SavedVariable::kNameFieldNumber, content));
    TP_TRY(variable.Varint(tf::SavedVariable::kTrainableFieldNumber, &is_trainable));
    listing.AddUnlisted("trainable flags", content.Add(&is_trainable, sizeof is_trainable));
    return Status();
  };
  return meta_graph.Each(tf::MetaGraphDef::kObjectGraphDefFieldNumber, [&](MessageView objects) {
    return objects.Each(tf::SavedObjectGraph::kNodesFieldNumber, [&](MessageView object) {
      return object.Each(tf::SavedObject::kVariableFieldNumber, add_variable);
    });
  });
}

}  // namespace tensorproto
