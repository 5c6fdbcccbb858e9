# The decoding halves of libjpeg-turbo, libpng and zlib, and our code over them. Their own builds
# would add encoders, programs and tests, so their files are named here and their settings are in
# config/.

# add_codec(NAME FAST FILE... SMALL FILE...) compiles those C files of tools/libraries.js's NAME.
function(add_codec name)
  cmake_parse_arguments(PARSE_ARGV 1 files "" "" "FAST;SMALL")
  string(TOUPPER "${name}_SOURCE_DIR" variable)
  set(${variable} "$ENV{${variable}}" CACHE PATH "The source of ${name}")
  set(folder "${${variable}}")
  list(TRANSFORM files_FAST REPLACE ".+" "${folder}/\\0.c")
  list(TRANSFORM files_SMALL REPLACE ".+" "${folder}/\\0.c")
  add_library(${name} STATIC ${files_FAST} ${files_SMALL})
  target_include_directories(${name} SYSTEM PUBLIC "${folder}" "${CMAKE_SOURCE_DIR}/cmake/config")
  target_compile_options(${name} PRIVATE -w "-ffile-prefix-map=${folder}=${name}")
  if(EMSCRIPTEN)
    set_source_files_properties(${files_FAST} PROPERTIES COMPILE_OPTIONS -O2)
  else()
    # They let integers overflow on damaged input, by design.
    target_compile_options(${name} PRIVATE -fno-sanitize=undefined)
  endif()
endfunction()

add_codec(zlib FAST adler32 crc32 inffast inflate inftrees SMALL zutil)
target_compile_definitions(zlib PRIVATE DYNAMIC_CRC_TABLE)

add_codec(libpng FAST pngrutil
  SMALL png pngerror pngget pngmem pngread pngrio pngrtran pngset pngtrans)
target_compile_definitions(libpng PRIVATE PNG_ARM_NEON_OPT=0)
target_link_libraries(libpng PUBLIC zlib)

add_codec(libjpeg FAST jdcolor jdphuff jdsample jidctint
  SMALL jaricom jcomapi jdapimin jdapistd jdarith jdcoefct jddctmgr jdinput jdmainct jdmarker
    jdmaster jdpostct jerror jmemmgr jmemnobs jutils)
target_compile_definitions(libjpeg PRIVATE NO_GETENV NO_PUTENV)
if(EMSCRIPTEN)
  set(kernels "${LIBJPEG_SOURCE_DIR}/simd/arm/jdsample-neon.c")
  file(GLOB own_kernels CONFIGURE_DEPENDS src/formats/images/wasm/*.c)
  set_source_files_properties(${own_kernels} PROPERTIES COMPILE_OPTIONS -O3)
  target_sources(libjpeg PRIVATE ${kernels} ${own_kernels})
  target_compile_definitions(libjpeg PRIVATE WITH_SIMD)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O3;-mfpu=neon")
  set_source_files_properties(src/formats/images/wasm/huffman.c "${LIBJPEG_SOURCE_DIR}/jdphuff.c"
    PROPERTIES COMPILE_DEFINITIONS WIDE_BIT_BUFFER)
else()
  target_sources(libjpeg PRIVATE "${LIBJPEG_SOURCE_DIR}/jdhuff.c" "${LIBJPEG_SOURCE_DIR}/jsimd_none.c")
endif()
