import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'wouter';
import { factsOf, sourceInWords } from '../../../../src/client/toolkit-words.ts';
import type { ToolkitDetails } from '../../../../src/engine/composio/catalog-wire.ts';
import { url } from '../../api.ts';
import { Search } from '../../components/form.tsx';
import { Choice, Facts, Page, Section } from '../../components/page.tsx';
import { Empty, Loaded } from '../../components/states.tsx';
import { Paged } from '../../components/table.tsx';
import { Tags } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { LIVE, STEADY, useDebounced, useGet, useList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { EgressTable } from '../sessions/egress.tsx';
import { AccountsTable, useAccounts } from './accounts.tsx';
import { EvidenceBadge } from './catalog.tsx';
import { CheckToolkit } from './check.tsx';
import { Connect } from './connect.tsx';
import { VendorAccounts } from './connect-vendor.tsx';
import { ImportDetails } from './import-details.tsx';
import { ToolChanges } from './tool-changes.tsx';

const TAG_FILTERS = { '': 'All', readOnlyHint: 'Read-only', destructiveHint: 'Destructive' };

export function ToolkitPage(): ReactNode {
  const { may } = useViewer();
  return (
    <Loaded query={useGet('GET /api/v3.1/toolkits/{slug}', { slug: useParams().slug ?? '' })}>
      {(toolkit) => (
        <Page
          title={toolkit.name}
          parent={['Integrations', '/integrations']}
          about={toolkit.meta.description}
        >
          <div className="card padded">
            <Facts
              of={{
                Slug: <span className="mono">{toolkit.slug}</span>,
                ...factsOf(toolkit),
                'Compiled from': toolkit.compiled_from && sourceInWords(toolkit.compiled_from),
                'Calls go to':
                  toolkit.server === 'packaged'
                    ? 'An MCP server in a sandbox'
                    : toolkit.base_url && <span className="mono">{toolkit.base_url}</span>,
                Account: toolkit.no_auth && 'None is needed',
              }}
            />
          </div>
          {!toolkit.no_auth && <Accounts toolkit={toolkit} />}
          {isListedByServer(toolkit) && may('listToolChanges') && <ToolChanges slug={toolkit.slug} />}
          <CheckToolkit key={toolkit.slug} toolkit={toolkit} />
          {toolkit.kind === 'imported' && may('getImportedToolkit') && <ImportDetails slug={toolkit.slug} />}
          <Notes toolkit={toolkit} />
          {toolkit.meta.tools_count > 0 && <Tools toolkit={toolkit} />}
          {toolkit.server === 'packaged' && may('listToolkitRequests') && <Requests slug={toolkit.slug} />}
        </Page>
      )}
    </Loaded>
  );
}

function isListedByServer({ server, kind }: ToolkitDetails): boolean {
  return server !== undefined && kind !== 'written';
}

function Notes({ toolkit: { notes, left_out, triggers } }: { toolkit: ToolkitDetails }): ReactNode {
  const lines = [
    ...notes,
    ...triggers.map(({ slug, description }) => `The trigger ${slug}: ${description}`),
    ...left_out.map(({ slug, reason }) => `${slug} is left out. ${reason}`),
  ];
  if (lines.length === 0) return null;
  return (
    <Section title="Good to know">
      <div className="card padded stack">
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
    </Section>
  );
}

function Accounts({ toolkit }: { toolkit: ToolkitDetails }): ReactNode {
  const list = (
    <Loaded query={useAccounts({ everyone: true })}>
      {(all) => {
        const accounts = all.filter((account) => account.toolkit === toolkit.slug);
        if (accounts.length > 0) return <AccountsTable accounts={accounts} />;
        return (
          <p className="card padded quiet">
            No account yet. Agents can use {toolkit.name} once one is connected.
          </p>
        );
      }}
    </Loaded>
  );
  if (toolkit.kind === 'vendor_mcp') return <VendorAccounts toolkit={toolkit}>{list}</VendorAccounts>;
  return (
    <Section title="Accounts" actions={<Connect toolkit={toolkit} />}>
      {list}
    </Section>
  );
}

function Tools({ toolkit }: { toolkit: ToolkitDetails }): ReactNode {
  const { slug, meta } = toolkit;
  const [search, setSearch] = useState('');
  const [tags, setTags] = useState<keyof typeof TAG_FILTERS>('');
  const query = {
    toolkit_slug: slug,
    query: useDebounced(search).trim() || undefined,
    tags: tags || undefined,
    limit: 25,
  };
  const filters = (
    <>
      <Search label="Search by what it does" value={search} onChange={setSearch} />
      <Choice label="Tag" options={TAG_FILTERS} value={tags} onChange={setTags} />
    </>
  );
  const empty = (
    <Empty icon="integration" title="No tool matches">
      Try other words, or another tag.
    </Empty>
  );
  return (
    <Section title={count(meta.tools_count, 'tool')} actions={filters}>
      <Paged list={useList('GET /api/v3.1/tools', query, STEADY)} empty={empty}>
        {(tools) => (
          <div className="card tool-list">
            {tools.map((tool) => (
              <Link key={tool.slug} href={url`/integrations/${slug}/${tool.slug}`}>
                <span className="row">
                  <strong className="mono grow">{tool.slug}</strong>
                  <Tags of={tool.tags} />
                  {!isListedByServer(toolkit) && <EvidenceBadge of={tool.evidence} />}
                </span>
                <span className="quiet gist">{tool.description}</span>
              </Link>
            ))}
          </div>
        )}
      </Paged>
    </Section>
  );
}

function Requests({ slug }: { slug: string }): ReactNode {
  return (
    <Section title="Its requests">
      <EgressTable list={useList('GET /v1/toolkits/{slug}/requests', { slug, limit: 25 }, LIVE)} />
    </Section>
  );
}
