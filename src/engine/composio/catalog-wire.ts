import { z } from 'zod';
import type { Parts } from '../../base/parts.ts';
import type { Field } from '../../credentials/fields.ts';
import {
  CLIENT_FIELDS,
  directionsOf,
  fieldsOf,
  hasTenants,
  isDiscovered,
  needsNoAccount,
} from '../accounts/auth/methods.ts';
import { operatorAuthFor } from '../accounts/auth/operator-settings.ts';
import type { CatalogEntry } from '../catalog/catalog.ts';
import { countTools, kindOf, lowestEvidence } from '../catalog/counts.ts';
import type { MetaTool } from '../meta-tools/meta-tool.ts';
import { EVIDENCE_LEVELS } from '../toolkit/tool.ts';
import { TOOLKIT_KINDS, type Toolkit } from '../toolkit/toolkit.ts';
import { sdkSchemaOf } from './sdk-schema.ts';
import type { ToolkitPage } from './toolkit-page.ts';
import { jsonObject } from './wire.ts';

/** There is one version of each tool. A caller may name any, since the SDK makes it name one. */
export const TOOL_VERSION = '00000000_00';

export const toolSchema = z
  .looseObject({
    slug: z.string(),
    name: z.string(),
    description: z.string(),
    toolkit: z.object({ slug: z.string(), name: z.string(), logo: z.string() }),
    input_parameters: jsonObject,
    output_parameters: jsonObject,
    no_auth: z.boolean(),
    tags: z.array(z.string()),
    scopes: z.array(z.string()),
    kind: z.enum(TOOLKIT_KINDS),
    evidence: z.enum(EVIDENCE_LEVELS),
  })
  .meta({ id: 'Tool' });

export const toolkitSchema = z
  .looseObject({
    slug: z.string(),
    name: z.string(),
    auth_schemes: z.array(z.string()),
    no_auth: z.boolean(),
    kind: z.enum(TOOLKIT_KINDS),
    evidence: z.enum(EVIDENCE_LEVELS).describe('The level that every one of its tools reaches'),
    tools_by_kind: z.record(z.enum(TOOLKIT_KINDS), z.int()),
    tools_by_evidence: z.record(z.enum(EVIDENCE_LEVELS), z.int()),
    source: z.object({ name: z.string(), date: z.string(), licence: z.string().optional() }),
    meta: z.looseObject({ description: z.string(), tools_count: z.int(), triggers_count: z.int() }),
  })
  .meta({ id: 'ComposioToolkit' });

export type ToolInfo = z.infer<typeof toolSchema>;
export type ToolkitListing = z.infer<typeof toolkitSchema>;

export interface AuthField {
  name: string;
  displayName: string;
  description: string;
  type: 'string';
  required: boolean;
  is_secret: boolean;
  default?: string | undefined;
  choices?: string[] | undefined;
}

interface FieldGroup {
  required: AuthField[];
  optional: AuthField[];
}

interface AuthDetails {
  name: string;
  mode: string;
  /** Where to get a credential that is pasted. */
  directions?: string;
  fields: { auth_config_creation: FieldGroup; connected_account_initiation: FieldGroup };
}

type ListedToolkit = ToolkitListing & { composio_managed_auth_schemes: string[] };

/** One toolkit, with the fields for connecting it, which the schema does not list. */
export type ToolkitDetails = ListedToolkit &
  ToolkitPage & { base_url?: string; auth_config_details: AuthDetails[] };

export function presentTool(entry: CatalogEntry | MetaTool): ToolInfo {
  if (!('toolkit' in entry)) return presentMetaTool(entry);
  const { toolkit, tool } = entry;
  return {
    ...commonFacts(tool, toolkit),
    output_parameters: envelopeSchema(tool.outputSchema()),
    no_auth: needsNoAccount(toolkit),
    tags: tool.tags,
    scopes: tool.scopes,
    kind: kindOf(toolkit, tool),
    evidence: tool.evidence ?? 'compiled',
  };
}

function presentMetaTool(tool: MetaTool): ToolInfo {
  return {
    ...commonFacts(tool, { slug: 'composio', name: 'Composio' }),
    output_parameters: envelopeSchema({ type: 'object' }),
    no_auth: true,
    tags: Object.keys(tool.annotations),
    scopes: [],
    kind: 'written',
    // A meta tool has no vendor to be checked against, and only that check raises the level.
    evidence: 'compiled',
  };
}

export function categoryOf({ category }: Toolkit): { id: string; slug: string; name: string } {
  const slug = category.replace(/\W+/g, '-');
  return { id: slug, slug, name: category };
}

export function managedSchemesOf(parts: Parts<'operatorAuth'>, toolkit: Toolkit): string[] {
  return operatorAuthFor(parts, toolkit)?.client || toolkit.auth.some(isDiscovered) ? ['OAUTH2'] : [];
}

export function presentToolkit(parts: Parts<'operatorAuth'>, toolkit: Toolkit): ListedToolkit {
  const { slug, name, description, auth, kind, source } = toolkit;
  const counts = countTools(toolkit);
  const dated = new Date(source.date).toJSON() ?? new Date(0).toJSON();
  return {
    slug,
    name,
    enabled: true,
    is_local_toolkit: false,
    auth_schemes: auth.map(({ scheme }) => scheme),
    composio_managed_auth_schemes: managedSchemesOf(parts, toolkit),
    no_auth: needsNoAccount(toolkit),
    kind,
    evidence: lowestEvidence(counts),
    tools_by_kind: counts.byKind,
    tools_by_evidence: counts.byEvidence,
    source,
    meta: {
      description,
      logo: '',
      categories: [categoryOf(toolkit)],
      tools_count: counts.total,
      triggers_count: toolkit.triggers?.length ?? 0,
      version: TOOL_VERSION,
      available_versions: [TOOL_VERSION],
      created_at: dated,
      updated_at: dated,
    },
  };
}

export function authDetailsOf(toolkit: Toolkit): AuthDetails[] {
  const scopes: Field = {
    name: 'scopes',
    label: 'Scopes',
    description: 'Separated by commas.',
    kind: 'text',
  };
  const tenant: Field[] = hasTenants(toolkit) ? [{ name: 'tenant', label: 'Tenant', kind: 'text' }] : [];
  return toolkit.auth.map((method) => ({
    name: `${toolkit.slug}_${method.scheme.toLowerCase()}`,
    mode: method.scheme,
    directions: directionsOf(method) || undefined,
    fields: {
      auth_config_creation: fieldGroup(
        method.scheme === 'OAUTH2' ? CLIENT_FIELDS : [],
        'scopes' in method ? [scopes, ...tenant] : [],
      ),
      connected_account_initiation: fieldGroup(
        fieldsOf(toolkit, method).filter((field) => field.default === undefined),
        fieldsOf(toolkit, method).filter((field) => field.default !== undefined),
      ),
    },
  }));
}

function fieldGroup(required: Field[], optional: Field[]): FieldGroup {
  const present = (field: Field): AuthField => ({
    name: field.name,
    displayName: field.label,
    description: field.description ?? field.label,
    type: 'string',
    required: !optional.includes(field),
    default: field.default,
    choices: field.choices,
    is_secret: field.kind === 'secret' || field.kind === 'password',
  });
  return { required: required.map(present), optional: optional.map(present) };
}

function commonFacts(
  tool: Pick<MetaTool, 'slug' | 'description' | 'inputSchema'>,
  { slug, name, isLocal }: Pick<Toolkit, 'slug' | 'name' | 'isLocal'>,
): Pick<ToolInfo, 'slug' | 'name' | 'description' | 'toolkit' | 'input_parameters'> &
  Record<string, unknown> {
  const action = tool.slug
    .slice(slug.length + 1)
    .toLowerCase()
    .replaceAll('_', ' ');
  return {
    slug: tool.slug,
    name: action.charAt(0).toUpperCase() + action.slice(1),
    description: tool.description,
    toolkit: { slug, name, logo: '' },
    // A local tool runs in the caller's process, which knows only its own names.
    input_parameters: isLocal ? tool.inputSchema() : sdkSchemaOf(tool, tool.inputSchema()),
    version: TOOL_VERSION,
    available_versions: [TOOL_VERSION],
    is_deprecated: false,
    deprecated: { is_deprecated: false },
  };
}

/** Definitions move to the root, where references look for them. */
function envelopeSchema({ $defs, ...data }: Record<string, unknown>): Record<string, unknown> {
  return {
    type: 'object',
    properties: { data, error: { type: ['string', 'null'] }, successful: { type: 'boolean' } },
    required: ['data', 'successful'],
    ...($defs !== undefined && { $defs }),
  };
}
