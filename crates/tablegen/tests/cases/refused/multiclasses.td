multiclass Forms { def a; } defm X : Froms;

multiclass M { def a; } multiclass M { def b; }

multiclass M {}

multiclass M;

multiclass M { class C; }

multiclass M { multiclass N { def a; } }

class C; multiclass M { defset list<C> S = {} }

multiclass M { deftype T = int; }

multiclass M { def a; } def X : M;

class C; defm X : C;

class C; multiclass M { def a; } multiclass N { def b; } defm X : M, C, N;

multiclass M<int n> { def a; } defm X : M;

multiclass M { def a; } defm X : M; defm X : M;

multiclass M { def a; def b { dag D = (a); } }

multiclass M<int n> { foreach i = 0...n in def a # i; }

multiclass Inner<int n> { def a { bit B = n; } }
multiclass Outer<int n> { defm b : Inner<n>; }
defm X : Outer<2>;
