let limit: number | undefined;

/** How many files and sockets this process may have open. */
export function openFileLimit(): number {
  if (limit === undefined) {
    // Otherwise the report looks up the name of every connected address.
    Object.assign(process.report, { excludeNetwork: true });
    const report: { userLimits?: { open_files?: { soft: number | string } } } = process.report.getReport();
    limit = Number(report.userLimits?.open_files?.soft) || Number.POSITIVE_INFINITY;
  }
  return limit;
}
