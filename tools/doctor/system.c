/* The layers below OpenCL: the GPU in the device tree, its kernel driver, and its device node. */
#include "doctor.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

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
                     group_may ? FIX_NODE_ACCESS
                               : "add a udev rule such as KERNEL==\"mali0\", MODE=\"0660\", "
                                 "GROUP=\"video\", and join that group",
                     "%s: %s (mode %03o, group %s)", node, strerror(error),
                     (unsigned)about.st_mode & 0777, owner ? owner->gr_name : "unknown");
    }
}

/* A board has several render nodes, such as the display's and the NPU's. This is the GPU's. */
static void check_render_node(examination *exam, const char *root, const char *device) {
    glob_t found = {0};
    if (glob(join(device, "/drm/renderD*").text, 0, NULL, &found) == 0)
        check_node(exam, join(join(root, "/dev/dri").text, strrchr(found.gl_pathv[0], '/')).text);
    else
        note_problem(exam, "device node", "see what dmesg says about the driver",
                     "the driver has made no render node");
    globfree(&found);
}

/* `compatible` is a list of strings, each with its NUL. */
static bool is_mali(const char *device, char *name, size_t size) {
    char list[512] = {0};
    FILE *stream = fopen(join(device, "/of_node/compatible").text, "re");
    if (!stream)
        return false;
    const size_t length = fread(list, 1, sizeof list - 1, stream);
    fclose(stream);
    for (const char *entry = list; entry < list + length; entry += strlen(entry) + 1) {
        /* Arm's display processors and camera ISPs are called Mali too. */
        if (strncmp(entry, "arm,mali", 8) == 0 && strncmp(entry, "arm,mali-d", 10) != 0 &&
            strncmp(entry, "arm,mali-c", 10) != 0) {
            snprintf(name, size, "%s", entry);
            return true;
        }
    }
    return false;
}

static void check_gpu(examination *exam, const char *root, const char *device, const char *name) {
    char link[PATH_MAX] = {0};
    if (readlink(join(device, "/driver").text, link, sizeof link - 1) < 0) {
        exam->driver = DRIVER_UNBOUND;
        note_problem(exam, "kernel driver",
                     "load Arm's driver, or panfrost or panthor, with modprobe; dmesg tells of "
                     "missing firmware",
                     "no driver is bound to the GPU (%s)", name);
        return;
    }
    const char *driver = basename(link);
    if (strcmp(driver, "lima") == 0 || strncmp(name, "arm,mali-4", 10) == 0) {
        exam->driver = DRIVER_UNBOUND;
        note_problem(exam, "kernel driver", "OpenCL needs a Mali-T600 or later",
                     "the GPU (%s) is a Utgard, which has no OpenCL", name);
    } else if (strcmp(driver, "panfrost") == 0 || strcmp(driver, "panthor") == 0) {
        exam->driver = DRIVER_OPEN;
        note_ok(exam, "kernel driver", "%s, which Mesa needs, drives the GPU (%s)", driver, name);
        check_render_node(exam, root, device);
    } else {
        exam->driver = DRIVER_ARM;
        note_ok(exam, "kernel driver", "%s, which libmali needs, drives the GPU (%s)", driver,
                name);
        check_node(exam, join(root, "/dev/mali0").text);
    }
}

void check_system(examination *exam, const char *root) {
    struct utsname system;
    char libc[64] = "an unknown libc", name[512];
    uname(&system);
    confstr(_CS_GNU_LIBC_VERSION, libc, sizeof libc);
    note_ok(exam, "system", "Linux %s on %s, %s, a %zu-bit program", system.release, system.machine,
            libc, 8 * sizeof(void *));

    glob_t devices = {0};
    glob(join(root, "/sys/bus/platform/devices/*").text, 0, NULL, &devices);
    for (size_t i = 0; i < devices.gl_pathc && exam->driver == DRIVER_NO_MALI; i++)
        if (is_mali(devices.gl_pathv[i], name, sizeof name))
            check_gpu(exam, root, devices.gl_pathv[i], name);
    globfree(&devices);
    if (exam->driver != DRIVER_NO_MALI)
        return;

    /* A container may have the node without the device tree. */
    const path node = join(root, "/dev/mali0");
    if (access(node.text, F_OK) == 0) {
        exam->driver = DRIVER_ARM;
        note_ok(exam, "kernel driver", "Arm's driver has made %s", node.text);
        check_node(exam, node.text);
    } else {
        note_ok(exam, "kernel driver", "this machine shows no Mali");
    }
}
