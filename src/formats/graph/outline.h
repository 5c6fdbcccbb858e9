// How a GraphDef, a MetaGraphDef, a SavedModel and its fingerprint are recognised.
#pragma once

#include "listing/outline.h"
#include "tensorflow/fingerprint.pb.h"
#include "tensorflow/graph.pb.h"

namespace tensorproto::outline {

namespace tf = tensorflow;

inline constexpr std::array kNode = {
    Text(tf::NodeDef::kNameFieldNumber).Required(),
    Text(tf::NodeDef::kOpFieldNumber).Telling(),
    Text(tf::NodeDef::kInputFieldNumber),
    Text(tf::NodeDef::kDeviceFieldNumber),
    Message(tf::NodeDef::kAttrFieldNumber, kAnyEntry),
    Bytes(tf::NodeDef::kExperimentalDebugInfoFieldNumber),
    Bytes(tf::NodeDef::kExperimentalTypeFieldNumber),
};
inline constexpr std::array kFunction = {
    Bytes(tf::FunctionDef::kSignatureFieldNumber),
    Message(tf::FunctionDef::kNodeDefFieldNumber, kNode),
    Message(tf::FunctionDef::kRetFieldNumber, kAnyEntry),
    Message(tf::FunctionDef::kAttrFieldNumber, kAnyEntry),
    Message(tf::FunctionDef::kControlRetFieldNumber, kAnyEntry),
    Bytes(tf::FunctionDef::kArgAttrFieldNumber),
    Bytes(tf::FunctionDef::kResourceArgUniqueIdFieldNumber),
};
inline constexpr std::array kLibrary = {
    Message(tf::FunctionDefLibrary::kFunctionFieldNumber, kFunction),
    Bytes(tf::FunctionDefLibrary::kGradientFieldNumber),
    Bytes(tf::FunctionDefLibrary::kRegisteredGradientsFieldNumber)};
inline constexpr std::array kVersions = {Varint(tf::VersionDef::kProducerFieldNumber).Telling(),
                                         Varint(tf::VersionDef::kMinConsumerFieldNumber),
                                         Numbers(tf::VersionDef::kBadConsumersFieldNumber)};
inline constexpr std::array kGraph = {
    Message(tf::GraphDef::kNodeFieldNumber, kNode),
    Message(tf::GraphDef::kLibraryFieldNumber, kLibrary),
    Varint(tf::GraphDef::kVersionFieldNumber),
    Message(tf::GraphDef::kVersionsFieldNumber, kVersions),
    Bytes(tf::GraphDef::kDebugInfoFieldNumber),
};

inline constexpr std::array kMetaInfo = {
    Text(tf::MetaGraphDef::MetaInfoDef::kMetaGraphVersionFieldNumber),
    Bytes(tf::MetaGraphDef::MetaInfoDef::kStrippedOpListFieldNumber),
    Bytes(tf::MetaGraphDef::MetaInfoDef::kAnyInfoFieldNumber),
    Text(tf::MetaGraphDef::MetaInfoDef::kTagsFieldNumber).Telling(),
    Text(tf::MetaGraphDef::MetaInfoDef::kTensorflowVersionFieldNumber).Telling(),
    Text(tf::MetaGraphDef::MetaInfoDef::kTensorflowGitVersionFieldNumber),
    Varint(tf::MetaGraphDef::MetaInfoDef::kStrippedDefaultAttrsFieldNumber),
    Bytes(tf::MetaGraphDef::MetaInfoDef::kFunctionAliasesFieldNumber),
};
inline constexpr std::array kSaver = {
    Text(tf::SaverDef::kFilenameTensorNameFieldNumber),
    Text(tf::SaverDef::kSaveTensorNameFieldNumber),
    Text(tf::SaverDef::kRestoreOpNameFieldNumber),
    Varint(tf::SaverDef::kMaxToKeepFieldNumber),
    Varint(tf::SaverDef::kShardedFieldNumber),
    Fixed32(tf::SaverDef::kKeepCheckpointEveryNHoursFieldNumber),
    Varint(tf::SaverDef::kVersionFieldNumber),
};
inline constexpr std::array kSignatureEntry = {Text(kMapKey).Required(),
                                               Bytes(kMapValue).Telling()};
inline constexpr std::array kMetaGraph = {
    Message(tf::MetaGraphDef::kMetaInfoDefFieldNumber, kMetaInfo),
    Message(tf::MetaGraphDef::kGraphDefFieldNumber, kGraph),
    Message(tf::MetaGraphDef::kSaverDefFieldNumber, kSaver),
    Message(tf::MetaGraphDef::kCollectionDefFieldNumber, kAnyEntry),
    Message(tf::MetaGraphDef::kSignatureDefFieldNumber, kSignatureEntry),
    Bytes(tf::MetaGraphDef::kAssetFileDefFieldNumber),
    Bytes(tf::MetaGraphDef::kObjectGraphDefFieldNumber),
};
inline constexpr std::array kSavedModel = {
    Varint(tf::SavedModel::kSavedModelSchemaVersionFieldNumber),
    Message(tf::SavedModel::kMetaGraphsFieldNumber, kMetaGraph)};

inline constexpr std::array kFingerprint = {
    Varint(tf::FingerprintDef::kSavedModelChecksumFieldNumber).Required(),
    Varint(tf::FingerprintDef::kGraphDefProgramHashFieldNumber).Required(),
    Varint(tf::FingerprintDef::kSignatureDefHashFieldNumber),
    Varint(tf::FingerprintDef::kSavedObjectGraphHashFieldNumber),
    Varint(tf::FingerprintDef::kCheckpointHashFieldNumber),
    Message(tf::FingerprintDef::kVersionFieldNumber, kVersions).Required(),
    Text(tf::FingerprintDef::kUuidFieldNumber),
};

}  // namespace tensorproto::outline
