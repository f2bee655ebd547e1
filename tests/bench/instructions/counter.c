/* A plugin of qemu-user that counts the instructions which a program executes, in the first eight
 * bytes of the file $TEXEL_COUNTER. For one thread. No package has qemu's header, so the little
 * that is needed of it is declared here, and the build defines the version of that interface. */
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

struct qemu_plugin_tb;
size_t qemu_plugin_tb_n_insns(const struct qemu_plugin_tb *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
                                           void (*call)(uint64_t, struct qemu_plugin_tb *));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_plugin_tb *block,
                                          void (*call)(unsigned, void *), int flags, void *data);

int qemu_plugin_version = PLUGIN_VERSION;

static uint64_t *counter;

static void count_block(unsigned processor, void *n_instructions) {
  *counter += (uintptr_t)n_instructions;
}

static void watch_block(uint64_t plugin, struct qemu_plugin_tb *block) {
  qemu_plugin_register_vcpu_tb_exec_cb(block, count_block, 0,
                                       (void *)qemu_plugin_tb_n_insns(block));
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv) {
  const char *path = getenv("TEXEL_COUNTER");
  int file = path ? open(path, O_RDWR) : -1;
  counter = mmap(NULL, sizeof *counter, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (counter == MAP_FAILED)
    return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, watch_block);
  return 0;
}
