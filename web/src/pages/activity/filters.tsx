import { type ReactNode, useMemo } from 'react';
import type { Query } from '../../../../src/client/calls.ts';
import { timeOf } from '../../../../src/client/times.ts';
import { useAddressQuery } from '../../address.ts';
import { Search } from '../../components/form.tsx';
import { useDebounced, useWholeList } from '../../queries.ts';

export type Filters = Omit<Query<'GET /v1/tool_calls'>, 'after' | 'limit'>;

const TYPED = { target: 'Target', toolkit: 'App', tool: 'Tool' };

/** A link sets these, and a button takes each away. */
const LINKED = {
  session_id: 'Session',
  account_id: 'Account',
  user_id: 'User',
  person_id: 'Person',
  until: 'Until',
};

const CHOSEN = {
  since: {
    label: 'Time',
    options: {
      '': 'Any time',
      '1h': 'Last hour',
      today: 'Today',
      '7d': 'Last 7 days',
      '30d': 'Last 30 days',
    },
  },
  outcome: {
    label: 'Outcome',
    options: {
      '': 'Any outcome',
      succeeded: 'Succeeded',
      failed: 'Failed',
      refused: 'Refused',
      unknown: 'Unknown',
    },
  },
  is_write: { label: 'Kind', options: { '': 'Reads and writes', true: 'Writes', false: 'Reads' } },
};

const NAMES = ['person_email', ...[TYPED, LINKED, CHOSEN].flatMap(Object.keys)];

/** The filters in the address, as the API takes them. The server says what is wrong with any. */
export function useFilters(): Filters {
  const [query] = useAddressQuery();
  const given = NAMES.map((name) => [name, query[name]?.trim() ?? '']).filter(([, value]) => value);
  const settled = useDebounced(String(new URLSearchParams(given)));
  return useMemo(() => {
    const filters = Object.fromEntries(new URLSearchParams(settled));
    for (const name of ['since', 'until'] as const) {
      const typed = filters[name];
      if (typed) filters[name] = timeOf(typed, name) ?? typed;
    }
    return filters;
  }, [settled]);
}

export function FilterBar(): ReactNode {
  const [query, change] = useAddressQuery();
  const emails = (useWholeList('GET /v1/people').data ?? []).map(({ email }) => email).sort();
  const people = { '': 'Anyone', ...Object.fromEntries(emails.map((email) => [email, email])) };
  const hasPeople = emails.length > 0 || query.person_email;
  const choices = { ...(hasPeople && { person_email: { label: 'Person', options: people } }), ...CHOSEN };
  const linked = Object.entries(LINKED).filter(([name]) => query[name]);
  return (
    <>
      <search className="filters">
        {Object.entries(TYPED).map(([name, label]) => (
          <Search
            key={name}
            label={label}
            value={query[name] ?? ''}
            onChange={(text) => change({ [name]: text })}
          />
        ))}
        {Object.entries(choices).map(([name, { label, options }]) => {
          const value = query[name] ?? '';
          // The address may hold what is not on offer, such as a date, or someone who was removed.
          const offered = Object.hasOwn(options, value) ? options : { ...options, [value]: value };
          return (
            <select
              key={name}
              aria-label={label}
              value={value}
              onChange={({ target }) => change({ [name]: target.value })}
            >
              {Object.entries(offered).map(([option, text]) => (
                <option key={option} value={option}>
                  {text}
                </option>
              ))}
            </select>
          );
        })}
      </search>
      {linked.length > 0 && (
        <div className="row">
          {linked.map(([name, label]) => (
            <button
              type="button"
              key={name}
              title="Remove this filter"
              onClick={() => change({ [name]: '' })}
            >
              {label} {query[name]} ×
            </button>
          ))}
        </div>
      )}
    </>
  );
}
