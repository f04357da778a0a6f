// The generations. Instructions come and go between them, so most have a feature of their own.

def HasSimd8  : Feature<"simd8">;
def HasSimd16 : Feature<"simd16">;
def HasSimd32 : Feature<"simd32">;
def HasWideRegisters : Feature<"grf64">; // 64 bytes rather than 32

// vISA, `goto`, 64-bit addresses and the `not` modifier.
def Gen8 : Feature<"gen8">;

def HasDouble      : Feature<"fp64">;
def HasExactMath   : Feature<"exact-math">;  // correctly rounded division and square root
def HasLong        : Feature<"int64">;       // 64-bit moves, sums and shifts, and 32x32 to 64 bits
def HasLongLogic   : Feature<"int64-logic">; // 64-bit logic, comparisons and selects
def HasFullProduct : Feature<"mul32">;       // 32x32 bits without the accumulator
def HasDivide      : Feature<"divide">;      // of integers
def HasPow         : Feature<"pow">;         // and the division of floats
def HasLrp         : Feature<"lrp">;
def HasRotate      : Feature<"rotate">;
def HasIntegerMad  : Feature<"integer-mad">;
def HasDp4a        : Feature<"dp4a">;
def HasTernary     : Feature<"ternary">;     // `add3` and `bfn`
def HasDpas        : Feature<"dpas">;
def HasSampler     : Feature<"sampler">;
def HasVme         : Feature<"vme">;         // motion estimation
def HasLsc         : Feature<"lsc">;         // the load/store cache and its messages

defvar AllWidths  = [HasSimd8, HasSimd16, HasSimd32];
defvar UntilGen12 = [HasDivide, HasSampler, HasVme];
defvar SinceGen11 = [Gen8, HasRotate, HasIntegerMad];
defvar SinceXeHP  = !listconcat(SinceGen11, [HasDp4a, HasTernary, HasDpas, HasLsc]);

foreach name = ["ivb", "hsw"] in
  def : Processor<name, !listconcat([HasSimd8, HasSimd16, HasDouble, HasLrp, HasPow], UntilGen12)>;
foreach name = ["bdw", "skl"] in
  def : Processor<name, !listconcat(AllWidths, UntilGen12, [Gen8, HasDouble, HasExactMath, HasLong, HasLongLogic,
                                                            HasFullProduct, HasLrp, HasPow])>;
def : Processor<"icllp", !listconcat(AllWidths, SinceGen11, UntilGen12, [HasPow])>;
def : Processor<"tgllp", !listconcat(AllWidths, SinceGen11, UntilGen12, [HasDp4a])>;
def : Processor<"dg2",   !listconcat(AllWidths, SinceXeHP, [HasSampler])>;
def : Processor<"pvc",   !listconcat([HasSimd16, HasSimd32, HasWideRegisters, HasDouble, HasExactMath, HasLong],
                                     SinceXeHP)>;
