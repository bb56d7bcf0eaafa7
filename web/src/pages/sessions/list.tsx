import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Session } from '../../../../src/platform/sessions/wire.ts';
import { url } from '../../api.ts';
import { Page } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Status, Time } from '../../components/values.tsx';
import { number, usd, words } from '../../format.ts';
import { LIVE, useList } from '../../queries.ts';
import { NewSession } from './new-session.tsx';
import { usePeople } from './sharing.tsx';

export const SESSION_TABLE = {
  label: 'Sessions',
  amounts: ['Tool calls', 'Cost', 'Started'],
  columns: {
    Session: ({ id, environment_name }: Session) => (
      <Link className="subject" href={url`/sessions/${id}`}>
        {environment_name} <small className="mono">{id}</small>
      </Link>
    ),
    Person: ({ person_email }: Session) => person_email,
    Status: ({ status, failure_code }: Session) => (
      <span>
        <Status of={status} /> {failure_code && <small>{words(failure_code)}</small>}
      </span>
    ),
    'Tool calls': ({ tool_calls }: Session) => number(tool_calls),
    Cost: ({ usage }: Session) => usd(usage.total_usd),
    Started: ({ created_at }: Session) => <Time at={created_at} />,
  },
};

export function SessionsPage(): ReactNode {
  const people = usePeople();
  const [personId, setPersonId] = useState('');
  const filter = people.length > 0 && (
    <select aria-label="Person" value={personId} onChange={({ target }) => setPersonId(target.value)}>
      <option value="">Anyone's</option>
      {people.map(({ id, email }) => (
        <option key={id} value={id}>
          {email}
        </option>
      ))}
    </select>
  );
  const empty = personId ? (
    <Empty icon="session" title="No session of theirs is open to you" />
  ) : (
    <Empty icon="session" title="No sessions yet">
      Start one here, or on a folder of yours with <code>tollgate run</code>.
    </Empty>
  );
  return (
    <Page
      title="Sessions"
      about="Each is one agent in one sandbox, with its own files, cap and budget."
      actions={
        <>
          {filter}
          <NewSession />
        </>
      }
    >
      <PagedTable
        list={useList('GET /v1/sessions', { person_id: personId || undefined }, LIVE)}
        empty={empty}
        {...SESSION_TABLE}
      />
    </Page>
  );
}
