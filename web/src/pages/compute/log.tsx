import { type ReactNode, useEffect, useState } from 'react';
import { readJson } from '../../../../src/base/json.ts';
import type { Deployment, Job } from '../../../../src/platform/compute/workloads/wire.ts';
import { Feed } from '../../components/feed.tsx';
import { Section } from '../../components/page.tsx';
import { Empty, Problem } from '../../components/states.tsx';
import { follow } from '../../stream.ts';

const COLOUR_CODES = new RegExp(`${String.fromCharCode(27)}\\[[\\d;?]*[A-Za-z]`, 'g');

export function Log({ of: { object, id } }: { of: Job | Deployment }): ReactNode {
  const [lines, setLines] = useState<string[]>([]);
  const [error, setError] = useState<Error | null>(null);

  useEffect(() => {
    const leaving = new AbortController();
    let isDone = false;
    setLines([]);
    void follow(
      `GET /v1/${object}s/{id}/logs`,
      id,
      {
        onEvents(events) {
          isDone = events.some(({ event }) => event === 'done');
          const text = events.map(({ data }) => readJson(data).text ?? '').join('');
          if (text)
            setLines((before) =>
              before.slice(0, -1).concat(`${before.at(-1) ?? ''}${text}`.split('\n').map(redrawn)),
            );
        },
        onError: setError,
        isOver: () => isDone,
      },
      leaving.signal,
    );
    return () => leaving.abort();
  }, [object, id]);

  return (
    <Section title="Log">
      <Problem error={error} />
      <div className="card log">
        {lines.length === 0 ? (
          <Empty icon="session" title="Nothing has been printed">
            Its output appears here as it is written.
          </Empty>
        ) : (
          <Feed label="Output" items={lines} itemHeight={19}>
            {(line) => <p className="mono lines">{line.replace(COLOUR_CODES, '') || ' '}</p>}
          </Feed>
        )}
      </div>
    </Section>
  );
}

/** A progress bar draws its line again and again, and only the last time counts. */
function redrawn(line: string): string {
  return line.slice(line.trimEnd().lastIndexOf('\r') + 1);
}
