let X = 1 in def A;

class C { int X; } let X = "s" in def A : C;

class C { int X; } let X<0> = 1 in def A : C;

foreach i = "s" in def A;

foreach i = [1, 2] in def A;

foreach i = -1...1 in def A # i;

foreach i = [1] in class C;

foreach i = [1] in def A # i; def B { int X = i; }

multiclass M<list<int> l> { foreach i = l in def a # i; } defm X : M<?>;

if "s" then def A;

if ? then def A;

if 1 then class C;

if 1 then { defvar x = 1; } def A { int X = x; }

if 0 then def A : Missing;

defvar x = 1; defvar x = 2;

def x; defvar x = 1;

def A { int x; defvar x = 1; }

def A { defvar x = 1; defvar x = 2; }

defvar x = [];

defset int S = {}

class C; defset list<C> S = { def A; }

class C; def S; defset list<C> S = {}

class C; defset list<C> S = { def A : C { list<C> L = S; } }

deftype T = int; deftype T = bit;

class T; deftype T = int;

deftype T = int; class T;

class C; deftype T = C;

deftype T = Missing;

assert !eq(1, 2), "one is not " # 2;

assert "s", "not a number";

class C<int n> { assert !lt(n, 4), n # " is too large"; }
def A : C<4>;
def B : C<5>;

class C<int n> { assert n, "zero"; } defvar c = C<0>;

multiclass M<int n> { assert n, NAME # " is zero"; } defm X : M<0>;

foreach i = [1, 0] in assert i, "in a loop";

dump missing;

dump 1;

dump !cast<string>([1]) # "unresolved";
