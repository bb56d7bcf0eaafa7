import { hash } from 'node:crypto';
import { readJson } from '../../../../base/json.ts';
import type { SessionRow } from '../../rows.ts';

/**
 * A setup may write a placeholder into a file, as `npm config set` does, and another session's would be refused.
 * So a result has a mark in its place. This gives each of a session's placeholders with its mark.
 */
export function marksOf(session: SessionRow): { placeholder: string; mark: string }[] {
  function within(value: unknown, path: string): ReturnType<typeof marksOf> {
    if (typeof value === 'string')
      return [{ placeholder: value, mark: `@tollgate-${hash('sha256', path)}@` }];
    return Object.entries(Object(value)).flatMap(([name, inner]) => within(inner, `${path}/${name}`));
  }
  return within(readJson(session.placeholders), '');
}
