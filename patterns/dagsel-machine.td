// The prelude, with the classes that describe a whole machine: register banks, memories, calling
// conventions and text formats. docs/machine.md explains them.
#ifndef DAGSEL_MACHINE_TD
#define DAGSEL_MACHINE_TD

include "dagsel.td"

// The base of each record that these files give a meaning. A pattern file that does not include
// them may use the same class names for anything else.
class MachineProperty : Conditional;

include "prelude/registers.td"
include "prelude/memory.td"
include "prelude/calls.td"
include "prelude/syntax.td"

#endif
