/* The layers below OpenCL: the GPU in the device tree, its kernel driver, and its device node. */
#include "doctor.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define FIX_LOAD_DRIVER                                                                            \
    "load Arm's driver, or panfrost or panthor, with modprobe; dmesg tells of missing firmware "   \
    "or a failed probe"
#define FIX_ENABLE_GPU                                                                             \
    "enable the GPU with a device tree overlay, in a kernel that has Arm's driver, panfrost or "   \
    "panthor"

typedef struct path {
    char text[PATH_MAX];
} path;

static path join(const char *start, const char *rest) {
    path joined;
    if (snprintf(joined.text, sizeof joined.text, "%s%s", start, rest) >= (int)sizeof joined.text)
        joined.text[0] = '\0'; /* too long to exist */
    return joined;
}

static void check_node(examination *exam, const char *node) {
    const int descriptor = open(node, O_RDWR | O_CLOEXEC), error = errno;
    struct stat about;
    if (descriptor >= 0) {
        close(descriptor);
        exam->node_opens = true;
        note_ok(exam, "device node", "%s opens for reading and writing", node);
    } else if (stat(node, &about) != 0) {
        note_problem(exam, "device node",
                     "in a container, pass it in with --device; otherwise see what dmesg says "
                     "about the driver",
                     "%s: %s", node, strerror(error));
    } else {
        const struct group *owner = getgrgid(about.st_gid);
        const bool group_may = (about.st_mode & 060) == 060;
        note_problem(exam, "device node",
                     group_may ? "join the group that owns the device node and log in again; in a "
                                 "container, pass the node in with --device"
                               : "add a udev rule such as KERNEL==\"mali0\", MODE=\"0660\", "
                                 "GROUP=\"video\", and join that group",
                     "%s: %s (mode %03o, group %s)", node, strerror(error),
                     (unsigned)about.st_mode & 0777, owner ? owner->gr_name : "unknown");
    }
}

/* Reads a small file of sysfs, and returns its length. `text` always ends in NUL. */
static size_t read_attribute(const char *folder, const char *name, char *text, size_t size) {
    FILE *stream = fopen(join(folder, name).text, "re");
    const size_t length = stream ? fread(text, 1, size - 1, stream) : 0;
    if (stream)
        fclose(stream);
    text[length] = '\0';
    return length;
}

/* The name of the driver that is bound to a device, or an empty text. */
static path driver_of(const char *device) {
    path link = {0};
    if (readlink(join(device, "/driver").text, link.text, sizeof link.text - 1) < 0)
        return link;
    return join("", basename(link.text));
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_mesas(const char *driver) {
    return strcmp(driver, "panfrost") == 0 || strcmp(driver, "panthor") == 0;
}

typedef struct gpu {
    char name[512]; /* from the device tree; empty if no Mali was found */
    path device;    /* its folder in sysfs; empty if the kernel has made no device for it */
    path driver;
} gpu;

/* A node's `compatible` is a list of strings, each with its NUL. */
static bool is_mali(const char *node, gpu *found) {
    char list[sizeof found->name];
    const size_t length = read_attribute(node, "/compatible", list, sizeof list);
    for (const char *entry = list; entry < list + length; entry += strlen(entry) + 1) {
        /* Arm's display processors and camera ISPs are called Mali too. */
        if (starts_with(entry, "arm,mali") && !starts_with(entry, "arm,mali-d") &&
            !starts_with(entry, "arm,mali-c")) {
            snprintf(found->name, sizeof found->name, "%s", entry);
            return true;
        }
    }
    return false;
}

/* Mainline writes arm,mali-400 and arm,mali-450, and vendors' kernels arm,mali400. Later GPUs have
 * a letter or a family's name there. */
static bool is_utgard(const gpu *found) {
    const char *model = found->name + strlen("arm,mali");
    model += *model == '-';
    return isdigit((unsigned char)*model) || starts_with(model, "utgard") ||
           strcmp(found->driver.text, "lima") == 0;
}

/* Some device trees describe the GPU twice, once for each driver. A bound one wins. */
static void find_gpu_device(const char *root, gpu *found) {
    glob_t devices = {0};
    glob(join(root, "/sys/bus/platform/devices/*").text, 0, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc && !found->driver.text[0]; i++) {
        if (is_mali(join(devices.gl_pathv[i], "/of_node").text, found)) {
            found->device = join(devices.gl_pathv[i], "");
            found->driver = driver_of(found->device.text);
        }
    }
    globfree(&devices);
}

/* The kernel makes no device for a node that is disabled, so only the device tree shows it. */
static void find_disabled_gpu(const char *root, gpu *found) {
    glob_t nodes = {0};
    char status[16];
    glob(join(root, "/sys/firmware/devicetree/base/{*,*/*,*/*/*}").text, GLOB_BRACE | GLOB_ONLYDIR,
         NULL, &nodes);
    for (size_t i = 0; i < nodes.gl_pathc; i++)
        if (read_attribute(nodes.gl_pathv[i], "/status", status, sizeof status) &&
            !starts_with(status, "ok") && is_mali(nodes.gl_pathv[i], found))
            break;
    globfree(&nodes);
}

/* A board has several render nodes, such as the display's and the NPU's. */
typedef struct render_nodes {
    gpu mali;         /* the device behind one, if Panfrost or Panthor drives it */
    char others[512]; /* such as "; renderD128 belongs to rockchip-drm, not to the GPU" */
    bool has_display, has_unknown;
} render_nodes;

static void list_render_nodes(const char *root, render_nodes *nodes) {
    static const char *const displays[] = {"rockchip-drm", "sun4i-drm", "meson-drm", "mediatek-drm",
                                           "exynos-drm"};
    glob_t found = {0};
    glob(join(root, "/sys/class/drm/renderD*").text, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const path device = join(found.gl_pathv[i], "/device"), driver = driver_of(device.text);
        if (is_mesas(driver.text)) {
            nodes->mali = (gpu){"arm,mali", device, driver};
            continue;
        }
        bool display = false;
        for (size_t d = 0; d < MCL_COUNT(displays); d++)
            display |= strcmp(driver.text, displays[d]) == 0;
        nodes->has_display |= display;
        nodes->has_unknown |= !display && strcasecmp(driver.text, "rknpu") != 0;
        const size_t used = strlen(nodes->others);
        snprintf(nodes->others + used, sizeof nodes->others - used,
                 "; %.32s belongs to %s%.64s, not to the GPU", basename(found.gl_pathv[i]),
                 display ? "the display's driver " : "", driver.text);
    }
    globfree(&found);
}

static void check_mesa_driver(examination *exam, const char *root, const gpu *found) {
    exam->driver = DRIVER_OPEN;
    note_ok(exam, "kernel driver", "%s, which Mesa needs, drives the GPU (%s)", found->driver.text,
            found->name);
    glob_t nodes = {0};
    if (glob(join(found->device.text, "/drm/renderD*").text, 0, NULL, &nodes) == 0)
        check_node(exam, join(join(root, "/dev/dri").text, strrchr(nodes.gl_pathv[0], '/')).text);
    else
        note_problem(exam, "device node", "see what dmesg says about the driver",
                     "the driver has made no render node");
    globfree(&nodes);
}

static void check_arm_driver(examination *exam, const char *root) {
    glob_t modules = {0};
    exam->driver = DRIVER_ARM;
    if (glob(join(root, "/sys/module/*_kbase").text, 0, NULL, &modules) == 0)
        read_attribute(modules.gl_pathv[0], "/version", exam->driver_release,
                       sizeof exam->driver_release);
    globfree(&modules);
    exam->driver_release[strcspn(exam->driver_release, " \n")] = '\0';
    check_node(exam, join(root, "/dev/mali0").text);
}

static void check_kernel_driver(examination *exam, const char *root) {
    gpu found = {0};
    render_nodes nodes = {0};
    list_render_nodes(root, &nodes);
    find_gpu_device(root, &found);
    /* A container, or a board that boots by ACPI, has the nodes without the device tree. */
    if (!found.driver.text[0] && nodes.mali.name[0])
        found = nodes.mali;
    const path arm_node = join(root, "/dev/mali0");
    const bool only_arm_node = !found.name[0] && access(arm_node.text, F_OK) == 0;
    if (!found.name[0] && !only_arm_node)
        find_disabled_gpu(root, &found);

    if (found.name[0] && is_utgard(&found)) {
        exam->driver = DRIVER_UTGARD;
        note_problem(exam, "kernel driver", "OpenCL needs a Mali-T600 or later",
                     "the GPU (%s) is a Utgard, which has no OpenCL", found.name);
    } else if (is_mesas(found.driver.text)) {
        check_mesa_driver(exam, root, &found);
    } else if (found.driver.text[0]) {
        note_ok(exam, "kernel driver", "%s, which libmali needs, drives the GPU (%s)",
                found.driver.text, found.name);
        check_arm_driver(exam, root);
    } else if (only_arm_node) {
        note_ok(exam, "kernel driver", "Arm's driver has made %s", arm_node.text);
        check_arm_driver(exam, root);
    } else if (found.name[0] || (nodes.has_display && !nodes.has_unknown)) {
        const bool disabled = found.name[0] && !found.device.text[0];
        exam->driver = DRIVER_UNBOUND;
        note_problem(exam, "kernel driver", found.device.text[0] ? FIX_LOAD_DRIVER : FIX_ENABLE_GPU,
                     "no driver is bound to the GPU (%s)%s%s",
                     found.name[0] ? found.name : "which the device tree does not show",
                     disabled ? ", because the device tree disables it" : "", nodes.others);
    } else {
        note_ok(exam, "kernel driver", "this machine shows no Mali");
    }
}

void check_system(examination *exam, const char *root) {
    struct utsname system;
    char libc[64] = "an unknown libc";
    uname(&system);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    note_ok(exam, "system", "Linux %s on %s, %s, a %zu-bit program", system.release, system.machine,
            libc, 8 * sizeof(void *));

    check_kernel_driver(exam, root);
}
