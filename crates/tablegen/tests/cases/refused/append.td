def A { int X = 1; let append X = 2; }

class Base { bits<4> X; }
let prepend X = 1 in def A : Base;

def A { bits<4> X; let append X{1...0} = 1; }

def A { list<int> X = [1]; let append X = ["a"]; }

class Base { string X = "a"; }
let append X = [1] in def A : Base;

def A { list<int> X = [1]; let append X = ?; }

def a; def b;
def A { dag X = (a 1); let append X = (b 2); }

def A { list<int> X = [1]; let append X = X; }

def A { let append X = [1]; }

def A { list<int> X = [1]; let append X; }

def A { list<int> X = [1]; let extend X = [2]; }
