"""Keeps each core from halting. A virtual machine's host can take tens of milliseconds to wake one."""

import os
from multiprocessing import Process


def keep_cores_awake() -> None:
    for core in os.sched_getaffinity(0):
        Process(target=_spin, args=(core, os.getpid()), daemon=True).start()


def _spin(core: int, parent: int) -> None:
    os.sched_setaffinity(0, {core})
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))  # any other thread takes the core at once
    while os.getppid() == parent:
        pass
