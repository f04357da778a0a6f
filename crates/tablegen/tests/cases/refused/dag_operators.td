def a; def b; defvar x = !con((a 1), (b 2));

def a; defvar x = !con((a 1), 2);

def a; defvar x = !dag(a, ?, ?);

def a; defvar x = !dag(a, 1, ["n"]);

def a; defvar x = !dag(a, [1], [2]);

def a; def A { dag D = !dag(a, [1, 2], ["n"]); }

class C; def a; def A { C X = !getdagop<C>((a)); }

def a; defvar x = !getdagop<int>((a));

def A { string S = !getdagopname(1); }

def a; defvar x = !getdagarg((a 1), 0);

def a; def A { int X = !getdagarg<int>((a 1), 1); }

def a; def A { int X = !getdagarg<int>((a 1), "n"); }

def a; def A { string X = !getdagname((a 1), -1); }

def a; defvar x = !getdagname((a 1:$n), "n");

def a; defvar x = !setdagop((a), 1);

def a; defvar x = !setdagopname((a), 1);

def a; def A { dag X = !setdagarg((a), 0, 1); }

def a; def A { dag X = !setdagname((a 1), "n", "m"); }

def a; defvar x = !setdagname((a 1), 0, 1);
