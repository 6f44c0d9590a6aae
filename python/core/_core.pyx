# cython: language_level=3, auto_pickle=False, binding=False
"""The part of the package that holds C pointers. This file has errors, the process and devices."""
from libc.stdlib cimport free
from libc.string cimport memset
from posix.stdlib cimport posix_memalign
from posix.unistd cimport getpid

from api cimport *

import functools
import mmap
import operator
import os
import threading

import numpy as np

cdef extern from "Python.h":
    int Py_AtExit(void (*)() noexcept nogil)
    int PyArg_Parse(object, const char *, ...) except 0
    object PyMemoryView_FromMemory(char *, Py_ssize_t, int)

cdef extern from "pthread.h" nogil:
    ctypedef struct pthread_rwlock_t:
        pass
    int pthread_rwlock_init(pthread_rwlock_t *, void *)
    int pthread_rwlock_rdlock(pthread_rwlock_t *)
    int pthread_rwlock_wrlock(pthread_rwlock_t *)
    int pthread_rwlock_unlock(pthread_rwlock_t *)

cdef object Lock = threading.Lock, ndarray = np.ndarray, empty = np.empty  # each run needs these
version = MCL_VERSION_STRING.decode()
cdef dict dtypes = {MCL_F32: np.dtype("f4"), MCL_F16: np.dtype("f2"), MCL_I8: np.dtype("i1"),
                    MCL_U8: np.dtype("u1"), MCL_I32: np.dtype("i4")}
cdef dict types = {dtype: code for code, dtype in dtypes.items()}


class Error(RuntimeError):
    """A failure in the library or the driver, with the library's message."""
    __module__ = "malicl"


class InvalidArgument(Error, ValueError):
    """An argument that the library refuses."""
    __module__ = "malicl"


cdef to_python(const char *text):
    return (<bytes>text).decode("utf-8", "backslashreplace") if text else None


cdef bytes to_c(value):
    cdef bytes text = os.fsencode(value)
    if b"\0" in text:
        raise InvalidArgument(f"{value!r} has a null character in it")
    return text


cdef choose(dict choices, name, what):
    if name not in choices:
        raise InvalidArgument(f"{what} is {name!r}, and not one of {', '.join(map(repr, choices))}")
    return choices[name]


def sides(size):
    """The library takes a width or a height of 0 for a default."""
    size = tuple(map(operator.index, size))
    if len(size) != 2 or min(size) < 1:
        raise InvalidArgument(f"a size is a width and a height of at least 1, not {size}")
    return size


cdef int check(int status) except -1:
    if status:
        kind = InvalidArgument if status == CL_INVALID_VALUE else Error
        raise kind(to_python(mcl_error_message()))
    return 0


cdef int process = 0        # that first used OpenCL
cdef pthread_rwlock_t busy  # each call without the GIL holds it for reading
cdef mcl_scope *queues      # destroying it waits for every queue


cdef int check_process() except -1:
    """Comes before every lock, since a thread that the child lacks may hold one."""
    global process
    process = process or getpid()
    if process != getpid():
        raise Error("OpenCL does not work in a child after fork, if its parent has used it: "
                    "start processes with multiprocessing's \"spawn\" method")
    return 0


cdef int enter() noexcept nogil:
    """A long call is `with nogil: status = leave(enter() or CALL)`, and then `check(status)`.
    Never use `with gil` inside, which crashes if the interpreter has ended meanwhile."""
    pthread_rwlock_rdlock(&busy)
    return 0


cdef int leave(int status) noexcept nogil:
    pthread_rwlock_unlock(&busy)
    return status


cdef void drain(void *queue) noexcept nogil:
    clFinish(queue)


cdef void at_exit() noexcept nogil:
    """A driver crashes if it shuts down while a daemon thread is inside it."""
    if process == getpid():
        pthread_rwlock_wrlock(&busy)
        mcl_scope_destroy(queues)


pthread_rwlock_init(&busy, NULL)
check(mcl_scope_create(NULL, &queues))
Py_AtExit(at_exit)


cdef int load_opencl() except -1:
    check_process()
    cdef const char *missing
    with nogil:
        enter()
        missing = mcl_loader_error()
        leave(0)
    if missing:
        raise Error(to_python(missing))
    return 0


def list_devices():
    cdef mcl_scope *scope
    cdef mcl_device_info *found
    cdef size_t count
    cdef char text[512]
    load_opencl()
    check(mcl_scope_create(NULL, &scope))
    try:
        with nogil:
            status = leave(enter() or mcl_device_list(scope, &found, &count))
        check(status)
        return [(i, to_python(found[i].name),
                 to_python(mcl_device_describe(&found[i], text, sizeof(text))),
                 "gpu" if found[i].type & CL_DEVICE_TYPE_GPU else
                 "cpu" if found[i].type & CL_DEVICE_TYPE_CPU else "other",
                 found[i].compute_units, found[i].global_memory_size, found[i].fp16)
                for i in range(count)]
    finally:
        mcl_scope_destroy(scope)


cdef class Runtime:
    """A device's one context and queue, which last as long as the process."""
    cdef mcl_runtime *rt


cdef dict runtimes = {}  # by each spec that was asked for, and by the device's handle
cdef object opening = Lock()


def runtime(device):
    cdef mcl_device_info info
    cdef mcl_runtime_desc desc
    cdef Runtime made
    check_process()
    number = device[0] if isinstance(device, tuple) else device  # a Device is a tuple
    spec = None if device is None else to_c(str(number))
    cdef char *text = NULL if spec is None else <char *>spec
    if spec not in runtimes:
        load_opencl()
        with opening:
            with nogil:
                status = leave(enter() or mcl_device_find(text, &info))
            check(status)
            if <size_t>info.id not in runtimes:
                made = Runtime()
                memset(&desc, 0, sizeof(desc))
                desc.device_id, desc.no_profiling = info.id, True
                with nogil:
                    status = leave(enter() or mcl_runtime_create(&desc, &made.rt))
                check(status or mcl_scope_own(queues, made.rt.queue, drain))
                runtimes[<size_t>info.id] = made
            runtimes[spec] = runtimes[<size_t>info.id]
    return runtimes[spec]


cdef class Owner:
    """Owns what is made through `rt`. No owner needs another, so they may go in any order."""
    cdef mcl_runtime *rt
    cdef readonly Runtime runtime
    cdef object lock

    def __cinit__(self, Runtime runtime not None, *arguments):
        check_process()
        self.runtime, self.lock = runtime, Lock()
        check(mcl_runtime_nest(runtime.rt, &self.rt))

    def __dealloc__(self):
        if process == getpid():
            mcl_runtime_destroy(self.rt)

    cdef void *allocate(self, size_t count, size_t size) except NULL:
        cdef void *memory = mcl_scope_alloc(self.rt.scope, count, size)
        if not memory:
            raise MemoryError(to_python(mcl_error_message()))
        return memory

    cdef cl_mem new_buffer(self, size_t size) except NULL:
        cdef mcl_buffer_desc desc
        cdef cl_mem buffer
        memset(&desc, 0, sizeof(desc))
        desc.size = size
        check(mcl_buffer_create(self.rt, &desc, &buffer))
        return buffer


def make(kind, *arguments):
    return kind(*arguments)


shared = functools.lru_cache(16)(make)  # the plans that calls have in common

include "arrays.pxi"
include "net.pxi"
include "routines.pxi"
include "frames.pxi"
