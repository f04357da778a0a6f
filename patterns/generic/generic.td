// The rules that suit every target.
#ifndef GENERIC_TD
#define GENERIC_TD

include "dagsel.td"
include "generic/common.td"
include "generic/operations.td"

// Type legalization.
include "generic/expand/boolean.td"
include "generic/expand/narrow.td"
include "generic/expand/pairs.td"
include "generic/expand/half.td"

// Operation legalization.
include "generic/expand/integer.td"
include "generic/expand/bits.td"
include "generic/expand/division.td"
include "generic/expand/compare.td"
include "generic/expand/convert.td"
include "generic/expand/float.td"
include "generic/expand/exact-float.td"
include "generic/expand/transcendental.td"
include "generic/expand/memory.td"

include "generic/combine/arithmetic.td"
include "generic/combine/division.td"
include "generic/combine/logic.td"
include "generic/combine/shifts.td"
include "generic/combine/compare.td"
include "generic/combine/select.td"
include "generic/combine/convert.td"
include "generic/combine/float.td"

#endif
