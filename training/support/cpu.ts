/** Starts a clock of this process's CPU time in seconds, including the JIT and garbage collector threads. */
export function startProcessCpuClock(): () => number {
  return startCpuClock(process.cpuUsage);
}

/** Starts a clock of the current thread's CPU time in seconds. */
export function startThreadCpuClock(): () => number {
  return startCpuClock(process.threadCpuUsage);
}

function startCpuClock(getUsage: (since?: NodeJS.CpuUsage) => NodeJS.CpuUsage): () => number {
  const startUsage = getUsage();
  return () => {
    const { user, system } = getUsage(startUsage);
    return (user + system) / 1e6;
  };
}
