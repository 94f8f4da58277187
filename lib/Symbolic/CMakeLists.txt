gbt_add_library(Symbolic
  SOURCES
    Abstraction.cpp
    Access.cpp
    Arithmetic.cpp
    Calls.cpp
    Circuits.cpp
    Compute.cpp
    Events.cpp
    Exceptions.cpp
    Folding.cpp
    Gates.cpp
    Globals.cpp
    Guard.cpp
    Instructions.cpp
    Intrinsics.cpp
    Library.cpp
    Machine.cpp
    Mathematics.cpp
    Memory.cpp
    Parts.cpp
    Pointers.cpp
    Prepare.cpp
    Problem.cpp
    Proof.cpp
    Reachability.cpp
    Routine.cpp
    Scheduler.cpp
    Search.cpp
    Solver.cpp
    States.cpp
    Term.cpp
    Text.cpp
    Transitions.cpp
    Z3.cpp
  USES gbtSupport gbt::CaDiCaL gbt::Z3)

gbt_embed(gbtSymbolic runtime.c strings.c)
