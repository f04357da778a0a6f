class Inner;
