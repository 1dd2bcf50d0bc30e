//! Entry points for the kernel benchmarks and the fuzz targets. None of this is promised to last.
