int grade(int score, int bonus);

int main(int argc, char **argv) {
  grade(95, 0);
  grade(85, 0);
  return 0;
}
