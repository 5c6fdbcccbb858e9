// The hyperparameters that TensorBoard's hparams plugin keeps in a summary's metadata.
#pragma once

#include "core/wire/message_view.h"
#include "tensorboard/hparams.pb.h"
#include "tensorflow/summary.pb.h"

namespace tensorproto::events {

using tensorboard::hparams::HParamsPluginData;
using tensorboard::hparams::HparamValue;

// Visits the content of each plugin_data of a Summary.Value, where it lies.
template <typename Visit>
Status EachPluginContent(MessageView value, const Visit& visit) {
  using Metadata = tensorflow::SummaryMetadata;
  return value.Each(tensorflow::Summary::Value::kMetadataFieldNumber, [&](MessageView metadata) {
    return metadata.Each(Metadata::kPluginDataFieldNumber, [&](MessageView data) {
      return data.Each(Metadata::PluginData::kContentFieldNumber, visit);
    });
  });
}

// Finds where each HparamValue lies, so that a listing's row can point at it.
Status LocateHparams(MessageView value, NamedRanges* hparams);

Status ReadHparam(MessageView stored, HparamValue* hparam);

}  // namespace tensorproto::events
