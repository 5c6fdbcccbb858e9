# The reader of TFLite models, over FlatBuffers' headers and the classes generated from our schema.
set(FLATBUFFERS_SOURCE_DIR "$ENV{FLATBUFFERS_SOURCE_DIR}" CACHE PATH "The source of FlatBuffers")
set(FLATC "$ENV{FLATC}" CACHE FILEPATH "The flatc of the same version")

set(tflite_schema "${CMAKE_SOURCE_DIR}/src/formats/tflite/model.fbs")
set(tflite_classes "${generated}/tflite/model_generated.h")
add_custom_command(
  OUTPUT "${tflite_classes}"
  COMMAND "${FLATC}" --cpp --scoped-enums --reflect-types --no-warnings -o "${generated}/tflite"
    "${tflite_schema}"
  DEPENDS "${tflite_schema}")

target_sources(tflite PRIVATE "${tflite_classes}")
target_include_directories(tflite SYSTEM PUBLIC "${FLATBUFFERS_SOURCE_DIR}/include")
