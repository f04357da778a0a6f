include "nested/inner.td"
def Outer : Inner;
