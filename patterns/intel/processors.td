// The generations. Later ones drop instructions as well as add them, so most instructions have their own feature.

def HasSimd8  : Feature<"simd8"> { let SimdWidth = 8; }
def HasSimd16 : Feature<"simd16"> { let SimdWidth = 16; }
def HasSimd32 : Feature<"simd32"> { let SimdWidth = 32; }
def HasWideRegisters : Feature<"grf64">; // 64 bytes rather than 32

// vISA, `goto`, 64-bit addresses and the `not` modifier.
def Gen8 : Feature<"gen8">;
// Messages with 64-bit addresses for 16 lanes, and `load_lz`.
def Gen9 : Feature<"gen9", [Gen8]>;
// Local memory and the data cache need separate fences.
def Gen11 : Feature<"gen11", [Gen9]>;
def Gen12 : Feature<"gen12", [Gen11]>;

def FlushesDenormals : Feature<"flush-denormals"> { let FlushesDenormals = true; } // of `f32`

def HasDouble      : Feature<"fp64">;
def HasExactMath   : Feature<"exact-math">;  // correctly rounded division and square root
def HasLong        : Feature<"int64">;       // 64-bit moves, addition and shifts
def HasLongLogic   : Feature<"int64-logic">; // 64-bit logic, comparisons and selects
def HasFullProduct : Feature<"mul32">;       // 32x32 to 32 or 64 bits without the accumulator
def HasDivide      : Feature<"divide">;      // of integers
def HasPow         : Feature<"pow">;         // `pow` and approximate float division
def HasLrp         : Feature<"lrp">;
def HasRotate      : Feature<"rotate">;
def HasIntegerMad  : Feature<"integer-mad">;
def HasDp4a        : Feature<"dp4a">;
def HasTernary     : Feature<"ternary">;     // `add3` and `bfn`
def HasDpas        : Feature<"dpas">;
def HasSampler     : Feature<"sampler">;
def HasSampleLz    : Feature<"sample-lz">;   // a sample message without a level of detail
def HasVme         : Feature<"vme">;         // motion estimation
def HasLsc         : Feature<"lsc">;         // the load/store cache and its messages
def HasTiles       : Feature<"tiles">;       // a device has several tiles, each with its own caches

defvar AllWidths  = [HasSimd8, HasSimd16, HasSimd32];
defvar UntilGen12 = [HasDivide, HasSampler];
defvar SinceGen11 = [Gen11, HasRotate, HasIntegerMad];
defvar SinceXeHP  = !listconcat(SinceGen11, [Gen12, HasDp4a, HasTernary, HasDpas, HasLsc]);
defvar UntilGen9  = !listconcat(UntilGen12, [HasDouble, HasLrp, HasPow, HasVme]);
defvar WithLongs  = !listconcat(AllWidths, UntilGen9, [HasExactMath, HasLong, HasLongLogic, HasFullProduct]);

foreach name = ["ivb", "hsw"] in
  def : Processor<name, !listconcat(UntilGen9, [HasSimd8, HasSimd16, FlushesDenormals])>;
def : Processor<"bdw",   !listconcat(WithLongs, [Gen8])>;
def : Processor<"skl",   !listconcat(WithLongs, [Gen9, HasSampleLz])>;
def : Processor<"icllp", !listconcat(AllWidths, SinceGen11, UntilGen12, [HasPow, HasVme, HasSampleLz])>;
def : Processor<"tgllp", !listconcat(AllWidths, SinceGen11, UntilGen12, [Gen12, HasDp4a, HasSampleLz])>;
def : Processor<"dg2",   !listconcat(AllWidths, SinceXeHP, [HasSampler])>;
def : Processor<"pvc",   !listconcat([HasSimd16, HasSimd32, HasWideRegisters, HasDouble, HasExactMath, HasLong, HasTiles],
                                     SinceXeHP)>;
