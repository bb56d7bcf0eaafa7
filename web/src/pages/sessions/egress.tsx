import type { ReactNode } from 'react';
import type { EgressEntry } from '../../../../src/platform/audit/wire.ts';
import type { Deployment, Job } from '../../../../src/platform/compute/workloads/wire.ts';
import type { Session } from '../../../../src/platform/sessions/wire.ts';
import { Empty } from '../../components/states.tsx';
import { PagedTable } from '../../components/table.tsx';
import { Status } from '../../components/values.tsx';
import { words } from '../../format.ts';
import { LIVE, type LoadingList, useList } from '../../queries.ts';

export function EgressLog({
  of: { object, id },
  isOver,
}: {
  of: Session | Job | Deployment;
  isOver: boolean;
}): ReactNode {
  const list = useList(`GET /v1/${object}s/{id}/egress`, { id, limit: 200 }, isOver ? undefined : LIVE);
  return <EgressTable list={list} ownerId={id} />;
}

export function EgressTable({
  list,
  ownerId,
}: {
  list: LoadingList<EgressEntry>;
  ownerId?: string;
}): ReactNode {
  return (
    <PagedTable
      label="Egress log"
      list={list}
      empty={
        <Empty icon="webhook" title="The sandbox has sent no request">
          Each one is listed here, allowed or refused, with the secrets that the gate put into it.
        </Empty>
      }
      columns={{
        Request: ({ method, host, port, path, secrets, workload_id, count }) => (
          <div className="request" title={path}>
            <span className="mono">{`${method} ${host}${port === 443 || host === '*' ? '' : `:${port}`}`}</span>
            <small className="mono gist">{path}</small>
            {count !== null && <small>{count.toLocaleString()} more that day</small>}
            {secrets.length > 0 && <small>with {secrets.join(', ')}</small>}
            {workload_id && workload_id !== ownerId && <small className="mono">by {workload_id}</small>}
          </div>
        ),
        Verdict: ({ verdict, status, code }) => (
          <span>
            <Status of={verdict} />{' '}
            <small>
              {status} {code && words(code)}
            </small>
          </span>
        ),
        Time: ({ created_at }) => <time className="quiet">{timeOf(new Date(created_at))}</time>,
      }}
    />
  );
}

function timeOf(date: Date): string {
  return date.toDateString() === new Date().toDateString()
    ? date.toLocaleTimeString()
    : date.toLocaleString();
}
