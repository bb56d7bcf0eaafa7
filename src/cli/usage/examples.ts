import type { Command } from 'commander';

const EXAMPLES = `
tollgate demo
tollgate init
tollgate open
tollgate login https://tollgate.example.com
tollgate login --no-browser
tollgate logout
tollgate whoami
tollgate run "Open an issue for every TODO in this folder"
tollgate run --session ses_... "Now label them"
tollgate run --apply --include .env.test "Fix the failing test"
tollgate run --cap 20 < task.md
tollgate run --detach "Upgrade every dependency"
tollgate exec -- npm test
tollgate exec -e triage --no-copy --rm -- curl -sS https://example.com
tollgate exec -s ses_... -- git diff
tollgate shell
tollgate shell -- claude
tollgate shell -s ses_...
tollgate sessions list --limit 5
tollgate sessions show ses_...
tollgate sessions events ses_... --follow
tollgate sessions egress ses_... --refused
tollgate sessions diff ses_...
tollgate sessions diff ses_... src --stat
tollgate sessions apply ses_...
tollgate sessions apply ses_... --branch agent/fix
tollgate sessions sync ses_...
tollgate sessions pr ses_... --title 'Fix the checkout' --draft
tollgate sessions files ses_... --to out
tollgate sessions forward ses_... 3000
tollgate sessions forward ses_... 5432 --local-port 15432
tollgate sessions share ses_... bob@example.com --work
tollgate sessions share ses_... everyone
tollgate sessions unshare ses_... bob@example.com
tollgate sessions update ses_... --budget 2
tollgate sessions interrupt ses_...
tollgate sessions pause ses_...
tollgate sessions resume ses_...
tollgate sessions stop ses_...
tollgate sessions end ses_...
tollgate approvals list --all
tollgate approvals show apr_...
tollgate approvals approve apr_...
tollgate approvals deny apr_... --reason "Ask the customer first"
tollgate env check
tollgate env check triage.toml --all
tollgate env save triage.toml
tollgate env list
tollgate env show triage > environment.toml
tollgate env delete triage
tollgate setups list
tollgate setups clear
tollgate secrets set ANTHROPIC_API_KEY
tollgate secrets set SHOP_KEY --host shop.example.com --header x-api-key < key.txt
tollgate secrets set AWS --aws --host bedrock-runtime.us-east-1.amazonaws.com --service bedrock
tollgate secrets list
tollgate secrets delete SHOP_KEY
tollgate connect github
tollgate connect gmail --alias work --scope https://www.googleapis.com/auth/gmail.readonly
gh auth token | tollgate connect github
tollgate connect github --personal
tollgate connect notion_mcp
tollgate accounts list
tollgate accounts default ca_...
tollgate accounts reconnect ca_...
tollgate accounts disconnect ca_...
tollgate oauth-apps guide slack
tollgate oauth-apps create google
tollgate oauth-apps create gmail --client-id 1234.apps.googleusercontent.com
tollgate oauth-apps list
tollgate oauth-apps update ac_... --client-id 5678.apps.googleusercontent.com
tollgate oauth-apps delete ac_...
tollgate mcp --environment triage --no-key
tollgate mcp --environment triage --client claude-desktop
tollgate mcp --toolkit github --toolkit linear --as-command
tollgate mcp --client codex --read-only >> ~/.codex/config.toml
tollgate mcp --client cursor --environment triage
tollgate toolkits list calendar
tollgate toolkits list --imported
tollgate toolkits list --kind vendor_mcp
tollgate toolkits import https://git.example.com/swagger.v1.json --slug git
tollgate toolkits import shop.yaml --base-url https://shop.example.com/api --auth header --key-name X-API-Key
tollgate toolkits import --mcp https://mcp.example.com/mcp
tollgate toolkits import --mcp-package tavily-mcp@0.2.22 --slug finder --key-variable TAVILY_API_KEY --host api.tavily.com
tollgate toolkits import mcp.json --host api.example.com
tollgate toolkits import --graphql https://api.example.com/graphql --auth bearer
tollgate toolkits import --slug git
tollgate toolkits show git
tollgate toolkits egress finder --refused
tollgate toolkits check jira
tollgate toolkits changes
tollgate toolkits changes notion_mcp
tollgate toolkits accept notion_mcp
tollgate toolkits accept notion_mcp chg_...
tollgate toolkits refresh notion_mcp
tollgate toolkits follow notion_mcp
tollgate toolkits follow notion_mcp --off
tollgate toolkits delete git
tollgate tools search open an issue
tollgate tools search --toolkit slack --limit 100
tollgate tools show GITHUB_CREATE_AN_ISSUE
tollgate tools run GITHUB_CREATE_AN_ISSUE owner=mona repo=shop title="It is slow" labels='["bug"]'
tollgate tools run GITHUB_CREATE_AN_ISSUE '{"owner": "mona", "repo": "shop", "title": "It is slow"}'
tollgate tools run GITHUB_CREATE_AN_ISSUE - < arguments.json
tollgate triggers types github
tollgate triggers create triage --on GITHUB_ISSUE_ADDED_EVENT owner=mona repo=shop --prompt "Label issue {{number}}"
tollgate triggers create digest --cron "0 9 * * MON-FRI" --prompt-file digest.md
tollgate triggers update triage --per-hour 10
tollgate triggers list
tollgate triggers show triage
tollgate triggers fire triage number=12
tollgate triggers pause triage
tollgate triggers resume triage
tollgate triggers delete triage
tollgate triggers listen --forward http://localhost:3000/webhook
tollgate triggers inbound set github
tollgate triggers inbound list
tollgate triggers inbound delete ID
tollgate webhooks create https://example.com/hooks --event run.finished --event "approval.*"
tollgate webhooks list
tollgate webhooks deliveries wh_... --status failed
tollgate webhooks replay wh_...
tollgate webhooks rotate wh_...
tollgate webhooks delete wh_...
tollgate datasets create tickets.jsonl
tollgate datasets list
tollgate datasets show tickets
tollgate datasets delete tickets
tollgate jobs create "python3 train.py" --file train.py --dataset tickets --name triage --follow
tollgate jobs list
tollgate jobs show ID
tollgate jobs logs ID --follow
tollgate jobs egress ID --refused
tollgate jobs cancel ID
tollgate jobs hardware
tollgate models list
tollgate models show triage
tollgate models download triage --to model
tollgate models delete triage
tollgate deployments create helpdesk --model triage
tollgate deployments list
tollgate deployments show helpdesk
tollgate deployments logs helpdesk --follow
tollgate deployments egress helpdesk
tollgate deployments chat helpdesk "Where is my order?"
tollgate deployments stop helpdesk
tollgate deployments wake helpdesk
tollgate deployments delete helpdesk
tollgate calls --target acme/shop --writes --since today
tollgate calls --person ada@example.com --app github --outcome refused
tollgate calls --session ses_... --follow
tollgate calls --since 2027-01-01 --until 2027-01-31 --csv > january.csv
tollgate calls log_...
tollgate history
tollgate history GITHUB_TOKEN
tollgate history --type environment --person ada@example.com
tollgate usage --by person
tollgate usage --days 7 --by toolkit
tollgate billing balance
tollgate billing transactions --limit 100
tollgate billing credit 25 --description "For March"
tollgate billing correct ID 0 --description "Added twice"
tollgate people add ada@example.com
tollgate people add grace@example.com --role admin --name 'Grace Hopper'
tollgate people list
tollgate people role ada@example.com admin
tollgate people invite ada@example.com
tollgate people remove ada@example.com
tollgate keys create scripts --person ada@example.com
tollgate keys create ci --kind admin
tollgate keys list
tollgate keys revoke ID
tollgate clients list
tollgate clients revoke ID
tollgate workspaces create research
tollgate workspaces list
tollgate serve --port 8080
tollgate harness install claude-code
tollgate harness list
tollgate doctor
tollgate schema tollgate.toml > tollgate.schema.json
tollgate backup monday.tollgate
tollgate restore monday.tollgate --master-key saved/master.key
tollgate master-key rotate`
  .trim()
  .split('\n');

/** Gives each command its examples, and each group the first example of each of its commands. */
export function addExamples(parent: Command, start = 'tollgate'): string[] {
  return parent.commands.flatMap((command) => {
    const typed = `${start} ${command.name()}`;
    const examples =
      command.commands.length > 0
        ? addExamples(command, typed)
        : EXAMPLES.filter((example) => `${example} `.includes(`${typed} `));
    command.addHelpText('after', ['\nExamples:', ...examples].join('\n  '));
    return examples.slice(0, 1);
  });
}
