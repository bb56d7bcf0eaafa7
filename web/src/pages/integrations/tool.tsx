import { type ReactNode, useState } from 'react';
import { Link, useParams } from 'wouter';
import { VENDOR_MEANING } from '../../../../src/client/toolkit-words.ts';
import type { ToolInfo } from '../../../../src/engine/composio/catalog-wire.ts';
import { api, url } from '../../api.ts';
import { onSubmit, Select, type Values } from '../../components/form.tsx';
import { Choice, Facts, Page, Section } from '../../components/page.tsx';
import { argumentsOf, SchemaFields } from '../../components/schema-fields.tsx';
import { Loaded, Problem } from '../../components/states.tsx';
import { Code, Tags } from '../../components/values.tsx';
import { useAction, useGet } from '../../queries.ts';
import { useViewer } from '../../viewer.ts';
import { accountName, useAccounts } from './accounts.tsx';
import { EVIDENCE } from './catalog.tsx';
import { ToolResult } from './tool-result.tsx';

const SCHEMAS = { input_parameters: 'Input', output_parameters: 'Output' };

export function ToolPage(): ReactNode {
  const [schema, setSchema] = useState<keyof typeof SCHEMAS>('input_parameters');
  return (
    <Loaded query={useGet('GET /api/v3.1/tools/{slug}', { slug: useParams().tool ?? '' })}>
      {(tool) => (
        <Page
          title={tool.name}
          parent={[tool.toolkit.name, url`/integrations/${tool.toolkit.slug}`]}
          badge={<Tags of={tool.tags} />}
          about={tool.description}
        >
          <div className="card padded">
            <Facts
              of={{
                Slug: <span className="mono">{tool.slug}</span>,
                Kind: tool.kind === 'vendor_mcp' ? VENDOR_MEANING : tool.kind,
                Evidence: tool.kind !== 'vendor_mcp' && EVIDENCE[tool.evidence],
                Scopes: tool.scopes.join(', '),
              }}
            />
          </div>
          <div className="columns">
            <Section title="Try it">
              <TryTool tool={tool} />
            </Section>
            <Section
              title="Schema"
              actions={<Choice label="Schema" options={SCHEMAS} value={schema} onChange={setSchema} />}
            >
              <Code value={tool[schema]} />
            </Section>
          </div>
        </Page>
      )}
    </Loaded>
  );
}

function TryTool({ tool }: { tool: ToolInfo }): ReactNode {
  const { slug, name } = tool.toolkit;
  const accounts = useAccounts().data?.filter(
    ({ toolkit, status }) => toolkit === slug && status === 'ACTIVE',
  );
  const lacksAccount = !tool.no_auth && accounts?.length === 0;
  const isForSessions = useViewer().kind === 'member' && tool.no_auth;
  const run = useAction(async (values: Values) => {
    const body = {
      connected_account_id: values.account,
      arguments: argumentsOf(tool.input_parameters, values),
    };
    const { data, error } = await api.call('POST /api/v3.1/tools/execute/{slug}', { slug: tool.slug }, body);
    if (error) throw new Error(error);
    return data;
  });
  if (isForSessions) {
    return (
      <p className="card padded quiet">It has no personal accounts, so you can use it only in a session.</p>
    );
  }
  return (
    <form className="card padded stack" onSubmit={onSubmit((values) => run.mutate(values))}>
      {lacksAccount && (
        <p className="notice warn">
          <span>
            It needs an account. <Link href={url`/integrations/${slug}`}>Connect {name}</Link> first.
          </span>
        </p>
      )}
      {accounts?.[0] && (
        <Select
          name="account"
          label="Account"
          defaultValue={accounts.find(({ is_default }) => is_default)?.account_id ?? ''}
          options={accounts.map((account) => [
            account.account_id,
            `${accountName(account)}${account.personal ? ' (personal)' : ''}`,
          ])}
          required
        />
      )}
      <SchemaFields schema={tool.input_parameters} />
      <div className="row">
        <button
          type="submit"
          className={tool.tags.includes('destructiveHint') ? 'danger' : 'primary'}
          disabled={lacksAccount || run.isPending}
          aria-busy={run.isPending}
        >
          Run
        </button>
        <small>This is a real call to {name}. No approval holds it.</small>
      </div>
      <Problem error={run.error} />
      <output>{run.isSuccess && <ToolResult data={run.data} />}</output>
    </form>
  );
}
