#define ON
#ifdef ON
def Taken;
#else
def Skipped;
#endif
#ifndef ON
def Skipped;
#else // a comment
def AlsoTaken;
#endif /* another */

#ifdef OFF
  this is not " TableGen [{
  #define INNER
  #ifndef OFF
  def Skipped;
  #else
  def Skipped;
  #endif
#endif
#ifndef INNER
def Taken;
#endif

/* A comment may come first. */ #define ON
def Inside {
  #ifdef ON
  int X = 1;
  #endif
}

// Only the five directives are not pastes.
def A
#defined;

#ifdef OFF
/*
#endif
*/
#endif
def A;

def Code { code C = [{
#ifdef NOT_A_DIRECTIVE
}]; }

include "guarded.td"
include "guarded.td"
def A : Guarded;

include "outer.td"

def A { include "field.td" }
