import { type ReactNode, useDeferredValue, useState } from 'react';
import { Link } from 'wouter';
import { countsInWords } from '../../../../src/client/tool-counts.ts';
import { awaitsAccount } from '../../../../src/client/toolkit-words.ts';
import type { ToolkitListing } from '../../../../src/engine/composio/catalog-wire.ts';
import { url } from '../../api.ts';
import { Search } from '../../components/form.tsx';
import { Page, Section } from '../../components/page.tsx';
import { Empty, Loaded, Problem } from '../../components/states.tsx';
import { Badge } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { useWholeList } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { AccountsTable, useAccounts } from './accounts.tsx';
import { ImportToolkit } from './import-form.tsx';
import { WaitingChanges } from './tool-changes.tsx';

/** How far a tool is proven. */
export const EVIDENCE = {
  tested: 'Run against a server that Tollgate’s authors did not write',
  checked: 'Its requests match the vendor’s own description',
  compiled: 'Only built, from a description or from documentation, and never run against the app',
};

const KINDS = {
  written: 'written',
  vendor_mcp: 'vendor’s server',
  compiled: 'compiled',
  imported: 'imported',
};

export function CatalogPage(): ReactNode {
  const accounts = useAccounts({ everyone: true });
  const mayImport = useViewer().may('importToolkit');
  const catalog = useWholeList('GET /api/v3.1/toolkits', {}, { staleTime: 60_000 });
  const [search, setSearch] = useState('');
  const [category, setCategory] = useState('');
  const [kind, setKind] = useState('');
  const terms = useDeferredValue(search).toLowerCase().split(/\s+/);
  const matches = (toolkit: ToolkitListing): boolean => {
    const text = `${toolkit.slug} ${toolkit.name} ${toolkit.meta.description}`.toLowerCase();
    const isChosen = (!category || categoryOf(toolkit) === category) && (!kind || toolkit.kind === kind);
    return isChosen && terms.every((term) => text.includes(term));
  };
  const filters = (
    <>
      <Search label="Search the catalog" value={search} onChange={setSearch} />
      <select aria-label="Category" value={category} onChange={({ target }) => setCategory(target.value)}>
        <option value="">All categories</option>
        {[...new Set(catalog.data?.map(categoryOf))].sort().map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <select aria-label="Kind" value={kind} onChange={({ target }) => setKind(target.value)}>
        <option value="">All kinds</option>
        {Object.entries(KINDS).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </>
  );

  return (
    <Page
      title="Integrations"
      about="Connect an account once. Agents then use it through the gate, and never see its credential."
      actions={mayImport && <ImportToolkit />}
    >
      <WaitingChanges />
      <Problem error={accounts.error} retry={accounts.refetch} />
      {accounts.data?.[0] && (
        <Section title="Connected accounts">
          <AccountsTable accounts={accounts.data} />
        </Section>
      )}
      <Section title="Catalog" actions={filters}>
        {kind === 'vendor_mcp' && (
          <p className="quiet">
            Each is the vendor’s own MCP server, which Tollgate’s authors have never tried. Nothing is sent to
            one until you connect it.
          </p>
        )}
        <Loaded query={catalog}>{(toolkits) => <Cards toolkits={toolkits.filter(matches)} />}</Loaded>
      </Section>
    </Page>
  );
}

function Cards({ toolkits }: { toolkits: ToolkitListing[] }): ReactNode {
  if (toolkits.length === 0) {
    return (
      <Empty icon="integration" title="No toolkit matches">
        If the app has an OpenAPI description or an MCP server, an admin can import it.
      </Empty>
    );
  }
  return (
    <div className="catalog">
      {toolkits.map((toolkit) => (
        <Card key={toolkit.slug} toolkit={toolkit} />
      ))}
    </div>
  );
}

function Card({ toolkit }: { toolkit: ToolkitListing }): ReactNode {
  const { slug, name, kind, meta, tools_by_kind } = toolkit;
  const tools = kind === 'written' ? countsInWords(tools_by_kind) : count(meta.tools_count, 'tool');
  return (
    <Link className="card" href={url`/integrations/${slug}`}>
      <span className="row">
        <span className="monogram" aria-hidden="true">
          {name.charAt(0)}
        </span>
        <strong>{name}</strong>
      </span>
      <span className="quiet blurb">{meta.description}</span>
      <span className="row spread">
        <small>{awaitsAccount(toolkit) ? 'Tools once connected' : tools}</small>
        <Badge tone={kind === 'written' ? 'good' : 'plain'}>{KINDS[kind]}</Badge>
      </span>
    </Link>
  );
}

export function EvidenceBadge({ of }: { of: ToolkitListing['evidence'] }): ReactNode {
  return <Badge tone={of === 'compiled' ? 'plain' : 'good'}>{of}</Badge>;
}

function categoryOf({ meta }: ToolkitListing): string {
  return (meta.categories as { name: string }[])[0]?.name ?? '';
}
