import { AWESOME, CONNECTORS, DOCKER, SWEEP, ZOOM } from './sources.ts';
import { type ByCategory, LISTED_REDIRECTS, NEEDS_OAUTH_APP, server } from './vendor-server.ts';

export const MEDIA: ByCategory = {
  'images & design': [
    server('canva_mcp', 'Canva MCP', 'https://mcp.canva.com/mcp', SWEEP, {
      description: 'Search, generate, edit and export Canva designs.',
      sameAppAs: ['canva'],
      notes: [LISTED_REDIRECTS],
    }),
    server('miro_mcp', 'Miro MCP', 'https://mcp.miro.com/', SWEEP, {
      description: 'Read Miro boards, and add diagrams, documents and tables to them.',
      sameAppAs: ['miro'],
    }),
    server(
      'adobe_for_creativity',
      'Adobe for Creativity',
      'https://adobe-creativity.adobe.io/mcp',
      CONNECTORS,
      {
        description: "Edit photos, videos and designs with Adobe's creative tools.",
        aliases: ['Photoshop', 'Adobe Express'],
      },
    ),
    server('biorender', 'BioRender', 'https://mcp.services.biorender.com/mcp', CONNECTORS, {
      description: 'Search scientific icons and figure templates.',
    }),
    server('cloudinary', 'Cloudinary', 'https://asset-management.mcp.cloudinary.com/mcp', SWEEP, {
      description: 'Upload, search and transform images and videos.',
    }),
    server('excalidraw', 'Excalidraw', 'https://mcp.excalidraw.com/mcp', CONNECTORS, {
      description: 'Draw diagrams that look sketched by hand.',
      takes: 'nothing',
    }),
    server('lucid', 'Lucid', 'https://mcp.lucid.app/mcp', CONNECTORS, {
      description: 'Search, create and share diagrams and whiteboards.',
      aliases: ['Lucidchart', 'Lucidspark'],
      everydayNames: ['lucid'],
    }),
    server('magic_patterns', 'Magic Patterns', 'https://mcp.magicpatterns.com/mcp', CONNECTORS, {
      description: 'Read and change UI prototypes and their code.',
      everydayNames: ['magic patterns'],
    }),
    server('trimble_sketchup', 'SketchUp', 'https://api.sketchup.com/mcp/v1/sketchup/mcp', CONNECTORS, {
      description: 'Build and save 3D models.',
    }),
    server('zoom_whiteboard', 'Zoom Whiteboard', 'https://mcp.zoom.us/mcp/whiteboard/streamable', ZOOM, {
      description: 'Create and read whiteboards and diagrams in Zoom.',
      partOf: 'zoom',
      notes: [NEEDS_OAUTH_APP],
    }),
  ],
  'video & audio': [
    server('audible', 'Audible', 'https://mcp.audible.com/mcp', CONNECTORS, {
      description: 'Get recommendations of audiobooks.',
      everydayNames: ['audible'],
      takes: 'nothing',
    }),
    server('audioscrape', 'Audioscrape', 'https://mcp.audioscrape.com', DOCKER, {
      description: 'Search the transcripts of podcasts, interviews and talks.',
    }),
    server('invideo', 'InVideo', 'https://mcp.invideo.io/sse', DOCKER, {
      description: 'Generate a video with a voiceover from a script.',
      everydayNames: ['invideo'],
      transport: 'sse',
    }),
    server('melon', 'Melon', 'https://mcp.melon.com/mcp/', CONNECTORS, {
      description: 'Browse Korean music charts, artists and playlists.',
      everydayNames: ['melon'],
    }),
    server('splice', 'Splice', 'https://mcp.splice.com/mcp', CONNECTORS, {
      description: 'Search music samples and loops, and combine them into stacks.',
      everydayNames: ['splice'],
    }),
  ],
  'maps & travel': [
    server('google_maps_mcp', 'Google Maps MCP', 'https://mapstools.googleapis.com/mcp', AWESOME, {
      description: 'Search places, compute routes and look up the weather with Google Maps.',
      sameAppAs: ['google_maps'],
      takes: 'key',
      keyHeader: { name: 'X-Goog-Api-Key' },
    }),
    server('mapbox', 'Mapbox', 'https://mcp.mapbox.com/mcp', SWEEP, {
      description: 'Geocode addresses, search places, get directions and draw maps.',
    }),
    server('alltrails', 'AllTrails', 'https://www.alltrails.com/mcp', CONNECTORS, {
      description: 'Find hiking, biking and running trails near a place, with their weather.',
      everydayNames: ['alltrails'],
      takes: 'nothing',
    }),
    server('ferryhopper', 'Ferryhopper', 'https://mcp.ferryhopper.com/mcp', AWESOME, {
      description: 'Search ferry routes, timetables and fares.',
      takes: 'nothing',
    }),
    server('kiwi_com', 'Kiwi.com', 'https://mcp.kiwi.com', CONNECTORS, {
      description: 'Search flights, and get links to book them.',
      takes: 'nothing',
    }),
    server('lastminute_com', 'lastminute.com', 'https://mcp.lastminute.com/mcp', CONNECTORS, {
      description: 'Search flights, hotels and holiday packages.',
      takes: 'nothing',
    }),
    server('peek_com', 'Peek.com', 'https://mcp.peek.com', AWESOME, {
      description: 'Find tours and activities, and check their availability.',
      takes: 'nothing',
    }),
    server('trivago', 'Trivago', 'https://mcp.trivago.com/mcp', CONNECTORS, {
      description: 'Search hotels, and compare their prices.',
      takes: 'nothing',
    }),
    server('viator', 'Viator', 'https://exp-app-mcp.prod.ep.viator.com/mcp', CONNECTORS, {
      description: 'Search tours, day trips and other travel experiences.',
      takes: 'nothing',
    }),
  ],
  'news & lifestyle': [
    server('fever_event_discovery', 'Fever', 'https://data-search.apigw.feverup.com/mcp', CONNECTORS, {
      description: 'Find concerts, shows and other live events in a city.',
      everydayNames: ['fever'],
    }),
    server('taskrabbit_booking_assistance', 'Taskrabbit', 'https://mcp.taskrabbit.com/mcp', CONNECTORS, {
      description:
        'Check for local help with moving, cleaning or furniture assembly, and get a link to book it.',
      takes: 'nothing',
    }),
    server('thumbtack', 'Thumbtack', 'https://mcp.thumbtack.com/mcp', CONNECTORS, {
      description: 'Find plumbers, electricians and other local home pros, with their reviews.',
      everydayNames: ['thumbtack'],
      takes: 'nothing',
    }),
  ],
};
