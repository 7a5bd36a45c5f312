#include "limber.h"

LimberStatus set(LimberInstance *instance, HANDLE handle) {
    return limber_set_float(instance, handle, 1);
}
