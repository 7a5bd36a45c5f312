/* What the tests in C share. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "limber.h"

#define EXPECT(condition)                                                                              \
    do {                                                                                               \
        if (!(condition)) {                                                                            \
            fprintf(stderr, "%s:%d: %s\n(%s)\n", __FILE__, __LINE__, #condition, limber_last_error()); \
            exit(EXIT_FAILURE);                                                                        \
        }                                                                                              \
    } while (0)

#define OK(call) EXPECT((call) == LIMBER_OK)
#define NEAR(a, b) EXPECT(fabs((double)(a) - (double)(b)) < 2e-3)

/* The message must have these words, and begin with the name of the function. */
#define FAILS(call, status, words)                                              \
    do {                                                                        \
        EXPECT((call) == LIMBER_ERROR_##status);                                \
        EXPECT(strstr(limber_last_error(), words));                             \
        EXPECT(strncmp(limber_last_error(), #call, strcspn(#call, "(")) == 0);  \
    } while (0)
