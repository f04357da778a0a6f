#ifdef A

#endif

#else

#ifdef A
#else
#else
#endif

#ifdef
#endif

#define 1A

#define A 1

#ifdef A
#endif A

def A; #define B

#if A
#endif

include "missing.td"

include missing

include "broken.td"

include "unclosed.td"
#endif
