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

add_codec(libjpeg FAST jdcolor jdhuff jdphuff jdsample jidctint
  SMALL jaricom jcomapi jdapimin jdapistd jdarith jdcoefct jddctmgr jdinput jdmainct jdmarker
    jdmaster jdpostct jerror jmemmgr jmemnobs jutils)
target_compile_definitions(libjpeg PRIVATE NO_GETENV NO_PUTENV)
if(EMSCRIPTEN)
  set(kernels jdcolor jdsample jidctint)
  list(TRANSFORM kernels REPLACE ".+" "${LIBJPEG_SOURCE_DIR}/simd/arm/\\0-neon.c")
  target_sources(libjpeg PRIVATE ${kernels} cmake/config/jsimd_wasm.c)
  target_compile_definitions(libjpeg PRIVATE WITH_SIMD)
  set_source_files_properties(${kernels} PROPERTIES COMPILE_OPTIONS "-O3;-mfpu=neon")
else()
  target_sources(libjpeg PRIVATE "${LIBJPEG_SOURCE_DIR}/jsimd_none.c")
endif()
