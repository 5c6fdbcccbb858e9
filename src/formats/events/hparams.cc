#include "formats/events/hparams.h"

#include "core/wire/message.h"

namespace tensorproto::events {

Status LocateHparams(MessageView value, NamedRanges* hparams) {
  return EachPluginContent(value, [&](MessageView content) {
    return content.Each(HParamsPluginData::kSessionStartInfoFieldNumber, [&](MessageView start) {
      return start.ReadMap(tensorboard::hparams::SessionStartInfo::kHparamsFieldNumber, hparams);
    });
  });
}

Status ReadHparam(MessageView stored, HparamValue* hparam) {
  return ParseMessage(stored.reader(), stored.range(), "hyperparameter", hparam);
}

}  // namespace tensorproto::events
