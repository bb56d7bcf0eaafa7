// The order of docs/architecture.md, from the top. A folder imports only from the rows below its own.
const LAYERS = [
  ['cli'],
  ['client'],
  ['server'],
  ['platform'],
  ['toolkits'],
  ['engine'],
  ['egress', 'sandbox', 'webhooks'],
  ['tenancy'],
  ['credentials'],
  ['base'],
];

const PLATFORM_SUBJECTS = [
  ['dependents', 'people'],
  ['mcp-clients'],
  ['approvals', 'billing', 'compute', 'triggers'],
  ['sessions'],
  ['environments'],
  ['images', 'integrations'],
  ['audit', 'harnesses', 'ledger', 'secrets'],
];

const ENGINE_SUBJECTS = [
  ['composio'],
  ['mcp'],
  ['meta-tools'],
  ['account-checks', 'imports', 'workbench'],
  ['execution'],
  ['approvals', 'calls', 'results', 'triggers'],
  ['tool-sessions'],
  ['mcp-servers'],
  ['accounts', 'skills'],
  ['graphql', 'search'],
  ['apps', 'catalog', 'openapi'],
  ['toolkit'],
];

// All that a toolkit may import from outside src/. Add nothing that is for the network, files or processes.
const TOOLKIT_PACKAGES = [
  'encoding-sniffer',
  'entities',
  '(@types/)?html-to-text',
  'linkedom',
  'lru-cache',
  'marked',
  'nodemailer/.*/(addressparser|mail-composer|mime-funcs)',
  'p-map',
  'postal-mime',
  'temporal-polyfill',
  'zod',
];
const TOOLKIT_NODE_MODULES = ['buffer', 'crypto', 'events', 'querystring', 'timers/promises', 'util'];

/** These find and load the toolkits, so they read the disk. */
const TOOLKIT_LOADERS = '^src/toolkits/(index\\.ts|compiled/)';
const ARTICLE_READER = '^src/engine/toolkit/article/';
const BASE_FOR_TOOLKITS = '^src/base/(errors|clock|json|nearest|number-checks|validation|wire)\\.ts';
const TYPES_FOR_TOOLKITS = '^src/credentials/(app-messages|auth-methods)\\.ts';
const FOR_TOOLKITS = [
  `^node_modules/(${TOOLKIT_PACKAGES.join('|')})/`,
  `^(${TOOLKIT_NODE_MODULES.join('|')})$`,
];

// Who can see a credential. docs/security.md gives the reading order.

/** The files of credentials/ that any subject may import. None of them gives a secret's value back. */
const OPAQUE = [
  'app-messages',
  'auth-methods',
  'aws',
  'certificate-authority',
  'credential',
  'fields',
  'known-values/(changes|issued-keys|known-values|refuse|rows)',
  'scrubber/(in-pieces|scrubber|values)',
  'secret',
  'token-reply',
  'upstream-proxy',
  'variables',
  'vault',
  'webhook-signature',
];

/** The others, and who outside credentials/ may import each. A file that is in neither list is private. */
const GUARDED = {
  // It shows the fields that it is told are hosts.
  'host-fields': ['engine/accounts/(auth/(methods|oauth-app)|links/(renewal|routes))'],
  reveal: [
    'egress/swap',
    // Each of these shows or saves a key that Tollgate itself has made.
    'cli/commands/(listen|serve)',
    'engine/composio/(sessions|webhook-subscriptions)',
    'platform/mcp-clients/authorization/tokens',
    'server/(installation|backup/keys)',
    'tenancy/(wire|people/invitations|browser/sign-in|logins/routes)',
    'webhooks/routes',
  ],
  encryption: ['server/(installation|master-key|rotation|backup/(back-up|file|keys|restore))'],
  // Whoever calls one of these chooses where a credential goes.
  'aws-signer': ['egress/aws/sign'],
  oauth: ['engine/accounts/.*'],
  openid: ['tenancy/provider/.*'],
  'discovered-provider': ['engine/accounts/.*'],
  'registry-login': ['platform/images/registry'],
  'send-to-app': ['engine/apps/app-client'],
  'send-with-key': [
    'engine/search/embedder',
    'engine/workbench/llm',
    'platform/integrations/hosted/api',
    'platform/sessions/git/pull-request-api',
  ],
};

const files = (names, parent = 'src') => `^${parent}/(${names.join('|')})\\.ts$`;

const credentialRules = [
  {
    name: 'private-to-credentials',
    from: { pathNot: '^src/credentials/' },
    to: {
      path: '^src/credentials/',
      pathNot: files([...OPAQUE, ...Object.keys(GUARDED)], 'src/credentials'),
    },
  },
  ...Object.entries(GUARDED).map(([name, importers]) => ({
    name: `only-listed-files-import-${name}`,
    comment:
      'Pass the Secret on unread, to a file that GUARDED lists. See docs/security.md#reading-the-code.',
    from: { pathNot: ['^src/credentials/', files(importers)] },
    to: { path: files([name], 'src/credentials') },
  })),
  {
    name: 'requests-are-signed-only-in-exchange',
    from: { pathNot: files(['egress/exchange']) },
    to: { path: files(['egress/aws/sign']) },
  },
  {
    name: 'placeholders-become-real-only-in-forward',
    from: { pathNot: files(['egress/forward']) },
    to: { path: files(['egress/swap']) },
  },
];

const folders = (names, parent = 'src') => `^${parent}/(${names.join('|')})/`;

function inOrder(rows, parent) {
  return rows.flatMap((row, index) =>
    row.map((folder) => ({
      name: `${parent}/${folder} imports only from the rows below it`,
      comment:
        'Move the code down, or declare an interface that server/ hands in. See docs/architecture.md#layout.',
      from: { path: folders([folder], parent) },
      to: { path: folders(rows.slice(0, index + 1).flat(), parent), pathNot: folders([folder], parent) },
    })),
  );
}

const rules = [
  ...inOrder(LAYERS, 'src'),
  ...inOrder(PLATFORM_SUBJECTS, 'src/platform'),
  ...inOrder(ENGINE_SUBJECTS, 'src/engine'),
  ...credentialRules,
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'no-unresolved', from: {}, to: { couldNotResolve: true } },
  {
    name: 'toolkit-loaders-know-only-toolkits-and-descriptions',
    from: { path: TOOLKIT_LOADERS },
    to: {
      path: '^src/',
      pathNot: ['^src/(toolkits|engine/(toolkit|openapi))/', BASE_FOR_TOOLKITS],
    },
  },
  {
    name: 'toolkits-import-no-network-file-or-process-module',
    comment: 'Send requests through `app`. TOOLKIT_PACKAGES and TOOLKIT_NODE_MODULES list what is allowed.',
    from: { path: '^src/(toolkits|engine/toolkit)/', pathNot: [TOOLKIT_LOADERS, ARTICLE_READER] },
    to: { pathNot: ['^src/', ...FOR_TOOLKITS] },
  },
  {
    name: 'toolkits-know-only-the-toolkit-type',
    from: { path: '^src/(toolkits|engine/toolkit)/', pathNot: TOOLKIT_LOADERS },
    to: {
      path: [TOOLKIT_LOADERS, '^src/(?!toolkits/|engine/toolkit/)'],
      pathNot: [BASE_FOR_TOOLKITS, TYPES_FOR_TOOLKITS],
    },
  },
  {
    name: 'toolkits-get-those-types-through-the-engine',
    from: { path: folders(['toolkits']) },
    to: { path: folders(['credentials']) },
  },
  {
    name: 'what-toolkits-take-from-base-imports-no-such-module',
    from: { path: BASE_FOR_TOOLKITS },
    to: { pathNot: [...FOR_TOOLKITS, BASE_FOR_TOOLKITS, '^node_modules/fastest-levenshtein/'] },
  },
  {
    name: 'the-article-reader-adds-only-its-worker',
    from: { path: ARTICLE_READER },
    to: {
      pathNot: ['^src/', ...FOR_TOOLKITS, '^(path|worker_threads)$', '^node_modules/@mozilla/readability/'],
    },
  },
  {
    name: 'platform-gets-the-toolkits-handed-in',
    from: { path: folders(['platform']) },
    to: { path: folders(['toolkits']) },
  },
  {
    name: 'clients-take-only-types-from-the-platform',
    from: { path: folders(['cli', 'client']) },
    to: {
      path: folders(['platform', 'engine', 'tenancy', 'sandbox']),
      dependencyTypesNot: ['type-only'],
    },
  },
  {
    name: 'the-dashboards-part-of-the-client-loads-no-server-code',
    from: {
      path: '^src/client/(api-error|calls|dependent-headings|environment-template|tool-counts|transport|unfetched)\\.ts',
    },
    to: {
      pathNot: ['^src/(client/calls|base/json)\\.ts', '/(eventsource-parser|smol-toml)/'],
      dependencyTypesNot: ['type-only'],
    },
  },
  {
    name: 'cli-loads-the-server-only-to-serve',
    from: {
      path: folders(['cli', 'client']),
      pathNot:
        '^src/cli/(local-server|member-environment|demo/demo|commands/(doctor|backup|init)|init/(survey|addresses))\\.ts',
    },
    to: { path: folders(['server']), dependencyTypesNot: ['type-only'] },
  },
];

export default {
  forbidden: rules.map((rule) => ({
    comment: 'The rule is in .dependency-cruiser.js.',
    ...rule,
    severity: 'error',
  })),
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
