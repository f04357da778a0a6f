include "names.td"
include "generic/common.td"
