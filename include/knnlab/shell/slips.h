#include "knnlab/shell/hints.h"
#define slip_hint_value hint_value
#define slip_hint_quotes hint_quotes
