// Conversions between integers and floats.

class FromInt<dag meaning> : Alu<1, Source, f32, meaning>;
class ToInt<dag meaning>   : Alu<1, NegAbsSource, i32, meaning>;

foreach encoding = Renumbered in
  let Requires = encoding.Requires, Unless = encoding.Unless in {
    def INT_TO_FLT  # encoding.Suffix : FromInt<(sint_to_fp $a)>;
    def UINT_TO_FLT # encoding.Suffix : FromInt<(uint_to_fp $a)>;
  }

let Unless = [FeatureEvergreen] in {
  def FLT_TO_INT_r600  : ToInt<(fp_to_sint_sat $a)>;
  def FLT_TO_UINT_r600 : ToInt<(fp_to_uint_sat $a)>;
}

// How Evergreen rounds depends on the slot that llc picks, so these are only ever given integers.
let Requires = [FeatureEvergreen] in {
  def FLT_TO_INT_eg  : ToInt<(fp_to_sint_sat (froundeven $a))>;
  def FLT_TO_UINT_eg : ToInt<(fp_to_uint_sat (froundeven $a))>;

  def FLT32_TO_FLT16 : ToInt<(zext (i16 (bitconvert (f16 (fpround $a)))))>;
  def FLT16_TO_FLT32 : FromInt<(fpextend (f16 (bitconvert (i16 (trunc $a)))))>;
}

foreach instruction = [INT_TO_FLT_r600, INT_TO_FLT_eg] in
  def : Pat<(f32 (sint_to_fp i32:$x)), (instruction $x)>;
foreach instruction = [UINT_TO_FLT_r600, UINT_TO_FLT_eg] in
  def : Pat<(f32 (uint_to_fp i32:$x)), (instruction $x)>;

def : Pat<(i32 (fp_to_sint f32:$x)), (FLT_TO_INT_r600 $x)>;
def : Pat<(i32 (fp_to_uint f32:$x)), (FLT_TO_UINT_r600 $x)>;
def : Pat<(i32 (fp_to_sint f32:$x)), (FLT_TO_INT_eg (TRUNC $x))>;
def : Pat<(i32 (fp_to_uint f32:$x)), (FLT_TO_UINT_eg (TRUNC $x))>;

defm : Unary<fp_to_fp16, f32, [FLT32_TO_FLT16]>;
defm : Unary<fp16_to_fp, i32, [FLT16_TO_FLT32]>;

def whole : PatFrags<(ops $x), [(ftrunc $x), (ffloor $x), (fceil $x), (froundeven $x)]>;

def : Pat<(i32 (fp_to_sint (whole:$whole f32:$_x))), (FLT_TO_INT_eg $whole)>;
def : Pat<(i32 (fp_to_uint (whole:$whole f32:$_x))), (FLT_TO_UINT_eg $whole)>;
