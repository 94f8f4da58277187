// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// Stubs keep the user's code off the system. This catches what they cannot:
// inline assembly, the C++ library's own code, and linked objects. It guards
// against accidents, and is no defence against code that means harm.

#include "Workers.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

namespace gbt {

/// The only open files are /dev/null and the pipe to the parent.
constexpr unsigned HarmlessCalls[] = {SYS_read,           SYS_write,
                                      SYS_writev,         SYS_lseek,
                                      SYS_fstat,          SYS_newfstatat,
                                      SYS_ioctl,          SYS_brk,
                                      SYS_mmap,           SYS_mremap,
                                      SYS_munmap,         SYS_mprotect,
                                      SYS_madvise,        SYS_futex,
                                      SYS_sched_yield,    SYS_rt_sigaction,
                                      SYS_rt_sigprocmask, SYS_rt_sigreturn,
                                      SYS_sigaltstack,    SYS_setitimer,
                                      SYS_clock_gettime,  SYS_getpid,
                                      SYS_gettid,         SYS_tgkill,
                                      SYS_getrandom,      SYS_getrusage,
                                      SYS_sysinfo,        SYS_sched_getaffinity,
                                      SYS_exit,           SYS_exit_group,
                                      SYS_restart_syscall};

/// Lets the process grow until \p Memory bytes of it are resident, if all that
/// it maps from now on is used.
static void limitMemory(uint64_t Memory) {
  auto Sizes = llvm::MemoryBuffer::getFileAsStream("/proc/self/statm");
  if (!Sizes)
    return;
  uint64_t Mapped = 0, Resident = 0;
  StringRef Text = (*Sizes)->getBuffer();
  Text.consumeInteger(10, Mapped);
  Text.ltrim().split(' ').first.getAsInteger(10, Resident);
  const uint64_t Page = llvm::sys::Process::getPageSizeEstimate();
  const rlim_t Most = (Mapped - Resident) * Page + Memory;
  const rlimit Limit = {Most, Most}, NoCore = {0, 0};
  setrlimit(RLIMIT_AS, &Limit);
  setrlimit(RLIMIT_CORE, &NoCore);
}

void Worker::confine(uint64_t Memory, bool MayTouchSystem) const {
  limitMemory(Memory);
  if (MayTouchSystem)
    return;
  std::vector<sock_filter> Steps = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (unsigned Call : HarmlessCalls)
    Steps.insert(Steps.end(), {BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, Call, 0, 1),
                               BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)});
  Steps.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP));
  const sock_fprog Filter = {uint16_t(Steps.size()), Steps.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Filter);
}

} // namespace gbt
