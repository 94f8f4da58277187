int main(int argc, char **argv) {
  if ((argc & 1) == 2)
    return !argv;
  return 0;
}
