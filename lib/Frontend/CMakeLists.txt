gbt_add_library(Frontend
  SOURCES
    Lexer.cpp
  USES gbtModel gbt::Clang)
