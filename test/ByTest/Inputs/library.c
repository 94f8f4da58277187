/* What the tests of this folder call, to show which of them ran what. */
#ifdef __cplusplus
extern "C" {
#endif
int first(void) { return 1; }
int second(void) { return 2; }
int third(void) { return 3; }
int between(void) { return 0; }
#ifdef __cplusplus
}
#endif
