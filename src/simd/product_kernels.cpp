#include "simd/product_kernels.h"

#define STEADY_KERNELS "simd/product_kernels.inc"
#include "simd/each_level.h"

namespace steady::simd {

void pack_rows(const PackSource& source, double* panels) {
  STEADY_DISPATCH(pack_rows)(source, panels);
}

void pack_columns(const PackSource& source, double* panels) {
  STEADY_DISPATCH(pack_columns)(source, panels);
}

void multiply_panels(const PanelProduct& product) {
  if (product.is_reproducible) return STEADY_DISPATCH(multiply_panels<false>)(product);
  STEADY_DISPATCH(multiply_panels<true>)(product);
}

}  // namespace steady::simd
