/* Does nothing. That it starts shows that the GPU can run this build's code. */
extern "C" __global__ void tx_probe(int job) {}
