// Makevars puts this first in every translation unit. A fused multiply-add rounds once
// where R rounds twice, which changes distances in the last bit and so breaks ties
// differently. R CMD check rejects the equivalent compiler flag.
#pragma once

#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif
