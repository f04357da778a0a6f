defvar x = !cast(1);

class C; def first : C; def A { C X = !cast<C>("frist"); }

class C; def plain; def A { C X = !cast<C>("plain"); }

def A { int X = !cast<int>("1"); }

def A { bits<2> X = !cast<bits<2>>(4); }

defvar x = !isa<Missing>(1);

class C; defvar x = !exists<C>(1);

defvar x = !initialized();

defvar x = !instances();

class C; defvar x = !instances<C>(1);

class C; defvar x = !instances<C>("(");
