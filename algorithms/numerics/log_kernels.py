"""The x·log x that kernels make entropies of. For arrays there is `stats.xlog2x`."""

import numpy as np

from algorithms.core.jit import shared_kernel

MANTISSA_BITS = 52
ROOT_HALF_BITS = int(np.sqrt(0.5).view(np.int64))


@shared_kernel
def xlog2x(x: float) -> float:
    product = x * _log2(x)
    return product if x > 0 else 0.0


@shared_kernel
def _log2(x: float) -> float:
    """Good to 14 digits. A loop of these runs on vector units, which calls of the library's logarithm do not.

    In benchmarks/logarithm.py a term takes 0.8 ns, and 5.5 ns with the library's.
    """
    # x = 2^exponent × mantissa, with the mantissa between √½ and √2.
    bits = np.float64(x).view(np.int64)
    exponent = (bits - ROOT_HALF_BITS) >> MANTISSA_BITS
    mantissa = np.int64(bits - (exponent << MANTISSA_BITS)).view(np.float64)
    # ln(mantissa) = 2r(1 + r²/3 + r⁴/5 + …), in two halves that the processor adds up side by side.
    r = (mantissa - 1) / (mantissa + 1)
    r2 = r * r
    r4 = r2 * r2
    first_terms = 1 + r2 * (1 / 3) + r4 * (1 / 5 + r2 * (1 / 7))
    last_terms = 1 / 9 + r2 * (1 / 11) + r4 * (1 / 13 + r2 * (1 / 15))
    logarithm: float = np.int32(exponent) + 2 / np.log(2) * r * (first_terms + r4 * r4 * last_terms)
    return logarithm
