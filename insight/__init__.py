import gc
import os

# The encoder takes every core. BLAS threads would only wait for them, and round by their number.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# Start-up and large studies make millions of small objects. At the default of 700, looking them over is slow.
gc.set_threshold(50_000)
