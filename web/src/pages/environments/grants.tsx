import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { WHOSE_ACCOUNTS } from '../../../../src/client/toolkit-words.ts';
import type { Grants } from '../../../../src/platform/environments/preview/wire.ts';
import { url } from '../../api.ts';
import { Facts } from '../../components/page.tsx';
import { Empty } from '../../components/states.tsx';
import { Badge, SCROLLS, Tags, tagName } from '../../components/values.tsx';
import { count, number } from '../../format.ts';
import { AddSecret, Bindings } from '../secrets.tsx';

export function GrantsView({ grants }: { grants: Grants | null }): ReactNode {
  if (!grants) {
    return (
      <Empty icon="environment" title="Nothing to preview">
        Fix the error, and this shows the tools, hosts and secrets that the file grants.
      </Empty>
    );
  }
  const { toolkits, other_toolkits: others, hosts, secrets, permissions } = grants;
  const rest = {
    Accounts: grants.accounts && WHOSE_ACCOUNTS[grants.accounts],
    Image: grants.image,
    'Image login': grants.image_secret,
    Repositories: grants.repositories.map(({ name, access }) => `${name}, ${access}`).join('\n'),
    Setup: grants.setup.join('\n'),
    Toolchains: grants.toolchains
      .map(({ name, version }) => `${name}: ${version ?? 'not on this server'}`)
      .join('\n'),
    Sandbox: grants.keep_alive && `kept ${grants.keep_alive}`,
    'Meta tools': grants.meta_tools.join('\n'),
    'MCP clients':
      grants.daily_tool_call_cap !== null &&
      `${count(grants.daily_tool_call_cap, 'tool call')} a day for each person`,
    'Agent set-up': grants.agent_setup.join('\n'),
    Compute: grants.compute && 'training jobs and deployments',
    'MCP servers': grants.mcp_servers
      .map(({ name, url, command }) => `${name}: ${url ?? command}`)
      .join('\n'),
    'Allowed only': permissions.allow && (permissions.allow.join('\n') || 'nothing'),
    Denied: permissions.deny?.join('\n'),
  };
  return (
    <>
      <Group title="Tools" none="It can use no app.">
        {[
          ...toolkits.map((toolkit) => <ToolkitGrant key={toolkit.slug} toolkit={toolkit} />),
          ...(others ? [<OtherToolkits key="all others" others={others} />] : []),
        ]}
      </Group>
      <Group title="Hosts" none="It can reach no host.">
        {hosts.map(({ host, reason }) => (
          <div key={host + reason} className="row spread">
            {host === '*' ? <Badge tone="warn">any public host</Badge> : <span className="mono">{host}</span>}
            <small>{reason}</small>
          </div>
        ))}
      </Group>
      <Group title="Secrets" none="It gets no placeholder.">
        {secrets.map(({ name, is_stored, bindings }) => (
          <div key={name} className="row spread">
            <strong className="mono">{name}</strong>
            {is_stored ? <Bindings of={bindings} /> : <AddSecret name={name} />}
          </div>
        ))}
      </Group>
      {Object.values(rest).some(Boolean) && (
        <div className="card padded">
          <Facts
            of={Object.fromEntries(
              Object.entries(rest).map(([name, text]) => [
                name,
                text && (
                  <span key={name} className="mono lines">
                    {text}
                  </span>
                ),
              ]),
            )}
          />
        </div>
      )}
    </>
  );
}

function Group({ title, none, children }: { title: string; none: string; children: ReactNode[] }): ReactNode {
  return (
    <section className="card grants" aria-label={title}>
      <h2>{title}</h2>
      {children.length > 0 ? children : <p className="quiet">{none}</p>}
    </section>
  );
}

function ToolkitGrant({ toolkit }: { toolkit: Grants['toolkits'][number] }): ReactNode {
  const { slug, name, tools, tools_left_out, needs_account } = toolkit;
  const [isOpen, setOpen] = useState(false);
  const held = tools.filter(({ needs_approval }) => needs_approval).length;
  return (
    <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <strong>{name}</strong>
        <span className="quiet grow">
          {count(tools.length, 'tool')}
          {held > 0 && `, ${number(held)} with approval`}
          {tools_left_out > 0 && `, ${number(tools_left_out)} left out`}
        </span>
        {needs_account && <Badge tone="warn">no account</Badge>}
      </summary>
      {isOpen && needs_account && <Link href={url`/integrations/${slug}`}>Connect {name}</Link>}
      {isOpen && (
        <ul className="granted-tools" {...SCROLLS}>
          {tools.map(({ slug, tags, needs_approval }) => (
            <li key={slug} className="row">
              <span className="mono grow">{slug}</span>
              <Tags of={tags.filter((tag) => ['readOnlyHint', 'destructiveHint'].includes(tag))} />
              {needs_approval && <Badge tone="warn">approval</Badge>}
            </li>
          ))}
        </ul>
      )}
    </details>
  );
}

function OtherToolkits({
  others: { slugs, with_tags, without_tags },
}: {
  others: NonNullable<Grants['other_toolkits']>;
}): ReactNode {
  return (
    <details>
      <summary>
        <strong>{count(slugs.length, 'toolkit')} of the catalog</strong>
        <span className="quiet grow">
          {with_tags ? `tools tagged ${with_tags.map(tagName).join(' or ')}` : 'every tool'}
          {without_tags.length > 0 && `, unless tagged ${without_tags.map(tagName).join(' or ')}`}
        </span>
      </summary>
      <p className="mono quiet">{slugs.join(', ')}</p>
    </details>
  );
}
