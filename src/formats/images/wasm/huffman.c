// A faster loop for the usual blocks of a baseline JPEG, in front of libjpeg's Huffman decoder. One
// lookup gives the length of a code together with that of its value, so the next code can be read
// while the value is still being worked out. A marker, a bad code or the end of the file sends the
// blocks to the library's own decoder, whose state this shares by including its source.
#define jinit_huff_decoder InitLibraryDecoder
#include "jdhuff.c"
#undef jinit_huff_decoder

#include <stdbool.h>
#include <stdint.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum {
  kLookupBits = 10,
  kMaxCodeBits = 16,
  // A block has at most 64 codes and values of 31 bits, and each byte may be followed by a zero.
  kMaxBlockBytes = 2 * DCTSIZE2 * 4 + 16,
};

// What a code stands for. A code that is longer than kLookupBits has only zeros here.
typedef struct {
  uint8_t all_bits;  // Of the code and the value that follows it.
  uint8_t code_bits;
  uint8_t value_bits;
  uint8_t zeros;  // The coefficients to pass over. The end of a block passes over all of them.
} Step;

typedef struct {
  Step steps[1 << kLookupBits];
  const d_derived_tbl* codes;
  bool is_ac;
} Table;

// A module decodes one picture at a time.
static Table dc_tables[NUM_HUFF_TBLS];
static Table ac_tables[NUM_HUFF_TBLS];
// jpeg_natural_order, with room for the end of a block, which stores a zero in the last place.
static uint8_t places[2 * DCTSIZE2];

static Step StepOf(int symbol, int code_bits, bool is_ac) {
  const int value_bits = symbol & 15;
  const int zeros = symbol >> 4;
  const bool ends_block = is_ac && value_bits == 0 && zeros != 15;
  return (Step){code_bits + value_bits, code_bits, value_bits, ends_block ? DCTSIZE2 - 1 : zeros};
}

// The library has checked the codes. They count up, so each takes the next places of the table.
static void Fill(Table* table, const d_derived_tbl* codes, bool is_ac) {
  table->codes = codes;
  table->is_ac = is_ac;
  Step* step = table->steps;
  const UINT8* symbol = codes->pub->huffval;
  for (int bits = 1; bits <= kLookupBits; ++bits) {
    for (int code = 0; code < codes->pub->bits[bits]; ++code) {
      const Step found = StepOf(*symbol++, bits, is_ac);
      for (int i = 0; i < 1 << (kLookupBits - bits); ++i) *step++ = found;
    }
  }
  while (step != table->steps + (1 << kLookupBits)) *step++ = (Step){0};
}

static void StartPass(j_decompress_ptr jpeg) {
  start_pass_huff_decoder(jpeg);
  const huff_entropy_decoder* decoder = (huff_entropy_ptr)jpeg->entropy;
  for (int i = 0; i < jpeg->comps_in_scan; ++i) {
    const int dc = jpeg->cur_comp_info[i]->dc_tbl_no;
    const int ac = jpeg->cur_comp_info[i]->ac_tbl_no;
    Fill(&dc_tables[dc], decoder->dc_derived_tbls[dc], false);
    Fill(&ac_tables[ac], decoder->ac_derived_tbls[ac], true);
  }
  for (int i = 0; i < 2 * DCTSIZE2; ++i) places[i] = jpeg_natural_order[MIN(i, DCTSIZE2 - 1)];
}

typedef struct {
  uint64_t bits;  // The next bit is the highest.
  int count;
  const JOCTET* next;
} BitReader;

// Brings the reader to at least 32 bits, or gives false at a marker.
ALWAYS_INLINE bool Refill(BitReader* reader) {
  if (reader->count >= 32) return true;
  uint32_t word;
  memcpy(&word, reader->next, sizeof word);
  // Adding 1 to each byte clears a top bit only if the word has an 0xFF.
  if (((word & ~(word + 0x01010101)) & 0x80808080) == 0) {
    reader->bits |= (uint64_t)__builtin_bswap32(word) << (32 - reader->count);
    reader->count += 32;
    reader->next += sizeof word;
    return true;
  }
  for (; reader->count < 32; reader->count += 8) {
    const uint64_t byte = *reader->next++;
    // An 0xFF of the data is followed by a zero.
    if (byte == 0xFF && *reader->next++ != 0) return false;
    reader->bits |= byte << (56 - reader->count);
  }
  return true;
}

static __attribute__((noinline)) Step LongStep(const Table* table, uint64_t bits) {
  const d_derived_tbl* codes = table->codes;
  for (int size = kLookupBits + 1; size <= kMaxCodeBits; ++size) {
    const JLONG code = (JLONG)(bits >> (64 - size));
    if (code > codes->maxcode[size]) continue;
    return StepOf(codes->pub->huffval[(code + codes->valoffset[size]) & 0xFF], size, table->is_ac);
  }
  return (Step){0};
}

ALWAYS_INLINE bool ReadCoefficient(BitReader* reader, const Table* table, int* zeros, int* value) {
  if (!Refill(reader)) return false;
  Step step = table->steps[reader->bits >> (64 - kLookupBits)];
  if (__builtin_expect(step.all_bits == 0, false)) {
    step = LongStep(table, reader->bits);
    if (step.all_bits == 0) return false;
  }
  const uint32_t rest = (uint32_t)(reader->bits << step.code_bits >> 32);
  // A value whose first bit is 0 is negative, and is stored with its bits inverted.
  const int32_t sign = (int32_t)~rest >> 31;
  const int32_t magnitude = (int32_t)((rest ^ sign) >> 1 >> (31 - step.value_bits));
  *value = (magnitude ^ sign) - sign;
  *zeros = step.zeros;
  reader->bits <<= step.all_bits;
  reader->count -= step.all_bits;
  return true;
}

// After a false, the decoder's state is as it was, and the blocks hold only what the library will
// store there again.
static __attribute__((noinline)) bool ReadBlocks(j_decompress_ptr jpeg, JBLOCKROW* blocks) {
  huff_entropy_decoder* decoder = (huff_entropy_ptr)jpeg->entropy;
  const JOCTET* const end = jpeg->src->next_input_byte + jpeg->src->bytes_in_buffer;
  // The library keeps its bits at the low end.
  const int count = decoder->bitstate.bits_left;
  BitReader reader = {count == 0 ? 0 : decoder->bitstate.get_buffer << (64 - count), count,
                      jpeg->src->next_input_byte};
  savable_state state = decoder->saved;
  for (int i = 0; i < jpeg->blocks_in_MCU; ++i) {
    const int member = jpeg->MCU_membership[i];
    const jpeg_component_info* component = jpeg->cur_comp_info[member];
    const Table* ac = &ac_tables[component->ac_tbl_no];
    JCOEF* block = *blocks[i];
    int zeros;
    int value;
    if (end - reader.next < kMaxBlockBytes) return false;
    if (!ReadCoefficient(&reader, &dc_tables[component->dc_tbl_no], &zeros, &value)) return false;
    block[0] = (JCOEF)(state.last_dc_val[member] += (unsigned)value);
    for (int k = 1; k < DCTSIZE2; ++k) {
      if (!ReadCoefficient(&reader, ac, &zeros, &value)) return false;
      k += zeros;
      block[places[k]] = (JCOEF)value;
    }
  }
  decoder->bitstate.get_buffer = reader.count == 0 ? 0 : reader.bits >> (64 - reader.count);
  decoder->bitstate.bits_left = reader.count;
  decoder->saved = state;
  jpeg->src->next_input_byte = reader.next;
  jpeg->src->bytes_in_buffer = end - reader.next;
  return true;
}

static boolean DecodeMcu(j_decompress_ptr jpeg, JBLOCKROW* blocks) {
  huff_entropy_decoder* decoder = (huff_entropy_ptr)jpeg->entropy;
  const bool is_restart_due = jpeg->restart_interval != 0 && decoder->restarts_to_go == 0;
  const bool is_usual = blocks != NULL && !is_restart_due && jpeg->unread_marker == 0 &&
                        !decoder->pub.insufficient_data;
  if (!is_usual || !ReadBlocks(jpeg, blocks)) return decode_mcu(jpeg, blocks);
  if (jpeg->restart_interval != 0) --decoder->restarts_to_go;
  return TRUE;
}

void jinit_huff_decoder(j_decompress_ptr jpeg) {
  InitLibraryDecoder(jpeg);
  jpeg->entropy->start_pass = StartPass;
  jpeg->entropy->decode_mcu = DecodeMcu;
}
