// How a GraphDef, a MetaGraphDef, a SavedModel and its fingerprint are recognised.
#pragma once

#include "formats/common/outline.h"

namespace tensorproto::outline {

inline constexpr std::array kNode = {
    Text(1, "name").Required(),
    Text(2, "op").Telling(),
    Text(3, "input"),
    Text(4, "device"),
    Message(5, "attr", kAnyEntry),
    Bytes(6, "experimental_debug_info"),
    Bytes(7, "experimental_type"),
};
inline constexpr std::array kFunction = {
    Bytes(1, "signature"),
    Message(3, "node_def", kNode),
    Message(4, "ret", kAnyEntry),
    Message(5, "attr", kAnyEntry),
    Message(6, "control_ret", kAnyEntry),
    Bytes(7, "arg_attr"),
    Bytes(8, "resource_arg_unique_id"),
};
inline constexpr std::array kLibrary = {Message(1, "function", kFunction), Bytes(2, "gradient"),
                                        Bytes(3, "registered_gradients")};
inline constexpr std::array kVersions = {Varint(1, "producer").Telling(), Varint(2, "min_consumer"),
                                         Numbers(3, "bad_consumers")};
inline constexpr std::array kGraph = {
    Message(1, "node", kNode),         Message(2, "library", kLibrary), Varint(3, "version"),
    Message(4, "versions", kVersions), Bytes(5, "debug_info"),
};

inline constexpr std::array kMetaInfo = {
    Text(1, "meta_graph_version"),
    Bytes(2, "stripped_op_list"),
    Bytes(3, "any_info"),
    Text(4, "tags").Telling(),
    Text(5, "tensorflow_version").Telling(),
    Text(6, "tensorflow_git_version"),
    Varint(7, "stripped_default_attrs"),
    Bytes(8, "function_aliases"),
};
inline constexpr std::array kSaver = {
    Text(1, "filename_tensor_name"),
    Text(2, "save_tensor_name"),
    Text(3, "restore_op_name"),
    Varint(4, "max_to_keep"),
    Varint(5, "sharded"),
    Fixed32(6, "keep_checkpoint_every_n_hours"),
    Varint(7, "version"),
};
inline constexpr std::array kSignatureEntry = {Text(1, "key").Required(),
                                               Bytes(2, "value").Telling()};
inline constexpr std::array kMetaGraph = {
    Message(1, "meta_info_def", kMetaInfo),
    Message(2, "graph_def", kGraph),
    Message(3, "saver_def", kSaver),
    Message(4, "collection_def", kAnyEntry),
    Message(5, "signature_def", kSignatureEntry),
    Bytes(6, "asset_file_def"),
    Bytes(7, "object_graph_def"),
};
inline constexpr std::array kSavedModel = {Varint(1, "saved_model_schema_version"),
                                           Message(2, "meta_graphs", kMetaGraph)};

inline constexpr std::array kFingerprint = {
    Varint(1, "saved_model_checksum").Required(),
    Varint(2, "graph_def_program_hash").Required(),
    Varint(3, "signature_def_hash"),
    Varint(4, "saved_object_graph_hash"),
    Varint(5, "checkpoint_hash"),
    Message(6, "version", kVersions).Required(),
    Text(7, "uuid"),
};

}  // namespace tensorproto::outline
