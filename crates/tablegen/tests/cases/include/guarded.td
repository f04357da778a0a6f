#ifndef GUARDED_TD
#define GUARDED_TD
include "guarded.td"
class Guarded;
#endif
