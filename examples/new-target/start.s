.globl _start
_start:
  call main
  li a7, 93  # exit
  ecall
