import { type ReactNode, useEffect, useState } from 'react';
import { readJson } from '../../../../src/base/json.ts';
import { Feed } from '../../components/feed.tsx';
import { Empty, Problem, Skeleton } from '../../components/states.tsx';
import { Code, Time } from '../../components/values.tsx';
import { count, usd, words } from '../../format.ts';
import { queryClient } from '../../queries.ts';
import { follow } from '../../stream.ts';
import { useViewer } from '../../viewer.ts';
import { ApprovalCard } from '../approvals/card.tsx';
import { Entries, type Entry } from './entries.ts';
import { ToolCalls, Unfolded } from './tool-calls.tsx';

export function Transcript({
  id,
  isOver,
  mayWork,
}: {
  id: string;
  isOver: boolean;
  mayWork: boolean;
}): ReactNode {
  const [entries, setEntries] = useState<Entry[]>();
  const [error, setError] = useState<Error | null>(null);
  const [unfolded] = useState(() => new Map<string, boolean>());

  useEffect(() => {
    const leaving = new AbortController();
    const folded = new Entries();
    void follow(
      'GET /v1/sessions/{id}/events/stream',
      id,
      {
        onEvents(events) {
          for (const { data } of events) folded.add(readJson(data));
          setEntries([...folded.list]);
          if (events.some(({ event }) => event === 'session.status'))
            void queryClient.invalidateQueries({ queryKey: ['GET /v1/sessions/{id}', { id }] });
        },
        onError: setError,
        isOver: () => folded.isComplete,
      },
      leaving.signal,
    );
    return () => leaving.abort();
  }, [id]);

  return (
    <Unfolded value={unfolded}>
      <Problem error={error} />
      {entries === undefined && <Skeleton />}
      {entries?.length === 0 && !isOver && (
        <Empty icon="session" title="The agent is ready">
          {mayWork && 'Give it a prompt. '}Its working folder has what was copied in, or else its
          environment's repositories.
        </Empty>
      )}
      {entries?.[0] && (
        <Feed label="Transcript" items={entries} itemHeight={36} holds={isWaiting}>
          {(entry) => (
            <div className="entry">
              <EntryView entry={entry} />
            </div>
          )}
        </Feed>
      )}
    </Unfolded>
  );
}

function isWaiting(entry: Entry): boolean {
  return entry.type === 'approval.requested' && entry.data.status === 'pending';
}

function EntryView({ entry }: { entry: Entry }): ReactNode {
  switch (entry.type) {
    case 'run.started':
      return <Prompt {...entry.data} />;
    case 'setup.step':
    case 'setup.output':
      return (
        <>
          <p className="lines mono quiet">{entry.data.text}</p>
          {entry.output && <Code value={entry.output} />}
        </>
      );
    case 'message':
      return <p className={entry.data.role === 'system' ? 'lines mono quiet' : 'lines'}>{entry.data.text}</p>;
    case 'tool_use':
      return <ToolCalls use={entry.data} result={entry.result} />;
    case 'tool_result':
      return <Code value={entry.data.content} />;
    case 'usage':
      return (
        entry.data.scope === 'tool_call' && (
          <small className="metered">
            The gate {entry.data.count < 0 ? 'took back' : 'counted'}{' '}
            {count(Math.abs(entry.data.count), 'call')}:{' '}
            <span className="mono">{[...new Set(entry.data.tools)].join(', ')}</span>
          </small>
        )
      );
    case 'approval.requested':
    case 'approval.decided':
    case 'approval.outcome':
      return <ApprovalCard approval={entry.data} isCopy />;
    case 'egress.refused': {
      const { method, host, path, message } = entry.data;
      return (
        <div className="notice bad">
          <div>
            <strong>
              The gate refused <span className="mono">{`${method} ${host}${path}`}</span>
            </strong>
            <p>{message}</p>
          </div>
        </div>
      );
    }
    case 'session.tool_call_cap_reached':
      return (
        <p className="notice warn">
          The session reached its cap of {count(entry.data.cap, 'tool call')}. An operator can raise it under
          "Change limits".
        </p>
      );
    case 'session.budget_reached':
      return (
        <p className="notice warn">
          The session has spent its budget of {usd(entry.data.budget_usd)}. Raise it under "Change limits" to
          start another run.
        </p>
      );
    case 'sandbox.started':
      return (
        <small>The sandbox is kept until it has been idle for {entry.data.keep_alive_minutes} min.</small>
      );
    case 'sandbox.stopped':
      return (
        <p className="notice">
          <span>
            The sandbox stopped <Time at={entry.created_at} />. {entry.data.message}
          </span>
        </p>
      );
    case 'transcript.pruned':
      return (
        <p className="notice warn">
          What was said here was deleted: the server keeps transcripts for {entry.data.retention_days}{' '}
          {entry.data.retention_days === 1 ? 'day' : 'days'}.
        </p>
      );
    case 'run.finished': {
      const { status, error } = entry.data;
      if (error)
        return (
          <p
            className={`notice ${status === 'failed' ? 'bad' : 'warn'}`}
          >{`Run ${status}. ${error.message}`}</p>
        );
      return <Milestone at={entry.created_at}>Run completed</Milestone>;
    }
    case 'session.status':
      return <Milestone at={entry.created_at}>Session {words(entry.data.status)}</Milestone>;
  }
}

/** It says whose it is, unless it is the viewer's own. */
function Prompt({ prompt, person_email }: { prompt: string; person_email?: string | null }): ReactNode {
  const isOwn = useViewer().person?.email === person_email;
  return (
    <p className="prompt lines">
      {person_email && !isOwn && <small>{`${person_email}\n`}</small>}
      {prompt}
    </p>
  );
}

function Milestone({ at, children }: { at: string; children: ReactNode }): ReactNode {
  return (
    <small className="milestone">
      <span>
        {children} at {new Date(at).toLocaleTimeString()}
      </span>
    </small>
  );
}
