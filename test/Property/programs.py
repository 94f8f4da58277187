"""Every counter and metric of random programs, against an interpreter.

Any call may throw, or in C leave by longjmp. This writes the source.

DEFINE: %{flags} = --run '=1 12' --option exclude=driver.h -I%S/Inputs \
DEFINE:     -Wno-implicit-fallthrough

RUN: %python %s 1 c++ > one.cpp
RUN: %measure one.cpp %{flags}
RUN: %python %s 2 c++ > two.cpp
RUN: %measure two.cpp %{flags} -O1 --option mode=atomic
RUN: %python %s 3 c++ > three.cpp
RUN: %measure three.cpp %{flags} --option mode=hit --only-totals
RUN: %python %s 4 c > four.c
RUN: %measure four.c %{flags}
"""

import sys

from oracle.interpreter import Interpreter
from oracle.printer import source
from oracle.programs import Generator

functions = Generator(int(sys.argv[1]), sys.argv[2] == "c++").program(30)
Interpreter(seed=1).drive(functions, calls=12)
print(source(functions))
