int guard(int a, int b) {
  if (a && b)
    return 1;
  return 0;
}

int main(int argc, char **argv) {
  guard(argv[1][0] == 'T', argv[1][1] == 'T');
  return 0;
}
