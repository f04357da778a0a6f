def A { string S = "open; }

def A { string S = "bad \q escape"; }

def A { code C = [{ open; }

def A; /* outer /* inner */

def A { int X = 18446744073709551616; }

def A { int X = -9223372036854775809; }

def A { int X = 0x10000000000000000; }

def A { int X = 1.5; }

def A { int X = @; }

def É;

def A { int class = 1; }

def A { dag D = (? $1); }

def A { int X = !plus(1, 2); }

def A { int X = !listconcta([1], [2]); }

def 4x4;
