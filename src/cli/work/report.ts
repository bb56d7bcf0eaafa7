import { spellOutHidden } from '../../base/hidden-characters.ts';
import type { FileChange } from '../../client/index.ts';
import { counted, note, print, someOf, styled } from '../terminal.ts';
import type { WritePlan } from './plan.ts';

/** More than this would scroll the rest of a command's output away. */
export const LISTED_FILES = 20;

const LETTERS = { added: 'A', modified: 'M', deleted: 'D', renamed: 'R' };

export function printChanges(changes: FileChange[], limit = Number.POSITIVE_INFINITY): void {
  for (const change of changes.slice(0, limit)) {
    const { status, path, old_path } = change;
    const name =
      old_path === null ? spellOutHidden(path) : `${spellOutHidden(old_path)} → ${spellOutHidden(path)}`;
    print(`  ${LETTERS[status]} ${name}  ${styled('dim', sizeOf(change))}`.trimEnd());
  }
  if (changes.length > limit) print('  and more');
}

function sizeOf({ additions, deletions, mode, old_mode }: FileChange): string {
  const parts = [
    additions === null && 'binary',
    additions && `+${additions}`,
    deletions && `-${deletions}`,
    mode &&
      old_mode &&
      mode !== old_mode &&
      (mode === 'executable' ? 'now executable' : `now a plain ${mode}`),
  ];
  return parts.filter(Boolean).join(' ');
}

export function printWrites({ writes }: WritePlan): void {
  for (const { path, before, after } of writes.slice(0, LISTED_FILES)) {
    print(`  ${before && after ? 'M' : after ? 'A' : 'D'} ${spellOutHidden(path)}`);
  }
  if (writes.length > LISTED_FILES) print(`  and ${writes.length - LISTED_FILES} more`);
}

export function noteIgnored(paths: string[]): void {
  if (paths.length > 0) note(`Left alone, since git ignores them: ${someOf(paths)}.`);
}

export function printProblems({ conflicts, skipped, ignored, backups }: WritePlan): void {
  if (backups.size > 0)
    note(`Deleted files that your last commit lacks are kept as: ${someOf([...backups.values()])}.`);
  for (const { path, reason } of skipped) note(`Skipped ${spellOutHidden(path)}: ${reason}.`);
  noteIgnored(ignored);
  if (conflicts.length === 0) return;
  print(styled('red', `${counted(conflicts.length, 'conflict')} for you to settle:`));
  for (const { path, reason } of conflicts) print(`  ${spellOutHidden(path)}: ${spellOutHidden(reason)}`);
}
