def Broken : Missing;
