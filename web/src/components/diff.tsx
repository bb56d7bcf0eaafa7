import type { ReactNode } from 'react';
import { spellOutHidden } from '../../../src/base/hidden-characters.ts';

/** Lines that each start with a sign, as in a unified diff. Hidden characters are spelled out. */
export function DiffLines({ lines }: { lines: string[] }): ReactNode {
  return (
    <pre className="code diff">
      {lines.map((line, number) => (
        <span key={number} data-sign={line.charAt(0)}>
          {`${spellOutHidden(line)}\n`}
        </span>
      ))}
    </pre>
  );
}
