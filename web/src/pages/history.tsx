import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { spellOutHidden } from '../../../src/base/hidden-characters.ts';
import { authorOf, headlineOf, SUBJECT_WORDS } from '../../../src/client/history-text.ts';
import type { HistoryEntry } from '../../../src/tenancy/history/routes.ts';
import { DiffLines } from '../components/diff.tsx';
import { Page } from '../components/page.tsx';
import { Empty } from '../components/states.tsx';
import { PagedTable } from '../components/table.tsx';
import { Time } from '../components/values.tsx';
import { LIVE, useList } from '../queries.ts';

const LINES_SHOWN_AT_ONCE = 2;

export function HistoryPage(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const wanted = search.get('type') ?? '';
  const subject_type = Object.hasOwn(SUBJECT_WORDS, wanted)
    ? (wanted as HistoryEntry['subject_type'])
    : undefined;
  const filter = (
    <select
      aria-label="What was changed"
      value={subject_type ?? ''}
      onChange={({ target: { value } }) => setSearch(value ? { type: value } : {})}
    >
      <option value="">Everything</option>
      {Object.entries(SUBJECT_WORDS).map(([type, word]) => (
        <option key={type} value={type}>
          {`Changes to ${type === 'person' ? 'people' : `${word}s`}`}
        </option>
      ))}
    </select>
  );
  return (
    <Page
      title="History"
      about="Who changed environments, secrets, accounts, keys and people."
      actions={filter}
    >
      <PagedTable<HistoryEntry>
        label="History"
        list={useList('GET /v1/history', { subject_type }, LIVE)}
        empty={<Empty icon="history" title="No such change is on record" />}
        columns={{
          Who: (entry) => <strong>{spellOutHidden(authorOf(entry))}</strong>,
          What: (entry) => <Change entry={entry} />,
          When: ({ created_at }) => <Time at={created_at} />,
        }}
      />
    </Page>
  );
}

function Change({ entry }: { entry: HistoryEntry }): ReactNode {
  const headline = spellOutHidden(headlineOf(entry));
  if (entry.details.length <= LINES_SHOWN_AT_ONCE) {
    return (
      <div>
        {headline}
        {entry.details.map((line) => (
          <p key={line}>
            <small>{spellOutHidden(line)}</small>
          </p>
        ))}
      </div>
    );
  }
  return (
    <details>
      <summary>{headline}</summary>
      <DiffLines lines={entry.details} />
    </details>
  );
}
