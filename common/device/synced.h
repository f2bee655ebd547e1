/* Synced memory: one frame with a host side and a device side, each made on first use, and a head
 * that says which is current. docs/memory.md has the rules.
 *
 * It is thread-safe, and orders all work on the frame: whatever is queued through it is waited for
 * by every later access that could collide with it, on any stream. As with any memory, a writer
 * must be the only user. On the CPU device both sides are the host's. */
#pragma once

#include "common/device/device.h"

typedef struct TxSynced TxSynced;

typedef enum TxHead {
  TX_HEAD_UNINITIALIZED,
  TX_HEAD_AT_HOST,
  TX_HEAD_AT_DEVICE,
  TX_HEAD_SYNCED,
} TxHead;

typedef enum TxAccess {
  TX_ACCESS_READ,
  TX_ACCESS_MODIFY,    /* as a read, and then this side is the head */
  TX_ACCESS_OVERWRITE, /* every pixel will be written: nothing is copied or zeroed first */
} TxAccess;

/* Told of each upload and download as it is queued, with the memory locked. */
typedef void (*TxCopyObserver)(void *data, TxCopyKind kind, size_t bytes);

/* `layout` is the host side's. Allocates no frame memory yet. `observer` may be NULL. */
TxSynced *tx_synced_new(TxDevice *device, const TxFrameLayout *layout, TxCopyObserver observer,
                        void *observer_data);

/* Waits for the work that is queued on the frame. */
void tx_synced_free(TxSynced *synced);

TxDevice *tx_synced_device(const TxSynced *synced);
const TxFrameLayout *tx_synced_layout(const TxSynced *synced);
TxHead tx_synced_head(TxSynced *synced);

/* The host side, ready to use, or NULL on failure. Padding starts as zero, and copies skip it. */
uint8_t *tx_synced_host(TxSynced *synced, TxAccess access, GError **error);

/* The device side, for the work that is given to `stream` until tx_synced_end(), which must follow
 * a success. Neither call blocks. */
gboolean tx_synced_begin(TxSynced *synced, TxStream *stream, TxAccess access,
                         TxPlane planes[TX_MAX_PLANES], GError **error);
gboolean tx_synced_end(TxSynced *synced, TxStream *stream, GError **error);

/* From now on equal handles are not taken for the same stream. An application may destroy a stream
 * and get its handle again, or use CUDA's per-thread stream. */
void tx_synced_expect_foreign_streams(TxSynced *synced);

/* If both sides are current, only the host's is from now on. */
void tx_synced_distrust_device(TxSynced *synced);

/* Starts the upload, or the download, on `stream` if the other side is the head. Does not block. */
gboolean tx_synced_push(TxSynced *synced, TxStream *stream, GError **error);
gboolean tx_synced_pull(TxSynced *synced, TxStream *stream, GError **error);

/* Replaces a side with the caller's memory, which becomes the head. `release(owner)`, if not NULL,
 * is called when no work uses that memory any more. A block on the host has the memory's layout;
 * planes on the device may have any address and pitch. If work on a stream is still writing them,
 * follow this with tx_synced_begin() and tx_synced_end() on that stream. */
void tx_synced_borrow_host(TxSynced *synced, uint8_t *block, void *owner, GDestroyNotify release);

/* Not for the CPU device, which has no second side. */
void tx_synced_borrow_device(TxSynced *synced, const TxPlane planes[TX_MAX_PLANES], void *owner,
                             GDestroyNotify release);

/* The bytes that all synced memory in the process holds. */
typedef struct TxSyncedUsage {
  size_t device;
  size_t pinned;
} TxSyncedUsage;

TxSyncedUsage tx_synced_usage(void);
