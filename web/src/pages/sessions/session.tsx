import { type ReactNode, useState } from 'react';
import { useParams } from 'wouter';
import type { Session } from '../../../../src/platform/sessions/wire.ts';
import { api } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { ConfirmButton } from '../../components/dialog.tsx';
import { Choice, Page } from '../../components/page.tsx';
import { Loaded } from '../../components/states.tsx';
import { Status } from '../../components/values.tsx';
import { useGet } from '../../queries.ts';
import { Changes, UnfetchedWarning } from './changes.tsx';
import { Composer } from './composer.tsx';
import { EgressLog } from './egress.tsx';
import { Meters } from './meters.tsx';
import { Transcript } from './transcript.tsx';

const VIEWS = { transcript: 'Transcript', changes: 'Changes', egress: 'Egress log' };

export function SessionPage(): ReactNode {
  const { id = '' } = useParams();
  return (
    <Loaded query={useGet('GET /v1/sessions/{id}', { id }, { refetchInterval: 1500 })}>
      {(session) => <SessionView session={session} />}
    </Loaded>
  );
}

function SessionView({ session }: { session: Session }): ReactNode {
  const [view, setView] = useState<keyof typeof VIEWS>('transcript');
  const { id, status } = session;
  const isOver = status === 'ended' || status === 'failed';
  const actions = !isOver && (
    <>
      {session.kept_since && (
        <ActionButton action={() => api.call('POST /v1/sessions/{id}/stop', { id })}>
          Stop sandbox
        </ActionButton>
      )}
      {status === 'paused' ? (
        <ActionButton key="resume" action={() => api.call('POST /v1/sessions/{id}/resume', { id })}>
          Resume
        </ActionButton>
      ) : (
        <ActionButton key="pause" action={() => api.call('POST /v1/sessions/{id}/pause', { id })}>
          Pause
        </ActionButton>
      )}
      <ConfirmButton
        label="End"
        subject="this session"
        action={() => api.call('POST /v1/sessions/{id}/end', { id })}
      >
        Its files are deleted, and it cannot be resumed. The transcript stays. <UnfetchedWarning id={id} />
      </ConfirmButton>
    </>
  );
  return (
    <Page
      title={session.environment_name}
      parent={['Sessions', '/sessions']}
      badge={<Status of={status} />}
      actions={actions}
    >
      <div className="session">
        <div className="stack">
          <Choice label="View" options={VIEWS} value={view} onChange={setView} />
          <div className="card conversation" hidden={view !== 'transcript'}>
            {/* Hidden, its items would measure nothing. Only the prompt being typed is kept. */}
            {view === 'transcript' && <Transcript id={id} isOver={isOver} />}
            {!isOver && <Composer id={id} isRunning={status === 'running'} />}
          </div>
          {view === 'changes' && <Changes id={id} isOver={isOver} />}
          {view === 'egress' && <EgressLog of={session} isOver={isOver} />}
        </div>
        <Meters session={session} isOver={isOver} />
      </div>
    </Page>
  );
}
