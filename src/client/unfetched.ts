import type { ChangeSummary } from '../platform/sessions/files/wire.ts';

/** What ending a session would lose, such as "changes to 3 files and 1 commit". Undefined for nothing. */
export function unfetchedWork({
  has_unfetched_files,
  changed_files,
  repositories,
}: ChangeSummary): string | undefined {
  const commits = repositories.reduce((sum, { unfetched_commits }) => sum + unfetched_commits, 0);
  const parts = [
    has_unfetched_files &&
      (changed_files === null
        ? 'files'
        : `changes to ${changed_files} file${changed_files === 1 ? '' : 's'}`),
    commits > 0 && `${commits} commit${commits === 1 ? '' : 's'}`,
  ];
  return parts.filter(Boolean).join(' and ') || undefined;
}
