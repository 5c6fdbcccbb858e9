// Included before the one file of protobuf that prints. Its log is switched off in any case, and
// printf would add 3 kB to the download of each module.
#pragma once

#include <cstdio>

#define fprintf(...) 0
#define fflush(...) 0
#define snprintf(buffer, ...) ((buffer)[0] = 0)
