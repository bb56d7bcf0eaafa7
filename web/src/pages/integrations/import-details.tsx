import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { spellOutHidden } from '../../../../src/base/hidden-characters.ts';
import { optionLines, originOf } from '../../../../src/client/import-words.ts';
import type { ReportedImport } from '../../../../src/engine/imports/wire.ts';
import { api, url } from '../../api.ts';
import { ConfirmButton, FormButton } from '../../components/dialog.tsx';
import { Facts, Section } from '../../components/page.tsx';
import { Code, Time } from '../../components/values.tsx';
import { count } from '../../format.ts';
import { useGet } from '../../queries.ts';

export function ImportDetails({ slug }: { slug: string }): ReactNode {
  const [, navigate] = useLocation();
  const { data: imported } = useGet('GET /v1/toolkits/{slug}', { slug });
  if (!imported) return null;
  const isServer = imported.kind === 'mcp' || imported.kind === 'mcp_package';
  const isListed = isServer || imported.status === 'needs_account';
  const options = optionLines(imported).join('\n');
  const actions = (
    <>
      {imported.url && (
        <FormButton
          label={isListed ? 'List its tools again' : 'Import again'}
          verb={isListed ? 'List' : 'Import'}
          look={imported.status === 'ready' ? undefined : 'primary'}
          action={() => api.call('POST /v1/toolkits', {}, { slug })}
          outcome={(made) => <ImportOutcome of={made} />}
        >
          <p>
            It is imported from {imported.url} with the same options, and its accounts are kept. Agents get
            its tools as they are now{isServer && ', without a review'}.
          </p>
        </FormButton>
      )}
      <ConfirmButton
        label="Delete"
        subject={imported.name}
        dependentsOf={['GET /v1/toolkits/{slug}/dependents', { slug }]}
        action={() => api.call('DELETE /v1/toolkits/{slug}', { slug }).then(() => navigate('/integrations'))}
      >
        Its tools, accounts and OAuth apps are deleted.
      </ConfirmButton>
    </>
  );
  return (
    <Section title="Import" actions={actions}>
      <div className="card padded">
        <Facts
          of={{
            ...originOf(imported),
            Imported: <Time at={imported.updated_at} />,
            Options: options && <span className="mono lines">{options}</span>,
          }}
        />
      </div>
      <Report of={imported} />
    </Section>
  );
}

export function ImportOutcome({ of: made }: { of: ReportedImport }): ReactNode {
  return (
    <>
      <p>
        Imported <Link href={url`/integrations/${made.slug}`}>{made.name}</Link>
        {made.status === 'ready' && ` with ${count(made.tools_count, 'tool')}`}.
      </p>
      <Report of={made} />
    </>
  );
}

function Report({ of: { status, notes, skipped } }: { of: ReportedImport }): ReactNode {
  const lines = [...notes, ...skipped.map(({ operation, reason }) => `Skipped ${operation}: ${reason}`)];
  return (
    <>
      {status === 'needs_account' && (
        <p className="notice warn">
          This server lists its tools only to an account. Connect one, then list its tools again.
        </p>
      )}
      {lines.length > 0 && <Code value={lines.map(spellOutHidden).join('\n')} />}
    </>
  );
}
