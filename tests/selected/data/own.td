// A 32-bit target with no calling convention, and the passes that C needs.
include "../../generic/minimal.td"

foreach pass = ["split-arguments", "split-results", "scalarize", "promote-widths", "split-phis"] in
  def : Pass<pass>;
