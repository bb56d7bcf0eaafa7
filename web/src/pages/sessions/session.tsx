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
import { useViewer } from '../../viewer.ts';
import { Changes, UnfetchedWarning } from './changes.tsx';
import { Composer } from './composer.tsx';
import { EgressLog } from './egress.tsx';
import { Meters } from './meters.tsx';
import { usePeople } from './sharing.tsx';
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
  const { id, status, rights } = session;
  const isOver = status === 'ended' || status === 'failed';
  // With no people, an admin's hold binds nobody.
  const isHeld = usePeople().length > 0 && session.is_held_by_admin;
  const mayWork = rights.includes('work');
  return (
    <Page
      title={session.environment_name}
      parent={['Sessions', '/sessions']}
      badge={<Status of={status} />}
      actions={!isOver && <Actions session={session} isHeld={isHeld} />}
    >
      <div className="session">
        <div className="stack">
          {!isOver && <Restriction session={session} isHeld={isHeld} />}
          <Choice label="View" options={VIEWS} value={view} onChange={setView} />
          <div className="card conversation" hidden={view !== 'transcript'}>
            {/* Hidden, its items would measure nothing. Only the prompt being typed is kept. */}
            {view === 'transcript' && <Transcript id={id} isOver={isOver} mayWork={mayWork} />}
            {!isOver && mayWork && <Composer id={id} isRunning={status === 'running'} />}
          </div>
          {view === 'changes' && <Changes id={id} isOver={isOver} mayWork={mayWork} />}
          {view === 'egress' && <EgressLog of={session} isOver={isOver} />}
        </div>
        <Meters session={session} isOver={isOver} />
      </div>
    </Page>
  );
}

interface Held {
  session: Session;
  /** By an admin. */
  isHeld: boolean;
}

function Actions({ session, isHeld }: Held): ReactNode {
  const { id, status, rights } = session;
  const isAdmin = useViewer().kind !== 'member';
  const [mayStop, mayWork] = [rights.includes('stop'), rights.includes('work')];
  const button = (label: string, verb: 'interrupt' | 'pause' | 'resume' | 'stop'): ReactNode => (
    <ActionButton key={verb} action={() => api.call(`POST /v1/sessions/{id}/${verb}`, { id })}>
      {label}
    </ActionButton>
  );
  return (
    <>
      {mayStop && !mayWork && status === 'running' && button('Stop run', 'interrupt')}
      {mayStop && session.kept_since && button('Stop sandbox', 'stop')}
      {(isHeld ? isAdmin || mayWork : status === 'paused' && mayWork) && button('Resume', 'resume')}
      {mayStop && status !== 'paused' && button('Pause', 'pause')}
      {rights.includes('manage') && (
        <ConfirmButton
          label="End"
          subject="this session"
          action={() => api.call('POST /v1/sessions/{id}/end', { id })}
        >
          Its files are deleted, and it cannot be resumed. The transcript stays. <UnfetchedWarning id={id} />
        </ConfirmButton>
      )}
    </>
  );
}

/** Says why the prompt is missing, or that members are kept out. */
function Restriction({ session: { rights, has_personal_accounts, person_email }, isHeld }: Held): ReactNode {
  if (isHeld) {
    return (
      <p className="notice warn">
        An admin has stopped this session. No member can work in it until an admin resumes it.
      </p>
    );
  }
  if (rights.includes('work')) return null;
  return (
    <p className="notice busy">
      {has_personal_accounts
        ? `This session acts through the personal accounts of ${person_email}. Only they can work in it, with a sign-in of their own.`
        : 'This session is shared with you to view.'}
    </p>
  );
}
