#ifndef LIMITS_OF_H
#define LIMITS_OF_H
#ifndef LIMIT
#define LIMIT 300
#endif
typedef unsigned char level;
int clamp(int value);
int judge(level l);
int rate(int value);
int halve(int n);
#endif
