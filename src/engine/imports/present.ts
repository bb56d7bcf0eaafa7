import { isoTime } from '../../base/clock.ts';
import { readJson } from '../../base/json.ts';
import { withoutQuery } from '../../base/outbound/fetch-bounded.ts';
import type { Parts } from '../../base/parts.ts';
import { redirectUriOf } from '../accounts/auth/oauth-app.ts';
import type { About } from '../openapi/compiled.ts';
import { packageOf } from '../toolkit/mcp-server.ts';
import type { ImportSummary } from './imports.ts';
import { optionsOf } from './remembered.ts';
import type { ImportInfo, ReportedImport } from './wire.ts';

type PresentParts = Parts<'catalogs' | 'cipher' | 'publicUrl'>;

export function present(parts: PresentParts, row: Omit<ImportSummary, 'report'>): ImportInfo {
  const { id, slug, kind, status, url } = row;
  const { name, baseUrl, auth }: About = readJson(row.about);
  const auth_schemes = auth.map(({ scheme }) => scheme);
  return {
    id,
    object: 'imported_toolkit',
    slug,
    name,
    kind,
    status,
    url,
    base_url: baseUrl,
    auth_schemes,
    redirect_uri: auth_schemes.includes('OAUTH2') ? redirectUriOf(parts, slug) : null,
    tools_count: row.tool_count,
    hides_built_in: parts.catalogs.builtIn.findToolkit(slug) !== undefined,
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

export function presentWithReport(parts: PresentParts, row: ImportSummary): ReportedImport {
  const { keptAuth: _kept, ...remembered } = optionsOf(parts, row) ?? {};
  const options = Object.entries(remembered).map(([name, value]) => [
    name,
    name.endsWith('_url') ? withoutQuery(String(value)) : value,
  ]);
  return {
    ...present(parts, row),
    ...readJson(row.report),
    options: Object.fromEntries(options),
    pin: pinOf(row),
  };
}

function pinOf({ about }: ImportSummary): ReportedImport['pin'] {
  const pinned = packageOf(readJson(about));
  const own = pinned?.tree.find(({ path }) => path === `node_modules/${pinned.name}`);
  if (!pinned || !own) return null;
  return {
    package: `${own.name}@${own.version}`,
    integrity: own.integrity,
    dependencies: pinned.tree.length - 1,
  };
}
