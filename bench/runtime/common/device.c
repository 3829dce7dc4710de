#include "amd.h"
#include <ob/cuda.h>
#include <ob/device.h>
#include <ob/kernel.h>

#include <link.h>
#include <omp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define LAST_CACHE "/sys/devices/system/cpu/cpu0/cache/index3/"

/* Larger than the last cache of any device whose own cannot be asked for. */
static const size_t assumed_cache = 256 << 20;

static struct side {
    struct ob_device device;
    int number;
    uint64_t *evicting; /* twice its cache */
} host, offload, *current = &offload;

/* Scans each line of a file, until one fits. */
__attribute__((format(scanf, 2, 3))) static void scan_file(const char *path, const char *format,
                                                           ...) {
    FILE *file = fopen(path, "r");
    if (!file)
        return;
    int found = 0;
    for (char line[1024]; found < 1 && fgets(line, sizeof line, file);) {
        va_list values;
        va_start(values, format);
        found = vsscanf(line, format, values);
        va_end(values);
    }
    fclose(file);
}

/* A processor may have several last caches, each shared by some of its cores. */
static size_t host_cache(int cores) {
    char size[32] = "", sharers[512] = "";
    scan_file(LAST_CACHE "size", "%31[0-9]K", size);
    scan_file(LAST_CACHE "shared_cpu_map", "%511s", sharers);
    int sharing = 0;
    for (const char *digit = sharers; *digit; digit++)
        sharing += __builtin_popcountl(strtoul((char[]){*digit, 0}, NULL, 16));
    if (!*size || !sharing)
        return assumed_cache;
    int caches = (int)((sysconf(_SC_NPROCESSORS_ONLN) + sharing - 1) / sharing);
    return strtoul(size, NULL, 10) * 1024 * (caches < cores ? caches : cores);
}

static struct ob_device describe_host(void) {
    int cores = omp_get_num_procs();
    struct ob_device device = {.name = "CPU", .identity = "cpu", .units = cores, .capacity = cores};
    device.cache = host_cache(cores);
    /* Arm's processors give a part number and no name. */
    scan_file("/proc/cpuinfo", "CPU part :%31[^\n]", device.name + strlen(device.name));
    scan_file("/proc/cpuinfo", "model name : %127[^\n]", device.name);
    return device;
}

static struct ob_device describe_gpu(void) {
    struct ob_device device = {.name = OB_DEVICE, .gpu = true, .cache = assumed_cache};
    snprintf(device.identity, sizeof device.identity, "gpu%d", omp_get_default_device());
    if (OB_DEVICE[0] == 's')
        ob_cuda_open(&device);
    else
        ob_amd_describe(&device, OB_AMD_NODES, omp_get_default_device());
    return device;
}

static void require_offload(void) {
    int wanted = omp_get_default_device(), devices = omp_get_num_devices(), on_host = 1;
    if (devices == 0)
        ob_quit("host-fallback", "the OpenMP runtime finds no " OB_DEVICE " device, so regions "
                                 "would run on the host");
    if (wanted < 0 || wanted >= devices)
        ob_quit("host-fallback", "OMP_DEFAULT_DEVICE is %d, but the devices are 0 to %d", wanted,
                devices - 1);
#pragma omp target map(from : on_host)
    on_host = omp_is_initial_device();
    if (on_host)
        ob_quit("host-fallback", "a target region ran on the host");
}

void ob_device_open(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* hyperfine does not pass a kill on */
    require_offload();
    ob_device_tidy();
    host = (struct side){describe_host(), omp_get_initial_device(), NULL};
    offload = (struct side){OB_DEVICE[0] == 'c' ? host.device : describe_gpu(),
                            omp_get_default_device(), NULL};
    ob_fact("device", "%s", offload.device.name);
    ob_fact("identity", "%s", offload.device.identity);
    ob_fact("gpu", "%d", offload.device.gpu);
    ob_fact("units", "%d", offload.device.units);
    ob_fact("capacity", "%zu", offload.device.capacity);
    ob_fact("cache", "%zu", offload.device.cache);
    ob_fact("memory", "%zu", offload.device.memory);
}

void ob_device_use_host(bool on_host) {
    current = on_host ? &host : &offload;
    omp_set_default_device(current->number);
}

const struct ob_device *ob_device(void) {
    return &current->device;
}

/* libgomp's threads spin only for a moment. */
void ob_host_rest(__attribute__((unused)) bool resting) {
#ifdef __clang__
    static int usual = -1;
    usual = usual < 0 ? kmp_get_blocktime() : usual;
    int wanted = resting ? 0 : usual;
    if (kmp_get_blocktime() == wanted)
        return;
    kmp_set_blocktime(wanted);
    /* The threads take the setting up at their next barrier. */
#pragma omp parallel
    kmp_get_blocktime();
#endif
}

static int unlink_image(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    static const char prefix[] = "/tmp/tmpfile_";
    if (!strncmp(library->dlpi_name, prefix, sizeof prefix - 1))
        unlink(library->dlpi_name);
    return 0;
}

void ob_device_tidy(void) {
    dl_iterate_phdr(unlink_image, NULL);
}

void ob_device_wait(void) {
#pragma omp taskwait
}

void *ob_device_alloc(size_t bytes) {
    void *memory = omp_target_alloc(bytes ? bytes : 1, omp_get_default_device());
    if (!memory)
        ob_quit("skipped", "the device has no memory for %zu more bytes", bytes);
    return memory;
}

void ob_device_free(void *memory) {
    omp_target_free(memory, omp_get_default_device());
}

/* Reads, because lines left dirty would be written back at the next kernel's expense. */
void ob_device_evict(void) {
    enum { WORDS_PER_SECTOR = 4 };
    size_t bytes = 2 * current->device.cache, sectors = bytes / WORDS_PER_SECTOR / sizeof(uint64_t);
    bool fresh = !current->evicting;
    if (fresh)
        current->evicting = ob_device_alloc(bytes);
    uint64_t *words = current->evicting;
    OB_EVERY_THREAD(is_device_ptr(words))
    for (size_t i = 0; i < sectors; i++)
        if (fresh || words[i * WORDS_PER_SECTOR] != 1)
            words[i * WORDS_PER_SECTOR] = 1;
}
