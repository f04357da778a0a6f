// Every operation that the passes leave to rules, in lists for `Covers`.
#ifndef GENERIC_PROMISES_TD
#define GENERIC_PROMISES_TD

defvar Integers = [i1, i8, i16, i32, i64];

// Operations that exist at every scalar type.
defvar ValueOperations = [imm, select, freeze, bitconvert];

// `bswap` is not in this list, because it does not exist at `i1` or `i8`.
defvar IntegerOperations = [
  add, sub, mul, mulhs, mulhu, sdiv, udiv, srem, urem, abs, smin, smax, umin, umax,
  and, or, xor, shl, srl, sra, rotl, rotr, fshl, fshr,
  ctpop, ctlz, cttz, ctlz_zero_undef, cttz_zero_undef, bitreverse,
  saddsat, uaddsat, ssubsat, usubsat, sshlsat, ushlsat, saddo, uaddo, ssubo, usubo, smulo, umulo,
  seteq, setne, setlt, setle, setgt, setge, setult, setule, setugt, setuge,
  trunc, zext, sext, anyext, build_pair, low_half, high_half,
];

defvar FloatOperations = [
  fadd, fsub, fmul, fdiv, frem, fma, fmuladd, fsqrt, fldexp, fneg, fabs, fcopysign, fcanonicalize,
  fminnum, fmaxnum, fminimum, fmaximum, ffloor, fceil, ftrunc, fround, froundeven,
  setoeq, setone, setolt, setole, setogt, setoge, seto, setuo, setueq, setune, setult, setule, setugt, setuge,
  PatFrag<(ops $x), (is_fpclass $x, imm:$classes)>,
];

defvar FloatResizes     = [fpround, fpextend];
defvar FloatConversions = [fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat, sint_to_fp, uint_to_fp];

defvar Transcendentals = [fsin, fcos, fexp, fexp2, fexp10, flog, flog2, flog10, fpow];

// An `extractelt` of each element. The passes leave only constant indices.
class LaneAccess<Types vector, int lanes> {
  list<dag> Terms = !foreach(lane, !range(lanes), (extractelt vector:$vector, lane));
}

defvar IntegerAtomics = [
  atomic_swap, atomic_cmp_swap, atomic_load_add, atomic_load_sub, atomic_load_and, atomic_load_or, atomic_load_xor,
  atomic_load_nand, atomic_load_min, atomic_load_max, atomic_load_umin, atomic_load_umax,
  atomic_load_uinc_wrap, atomic_load_udec_wrap,
];
defvar FloatAtomics = [atomic_swap, atomic_load_fadd, atomic_load_fsub, atomic_load_fmin, atomic_load_fmax];

defvar WorkItemQueries = [local_id, group_id, local_size, global_size, num_groups, global_offset];

class InEachDimension<SDNode query, ValueType type> {
  list<dag> Terms = !foreach(dimension, !range(3), (type (query dimension)));
}

// Each operation with these qualifiers.
class Each<list<SDPatternOperator> operations, list<Qualifier> qualifiers> {
  list<SDPatternOperator> All = !foreach(op, operations, With<op, qualifiers>);
}

// Promises volatile accesses too, and atomic ones unless `spaces` includes `not_atomic`.
class CoversAccesses<list<SDPatternOperator> accesses, list<Qualifier> spaces, list<Types> types>
    : Covers<Each<accesses, !listconcat(spaces, [maybe_volatile]<Qualifier>)>.All, types>;

#endif
