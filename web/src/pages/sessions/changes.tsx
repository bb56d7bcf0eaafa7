import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import type { Params } from '../../../../src/client/calls.ts';
import { unfetchedWork } from '../../../../src/client/unfetched.ts';
import type { FileChange } from '../../../../src/platform/sessions/files/wire.ts';
import { api } from '../../api.ts';
import { DiffLines } from '../../components/diff.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Paged } from '../../components/table.tsx';
import { useGet, useList } from '../../queries.ts';
import { PullRequestButton } from './pull-request.tsx';

/** A longer diff is left to the command line, so that the page stays quick. */
const MAX_DIFF_LINES = 3000;
const MAX_DIFF_CHARS = 500_000;

/** Each of these answers takes a sandbox, so none is asked for on a timer. */
export function Changes({
  id,
  isOver,
  mayWork,
}: {
  id: string;
  isOver: boolean;
  mayWork: boolean;
}): ReactNode {
  const list = useList('GET /v1/sessions/{id}/changes', { id }, { enabled: !isOver });
  if (isOver) return <Empty icon="session" title="Its files were deleted when the session ended" />;
  return (
    <Paged
      list={list}
      empty={
        <Empty icon="session" title="No file has changed">
          What the agent changes is listed here. Files that git ignores are not.
        </Empty>
      }
    >
      {(changes) => (
        <>
          <section className="card calls changes" aria-label="Changes">
            {changes.map((change) => (
              <ChangedFile key={change.path} id={id} change={change} />
            ))}
          </section>
          <div className="row spread">
            <p className="quiet">
              To merge these into your folder, run <code>tollgate sessions apply {id}</code>
            </p>
            {mayWork && <PullRequestButton id={id} />}
          </div>
        </>
      )}
    </Paged>
  );
}

function ChangedFile({ id, change }: { id: string; change: FileChange }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { status, old_path, additions, deletions } = change;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <span className="mono">
          {spellOutHidden(old_path === null ? change.path : `${old_path} → ${change.path}`)}
        </span>{' '}
        <small>
          {status}, {additions === null ? 'binary' : `+${additions} −${deletions}`}
        </small>
      </summary>
      {isOpen && <Diff id={id} path={change.path} old_path={old_path ?? undefined} />}
    </details>
  );
}

function Diff(params: Params<'GET /v1/sessions/{id}/changes/diff'>): ReactNode {
  const query = useQuery({
    queryKey: ['diff', params],
    queryFn: async ({ signal }) =>
      headOf(await api.send('GET /v1/sessions/{id}/changes/diff', params, undefined, { signal })),
  });
  return (
    <Loaded query={query}>
      {(text) => {
        const lines = text.split('\n');
        return (
          <>
            <DiffLines lines={lines.slice(1, MAX_DIFF_LINES).map((line) => line.replace(/\r$/, ''))} />
            {(lines.length > MAX_DIFF_LINES || text.length > MAX_DIFF_CHARS) && (
              <small>
                This is only its start. <code>tollgate sessions diff</code> shows all of it.
              </small>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

async function headOf({ body }: Response): Promise<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    text += read.value;
    if (text.length > MAX_DIFF_CHARS) await reader?.cancel();
  }
  return text.trimEnd();
}

/** For the dialog that ends a session. It is one paragraph's worth of text. */
export function UnfetchedWarning({ id }: { id: string }): ReactNode {
  const { data, error } = useGet('GET /v1/sessions/{id}/changes/summary', { id });
  if (error) return 'Whether it has work that was never fetched could not be checked.';
  if (!data) return 'Looking for work that was never fetched…';
  const work = unfetchedWork(data);
  if (!work) return 'It has no work that was never fetched.';
  return (
    <strong>
      Never fetched, and lost with it: {work}. To keep that, first run{' '}
      <code>tollgate sessions files {id}</code>
    </strong>
  );
}
