void transfer_row(const double* row, std::size_t stride, double* source_sums,
                  double* target_sums) {
  for (std::size_t offset = 0; offset < stride; offset += kLanes) {
    const Vec values = load(row + offset);
    store(source_sums + offset, load(source_sums + offset) - values);
    store(target_sums + offset, load(target_sums + offset) + values);
  }
}
