import { Children, createElement, type ReactNode } from 'react';
import { Link } from 'wouter';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import { targetsOf, WAYS } from '../../../../src/client/call-text.ts';
import type { ToolCallRecord } from '../../../../src/engine/calls/wire.ts';
import { url } from '../../api.ts';
import { Empty } from '../../components/states.tsx';
import { Paged, Table } from '../../components/table.tsx';
import { Status, Time } from '../../components/values.tsx';
import { words } from '../../format.ts';
import { LIVE, STEADY, useList } from '../../queries.ts';
import { Export } from './export.tsx';
import { FilterBar, useFilters } from './filters.tsx';

export function Calls(): ReactNode {
  const filters = useFilters();
  const list = useList('GET /v1/tool_calls', filters, { ...LIVE, ...STEADY });
  const empty =
    Object.keys(filters).length > 0 ? (
      <Empty icon="activity" title="No call matches these filters">
        A target, an app and a tool are matched whole, such as acme/shop.{' '}
        <Link href="/activity">Show all calls</Link>
      </Empty>
    ) : (
      <Empty icon="activity" title="No call is on record yet">
        Each call appears here as it is made.
      </Empty>
    );
  return (
    <>
      <FilterBar />
      <Paged list={list} empty={empty}>
        {(calls) => (
          <div className="stack calls">
            <Export filters={filters} />
            <Table label="Tool calls" items={calls} amounts={['Time']} columns={columnsFor(calls)} />
          </div>
        )}
      </Paged>
    </>
  );
}

function name(text: string | null): ReactNode {
  return text ? <span className="name">{spellOutHidden(text)}</span> : null;
}

/** Lets a slug wrap between its words. */
function breakable(slug: string): ReactNode {
  return Children.toArray(slug.split(/(?<=_)/).flatMap((word) => [word, createElement('wbr')]));
}

function columnsFor(calls: ToolCallRecord[]): Record<string, (call: ToolCallRecord) => ReactNode> {
  return {
    Tool: ({ id, tool, via }) => (
      <Link className="subject" href={url`/activity/${id}`}>
        {breakable(spellOutHidden(tool))} <small>through {WAYS[via]}</small>
      </Link>
    ),
    ...(calls.some(({ person_id }) => person_id) && { Person: ({ person_email }) => name(person_email) }),
    Target: (call) => name(targetsOf(call)),
    ...(calls.some(({ account_name }) => account_name) && {
      Account: ({ account_name }) => name(account_name),
    }),
    Outcome: ({ outcome, code }) => (
      <span>
        <Status of={outcome} /> {code && <small>{words(code)}</small>}
      </span>
    ),
    Time: ({ created_at }) => <Time at={created_at} />,
  };
}
