import type { ReactNode } from 'react';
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

export const SESSION_TABLE = {
  label: 'Sessions',
  amounts: ['Tool calls', 'Cost', 'Started'],
  columns: {
    Session: ({ id, environment_name }: Session) => (
      <Link className="subject" href={url`/sessions/${id}`}>
        {environment_name} <small className="mono">{id}</small>
      </Link>
    ),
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
  const empty = (
    <Empty icon="session" title="No sessions yet">
      Start one here, or on a folder of yours with <code>tollgate run</code>.
    </Empty>
  );
  return (
    <Page
      title="Sessions"
      about="Each is one agent in one sandbox, with its own files, cap and budget."
      actions={<NewSession />}
    >
      <PagedTable list={useList('GET /v1/sessions', {}, LIVE)} empty={empty} {...SESSION_TABLE} />
    </Page>
  );
}
