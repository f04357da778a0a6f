int Spliced = 1;
