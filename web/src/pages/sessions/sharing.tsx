import type { ReactNode } from 'react';
import type { Share } from '../../../../src/platform/sessions/access/shares.ts';
import type { Session } from '../../../../src/platform/sessions/wire.ts';
import type { Person } from '../../../../src/tenancy/people/wire.ts';
import { api } from '../../api.ts';
import { ActionButton } from '../../components/action-button.tsx';
import { FormButton } from '../../components/dialog.tsx';
import { Select } from '../../components/form.tsx';
import { LIVE, useGet, useWholeList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';

/** Empty for one person on a laptop, and for a key that may not list them. */
export function usePeople(): Person[] {
  return useWholeList('GET /v1/people', {}, { enabled: useViewer().may('listPeople') }).data ?? [];
}

/** Nothing unless the workspace has someone to share with. */
export function Sharing({ session }: { session: Session }): ReactNode {
  const { id, rights } = session;
  const others = usePeople().filter((person) => person.id !== session.person_id);
  const shares = useGet('GET /v1/sessions/{id}/shares', { id }, { ...LIVE, enabled: others.length > 0 }).data
    ?.data;
  if (!shares) return null;
  const mayManage = rights.includes('manage');
  return (
    <section className="card padded stack" aria-label="Sharing">
      <h2>Sharing</h2>
      {shares.length === 0 && <p className="quiet">It is shared with no member. Admins can see it.</p>}
      {shares.map(({ person_id, person_email, access }) => (
        <div key={person_id} className="row spread">
          <div className="lines">
            {person_email ?? 'Everyone'} <small>can {access}</small>
          </div>
          {mayManage && (
            <ActionButton
              action={() =>
                api.call('DELETE /v1/sessions/{id}/shares/{person}', { id, person: person_id ?? 'everyone' })
              }
            >
              Take back
            </ActionButton>
          )}
        </div>
      ))}
      {mayManage && <ShareButton session={session} others={others} />}
    </section>
  );
}

function ShareButton({ session, others }: { session: Session; others: Person[] }): ReactNode {
  const { id, has_personal_accounts } = session;
  return (
    <FormButton
      label="Share"
      title="Share this session"
      verb="Share"
      action={({ person = '', access }) =>
        api.call(
          'PUT /v1/sessions/{id}/shares/{person}',
          { id, person },
          { access: access as Share['access'] },
        )
      }
    >
      <Select
        name="person"
        label="With"
        options={[
          ['everyone', 'Everyone in the workspace'],
          ...others.map(({ id, email }): [string, string] => [id, email]),
        ]}
        hint="They see its whole transcript and all its files."
        required
      />
      {has_personal_accounts ? (
        <p>They can only view it, since it acts through personal accounts.</p>
      ) : (
        <Select
          name="access"
          label="They can"
          defaultValue="view"
          options={[
            ['view', 'View it'],
            ['work', 'Work in it'],
          ]}
          hint="To work is to prompt, run commands, change files and decide approvals."
          required
        />
      )}
    </FormButton>
  );
}
