// CUDA with no GPU behind it: just enough for onnxruntime's provider to load, place nodes and launch kernels.
// Nothing is computed, and whatever is copied back is zero. stand_in.py adds the functions that only succeed.
//
//   STAND_IN_ARCH    the compute capability of both devices, such as 86
//   STAND_IN_TRACE   a file that gets a line for each launch and copy, with its process and device
//   STAND_IN_ERROR   a file; while it holds a CUDA error's number, launches fail with it. 700 is sticky
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEVICES = 2, PROCESSORS = 108, THREADS = 1024, SHARED = 163840, INVALID_DEVICE = 101, ILLEGAL_ADDRESS = 700 };
enum { TO_DEVICE = 1, TO_HOST = 2 };
static const size_t MEMORY = 24UL << 30;

static __thread int device, last_error;
static int sticky_error;

static int arch(void) { return atoi(getenv("STAND_IN_ARCH") ?: "90"); }

static void trace(const char *event, size_t size) {
    FILE *file = fopen(getenv("STAND_IN_TRACE") ?: "", "a");
    if (!file) return;
    fprintf(file, "%d %d %s %zu\n", getpid(), device, event, size);
    fclose(file);
}

static int launch(const char *kind) {
    int error = 0;
    FILE *file = fopen(getenv("STAND_IN_ERROR") ?: "", "r");
    if (file) {
        if (fscanf(file, "%d", &error) != 1) error = 0;
        fclose(file);
    }
    trace(kind, 0);
    if (error == ILLEGAL_ADDRESS) sticky_error = error;
    else if (error) last_error = error;
    return sticky_error ?: error;
}

// Devices

int cudaGetDeviceCount(int *count) { *count = DEVICES; return 0; }
int cudaGetDevice(int *number) { *number = device; return 0; }
int cudaSetDevice(int number) {
    if (number >= DEVICES) return INVALID_DEVICE;
    device = number;
    return 0;
}
int cudaRuntimeGetVersion(int *version) { *version = 13000; return 0; }
int cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }
size_t cudnnGetCudartVersion(void) { return 13000; }
size_t cudnnGetVersion(void) { return 92900; }

// The offsets are those of CUDA 13's structs, which saves needing its headers.
#define AT(type, offset) (*(type *)(fields + (offset)))
int cudaGetDeviceProperties(char *fields) {
    memset(fields, 0, 1008);
    AT(size_t, 288) = MEMORY;                          // totalGlobalMem
    AT(size_t, 296) = 49152;                           // sharedMemPerBlock
    AT(int, 308) = 32;                                 // warpSize
    AT(int, 320) = THREADS;                            // maxThreadsPerBlock
    for (int axis = 0; axis < 3; axis++) {
        AT(int, 324 + 4 * axis) = axis < 2 ? THREADS : 64;  // maxThreadsDim
        AT(int, 336 + 4 * axis) = axis ? 65535 : INT32_MAX; // maxGridSize
    }
    AT(int, 360) = arch() / 10;                        // major
    AT(int, 364) = arch() % 10;                        // minor
    AT(int, 384) = PROCESSORS;                         // multiProcessorCount
    AT(int, 604) = 2 * THREADS;                        // maxThreadsPerMultiProcessor
    AT(size_t, 624) = AT(size_t, 672) = SHARED;        // sharedMemPerMultiprocessor, sharedMemPerBlockOptin
    return 0;
}
int cudaFuncGetAttributes(char *fields) {
    AT(int, 24) = THREADS;               // maxThreadsPerBlock
    AT(int, 32) = AT(int, 36) = arch();  // ptxVersion, binaryVersion
    return 0;
}
int cudaDeviceGetAttribute(int *value, int attribute) {
    switch (attribute) {
    case 1: *value = THREADS; break;
    case 5: *value = INT32_MAX; break;
    case 10: *value = 32; break;
    case 16: *value = PROCESSORS; break;
    case 75: *value = arch() / 10; break;
    case 76: *value = arch() % 10; break;
    default: *value = SHARED;
    }
    return 0;
}
int cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks) { *blocks = 1; return 0; }

// Memory

int cudaMemGetInfo(size_t *unused, size_t *total) { *unused = *total = MEMORY; return 0; }
int cudaMalloc(void **memory, size_t size) { return posix_memalign(memory, 256, size); }
int cudaMallocHost(void **memory, size_t size) { return cudaMalloc(memory, size); }
int cudaHostAlloc(void **memory, size_t size) { return cudaMalloc(memory, size); }
int cudaMemcpy(void *target, const void *source, size_t size, int direction) {
    trace(direction == TO_HOST ? "to-host" : direction == TO_DEVICE ? "to-device" : "on-device", size);
    if (direction == TO_HOST) memset(target, 0, size);
    return sticky_error;
}
int cudaMemcpyAsync(void *target, const void *source, size_t size, int direction) {
    return cudaMemcpy(target, source, size, direction);
}

// Launches and errors

int __cudaLaunchKernel(void) { return launch("kernel"); }
int cudaLaunchKernel(void) { return launch("kernel"); }
int cudaLaunchKernelExC(void) { return launch("kernel"); }
int cuLaunchKernel(void) { return launch("kernel"); }
int cublasGemmEx(void) { return launch("product") ? 13 : 0; }  // CUBLAS_STATUS_EXECUTION_FAILED
int cublasSgemm_v2(void) { return cublasGemmEx(); }
int cudnnRNNForward(void) { return launch("lstm") ? 5000 : 0; }  // CUDNN_STATUS_EXECUTION_FAILED

int cudaStreamSynchronize(void) { trace("wait", 0); return sticky_error; }
int cudaDeviceSynchronize(void) { return sticky_error; }
int cudaPeekAtLastError(void) { return sticky_error ?: last_error; }
int cudaGetLastError(void) {
    int error = cudaPeekAtLastError();
    last_error = 0;
    return error;
}
const char *cudaGetErrorString(void) { return "an error of the stand-in"; }
const char *cudaGetErrorName(void) { return "cudaErrorStandIn"; }
const char *cudnnGetErrorString(void) { return cudaGetErrorString(); }
int cuGetErrorName(int error, const char **name) { *name = cudaGetErrorName(); return 0; }

// Results that the provider reads

void *__cudaRegisterFatBinary(void) { return &sticky_error; }
int cudaStreamIsCapturing(void *stream, int *status) { *status = 0; return 0; }
int cudnnDropoutGetStatesSize(void *handle, size_t *size) { *size = 256; return 0; }
int cudnnGetRNNTempSpaceSizes(void *handle, void *rnn, int mode, void *input, size_t *work, size_t *reserve) {
    *work = *reserve = 256;
    return 0;
}
int cudnnGetTensorNdDescriptor(void *tensor, int wanted, int *type, int *count, int *sizes, int *strides) {
    *count = wanted;
    for (int axis = 0; axis < wanted; axis++) sizes[axis] = strides[axis] = 1;
    return 0;
}
