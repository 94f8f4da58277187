int grade(int score) { return score >= 90; }
int unused(void) { return 0; }
