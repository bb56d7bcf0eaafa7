import { CONNECTORS } from './sources.ts';
import { type ByCategory, server } from './vendor-server.ts';

export const RESEARCH: ByCategory = {
  'government & research': [
    server('consensus', 'Consensus', 'https://mcp.consensus.app/mcp', CONNECTORS, {
      description: 'Search peer-reviewed research papers.',
      everydayNames: ['consensus'],
    }),
    server('scholar_gateway', 'Scholar Gateway', 'https://connector.scholargateway.ai/mcp', CONNECTORS, {
      description: "Search Wiley's scholarly articles, and get their citations.",
    }),
    server('scite', 'Scite', 'https://api.scite.ai/mcp', CONNECTORS, {
      description: 'Search scientific papers, and see whether later citations support them.',
    }),
    server('synapse_org', 'Synapse.org', 'https://mcp.synapse.org/mcp', CONNECTORS, {
      description: 'Search biomedical datasets, and read their annotations and provenance.',
    }),
    server('open_targets', 'Open Targets', 'https://mcp.platform.opentargets.org/mcp', CONNECTORS, {
      description: 'Query the evidence that links drug targets, genes and diseases.',
      everydayNames: ['open targets'],
      takes: 'nothing',
    }),
    server('owkin', 'Owkin', 'https://mcp.k.owkin.com/mcp', CONNECTORS, {
      description: 'Explore cancer cohorts and the features of their pathology slides.',
    }),
    server('benevity', 'Benevity', 'https://mcp.benevity.org/general/v1/nonprofit', CONNECTORS, {
      description: 'Search verified nonprofits and charities.',
      takes: 'nothing',
    }),
    server('candid', 'Candid', 'https://mcp.candid.org/mcp', CONNECTORS, {
      description: 'Research nonprofits, foundations and their funding.',
      everydayNames: ['candid'],
    }),
    server('granted', 'Granted', 'https://grantedai.com/api/mcp/mcp', CONNECTORS, {
      description: 'Search grants, funders and past winners.',
      aliases: ['Granted AI'],
      everydayNames: ['granted'],
      takes: 'nothing',
    }),
    server('govtribe', 'GovTribe', 'https://govtribe.com/mcp', CONNECTORS, {
      description: 'Search US government contract opportunities, awards and spending.',
    }),
    server('mospi', 'MoSPI', 'https://mcp.mospi.gov.in/', CONNECTORS, {
      description: "Get India's official statistics on prices, labor and industry.",
      takes: 'nothing',
    }),
  ],
  health: [
    server('adisinsight', 'AdisInsight', 'https://adisinsight-mcp.springer.com/mcp', CONNECTORS, {
      description: 'Search drugs in development, clinical trials and their companies.',
    }),
    server(
      'cortellis_regulatory_intelligence',
      'Cortellis',
      'https://api.clarivate.com/lifesciences/mcp-regulatory/mcp',
      CONNECTORS,
      {
        description: 'Ask about the regulation of drugs and medical devices, by country.',
      },
    ),
    server('medidata', 'Medidata', 'https://mcp.imedidata.com/mcp', CONNECTORS, {
      description: "Rank sites for clinical trials, and search Medidata's help.",
    }),
    server(
      'function_health',
      'Function Health',
      'https://services.functionhealth.com/ai-chat/mcp',
      CONNECTORS,
      {
        description: 'Read summaries of your lab results and biomarkers, and a nutrition plan.',
        everydayNames: ['function health'],
      },
    ),
    server('healthex', 'HealthEx', 'https://api.healthex.io/mcp', CONNECTORS, {
      description: 'Read your own medical records, medications, allergies and lab results.',
    }),
  ],
};
