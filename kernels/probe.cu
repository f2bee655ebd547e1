extern "C" __global__ void tx_probe(int job) {}
