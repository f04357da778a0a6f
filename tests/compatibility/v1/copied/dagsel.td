// The prelude: the classes that dagsel reads, and its generic types and operations.
#ifndef DAGSEL_TD
#define DAGSEL_TD

include "prelude/terms.td"
include "prelude/types.td"
include "prelude/operations.td"
include "prelude/target.td"
include "prelude/rules.td"

#endif
