import type { ReactNode } from 'react';
import { outcomesInWords } from '../../../../src/client/tool-counts.ts';
import type { ToolkitDetails } from '../../../../src/engine/composio/catalog-wire.ts';
import { api } from '../../api.ts';
import { Section } from '../../components/page.tsx';
import { Problem } from '../../components/states.tsx';
import { Badge } from '../../components/values.tsx';
import { useAction } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { useAccounts } from './accounts.tsx';

const TONES = { passed: 'good', failed: 'bad', unclear: 'warn', skipped: 'plain' } as const;

export function CheckToolkit({ toolkit: { slug, name, no_auth } }: { toolkit: ToolkitDetails }): ReactNode {
  const isMember = useViewer().kind === 'member';
  const active =
    useAccounts().data?.filter(({ toolkit, status }) => toolkit === slug && status === 'ACTIVE') ?? [];
  const personal = active.length > 0 && active.every((account) => account.personal);
  const check = useAction(() => api.call('POST /v1/toolkits/{slug}/check', { slug }, { personal }));
  if (no_auth ? isMember : active.length === 0) return null;
  const button = (
    <button
      type="button"
      disabled={check.isPending}
      aria-busy={check.isPending}
      onClick={() => check.mutate()}
    >
      Try the read-only tools
    </button>
  );
  return (
    <Section title="Check" actions={button}>
      <Problem error={check.error} />
      {check.data ? (
        <div className="card padded stack">
          <strong role="status">{outcomesInWords(check.data.tools)}</strong>
          <ul className="stack check-report">
            {check.data.tools.map(({ tool, outcome, detail }) => (
              <li key={tool} className="row">
                <Badge tone={TONES[outcome]}>{outcome}</Badge>
                <span className="mono">{tool}</span>
                <span className="quiet">{detail}</span>
              </li>
            ))}
          </ul>
        </div>
      ) : (
        <p className="card padded quiet">
          This makes real calls to {name} with {personal ? 'your' : 'the'} default account, and changes
          nothing. The report holds none of your data.
        </p>
      )}
    </Section>
  );
}
